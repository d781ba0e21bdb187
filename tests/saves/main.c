/* Runs the tests of the files that it is linked with. */
#include "saves.h"

int main(int argc, char **argv) { return run_suite(argc, argv); }
