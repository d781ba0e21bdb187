/* test_model [CALLS [SEED]] plays the episodes SEED, SEED + 1, ... until CALLS calls have been made.
 * test_model show SEED plays one episode and prints every call and callback. */
#define _POSIX_C_SOURCE 200809L

#include "model.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_CALLS = 300000, DEFAULT_SEED = 1, EXIT_USAGE = 2 };

static char last_words[80];
static size_t last_words_size;

static void name_the_episode(int signal_number) {
    (void)signal_number;
    _exit(write(STDERR_FILENO, last_words, last_words_size) < 0 ? EXIT_USAGE : EXIT_FAILURE);
}

static uint64_t play(uint64_t seed, bool verbose) {
    static uint8_t bytes[MODEL_MAX_BYTES];
    last_words_size = (size_t)snprintf(last_words, sizeof last_words, "to see this episode: test_model show %llu\n",
                                       (unsigned long long)seed);
    return model_play(bytes, model_generate(seed, bytes), verbose);
}

static uint64_t parse(const char *text) {
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end) return number;
    fputs("usage: test_model [CALLS [SEED]] | test_model show SEED\n", stderr);
    exit(EXIT_USAGE);
}

int main(int argc, char **argv) {
    signal(SIGABRT, name_the_episode);
    signal(SIGSEGV, name_the_episode);
    uint64_t first_seed = argc > 2 ? parse(argv[2]) : DEFAULT_SEED;
    if (argc > 2 && !strcmp(argv[1], "show")) {
        setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
        play(first_seed, true);
        return EXIT_SUCCESS;
    }
    uint64_t wanted = argc > 1 ? parse(argv[1]) : DEFAULT_CALLS, calls = 0, episodes = 0;
    while (calls < wanted) calls += play(first_seed + episodes++, false);
    printf("%llu calls in %llu episodes agree with the reference\n", (unsigned long long)calls,
           (unsigned long long)episodes);
    return EXIT_SUCCESS;
}
