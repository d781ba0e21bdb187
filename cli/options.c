/* Taking a command line apart. Options may stand anywhere before a `--`. */
#include "cli.h"

enum { DEFAULT_LIMIT = 20 };

typedef struct option {
    const char *name;
    unsigned bit;
    const char *implied_value; /* NULL: it is given one */
} option;

static const option known_options[] = {{"--step", OPTION_STEP, NULL},
                                       {"--entity", OPTION_ENTITY, NULL},
                                       {"--type", OPTION_TYPE, NULL},
                                       {"--limit", OPTION_LIMIT, NULL},
                                       {"--all", OPTION_LIMIT, "0"}};
enum { OPTION_COUNT = sizeof known_options / sizeof *known_options };

const char *option_name(unsigned options) {
    if (options == OPTION_LIMIT) return "--limit or --all";
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (known_options[i].bit & options) return known_options[i].name;
    return "";
}

bool parse_number(const char *text, uint64_t *number) {
    *number = 0;
    for (const char *at = text; *at; at++) {
        if (*at < '0' || *at > '9') return false;
        uint64_t digit = (uint64_t)(*at - '0');
        if (*number > (UINT64_MAX - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    return *text != '\0';
}

static const option *find_option(const char *word) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (strlen(known_options[i].name) == length && strncmp(word, known_options[i].name, length) == 0)
            return &known_options[i];
    return NULL;
}

static mistake store_option(const option *o, const char *value, arguments *parsed) {
    if (parsed->options & o->bit) return (mistake){"only one value can be given for ", option_name(o->bit)};
    parsed->options |= o->bit;
    if (o->bit == OPTION_ENTITY)
        parsed->entity = value;
    else if (o->bit == OPTION_TYPE)
        parsed->type = value;
    else if (!parse_number(value, o->bit == OPTION_STEP ? &parsed->step : &parsed->limit))
        return (mistake){"a whole number from 0 up must follow ", o->name};
    return (mistake){0};
}

/* Moves `*at` on if the value is the next word. */
static mistake take_option(int argc, char **argv, int *at, arguments *parsed) {
    const char *word = argv[*at], *equals = strchr(word, '=');
    const option *o = find_option(word);
    if (!o) return (mistake){"unknown option ", word};
    if (o->implied_value && equals) return (mistake){"no value can follow ", o->name};
    const char *value = equals ? equals + 1 : o->implied_value;
    if (!value && *at + 1 < argc) value = argv[++*at];
    return value && *value ? store_option(o, value, parsed) : (mistake){"a value must follow ", o->name};
}

static void take_operand(const char *word, arguments *parsed) {
    if (!parsed->command)
        parsed->command = word;
    else if (parsed->operand_count++ < MOST_FILES)
        parsed->operands[parsed->operand_count - 1] = word;
}

mistake parse_arguments(int argc, char **argv, arguments *parsed) {
    *parsed = (arguments){.limit = DEFAULT_LIMIT};
    mistake found = {0};
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (options_ended || word[0] != '-')
            take_operand(word, parsed);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            parsed->wants_help = true;
        else if (strcmp(word, "--version") == 0)
            parsed->wants_version = true;
        else
            found = take_option(argc, argv, &i, parsed);
        if (found.phrase || parsed->wants_help || parsed->wants_version) break;
    }
    if (!parsed->limit) parsed->limit = UINT64_MAX;
    return found;
}
