/* The `weft` command looks into saves and recordings with none of the game's code. This picks what to run. */
#include "cli.h"
#include "progress.h"

static const char usage[] =
    "Usage: weft info FILE           what a save or a recording holds\n"
    "       weft show FILE [ENTITY]  every value, or those of the entity with that ID, key or name\n"
    "       weft convert IN OUT      to JSON if OUT ends in .json, and otherwise to binary\n"
    "       weft diff A B            the entities, types and fields that differ;\n"
    "                                of two recordings, the first step that differs, and why\n"
    "       weft --help | --version\n"
    "\n"
    "Options: --step N         take a recording's keyframe of that step, as a save\n"
    "         --entity ENTITY  diff: only this entity\n"
    "         --type NAME      diff: only this type\n"
    "         --limit N        diff, info: list N differences or runs of keyframes, not 20\n"
    "         --all            the same as --limit 0: list them all\n"
    "\n"
    "Each input may be a binary save, JSON or a recording.\n"
    "Exit status: 0 on success or if equal, 1 if different, 2 on error.\n";

typedef struct command {
    const char *name;
    int least_operands, most_operands;
    unsigned options;
    int (*run)(tool *t);
} command;

static const command commands[] = {
    {"info", 1, 1, OPTION_STEP | OPTION_LIMIT, run_info},
    {"show", 1, 2, OPTION_STEP, run_show},
    {"convert", 2, 2, OPTION_STEP, run_convert},
    {"diff", 2, 2, OPTION_STEP | OPTION_ENTITY | OPTION_TYPE | OPTION_LIMIT, run_diff},
};

static int run_command(const command *c, const arguments *given) {
    tool t = {.arguments = *given};
    progress_start();
    t.world = weft_world_create(&(weft_world_desc){.on_error = {complain_for_library, &t}});
    if (!t.world) return STATUS_ERROR;
    int status = c->run(&t);
    progress_erase();
    for (size_t i = 0; i < MOST_FILES; i++) empty_input(&t, &t.inputs[i]);
    weft_scratch_free(t.world, &t.scratch);
    weft_world_destroy(t.world);
    return status;
}

static int misuse(const char *phrase, const char *word) {
    complain(NULL, "%s%s", phrase, word);
    fputs(usage, stderr);
    return STATUS_ERROR;
}

static int dispatch(int argc, char **argv) {
    arguments given;
    mistake found = parse_arguments(argc, argv, &given);
    if (found.phrase) return misuse(found.phrase, found.word);
    if (given.wants_help) return fputs(usage, stdout), STATUS_OK;
    if (given.wants_version) return printf("weft %s\n", weft_version()), STATUS_OK;
    if (!given.command) return misuse("no command was given", "");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const command *c = &commands[i];
        if (strcmp(given.command, c->name) != 0) continue;
        if (given.operand_count < c->least_operands || given.operand_count > c->most_operands)
            return misuse("wrong number of files for ", c->name);
        if (given.options & ~c->options)
            return misuse("this command does not take ", option_name(given.options & ~c->options));
        return run_command(c, &given);
    }
    return misuse("unknown command ", given.command);
}

int run_weft(int argc, char **argv) {
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain(NULL, "the output could not be written");
    return STATUS_ERROR;
}
