#include "game.hpp"

int main(int argc, char **argv) { return run_suite(argc, argv); }
