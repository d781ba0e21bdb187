/* Fuzzes the JSON loader, JSON prefabs and the conversion from JSON to a binary save. */
#include "fuzz.h"

static weft_prefab *make_prefab(weft_world *w, const char *name, const void *data, size_t size) {
    return weft_json_prefab_memory(w, name, data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    host h;
    weft_bytes save = {0};
    host_open(&h);
    host_add_prefabs(&h);
    if (weft_json_to_save(h.w, data, size, &save) == WEFT_OK) host_try_converting(&h, save.data, save.size);
    weft_bytes_free(h.w, &save);
    /* As "cart" the input replaces a base, and its variant is read again. */
    host_try_prefab(&h, make_prefab, size % 3 ? "input" : "cart", data, size);
    host_try_loading(&h, weft_json_load_memory, data, size);
    host_close(&h);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct range {
    size_t start, end;
} range;

/* The number, word, string, array or object that starts at or after `from`. */
static range value_after(const uint8_t *text, size_t size, size_t from) {
    while (from < size && (!from || !strchr(":[,{", text[from - 1]))) from++;
    range found = {from, from};
    bool quoted = false;
    for (int depth = 0; found.end < size; found.end++) {
        uint8_t c = text[found.end];
        quoted ^= c == '"';
        if (quoted) continue;
        if (!depth && strchr(",:]}", c)) break;
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return found;
}

/* Most changes of bytes stop at the parser, so most mutations here replace a whole value or key instead. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static const char *const values[] = {"0",
                                         "1",
                                         "2",
                                         "3",
                                         "-1",
                                         "400",
                                         "401",
                                         "4194303",
                                         "4194305",
                                         "4294967295",
                                         "0.5",
                                         "1e39",
                                         "1e308",
                                         "-0.0",
                                         "[]",
                                         "{}",
                                         "null",
                                         "true",
                                         "false",
                                         "9007199254740992",
                                         "\"\"",
                                         "\"nan\"",
                                         "[1,2]",
                                         "[[]]",
                                         "\"\\u0000\"",
                                         "\"\\n\"",
                                         "\"int8_t\"",
                                         "\"string\"",
                                         "\"entity\"",
                                         "\"float[2]\"",
                                         "\"18446744073709551615\"",
                                         "[{},{}]",
                                         "\"cart\"",
                                         "\"wagon\"",
                                         "\"axle\"",
                                         "\"wheel\"",
                                         "\"a/seat\"",
                                         "\"prefab\"",
                                         "\"parts\"",
                                         "\"buffer\"",
                                         "\"Load\"",
                                         "\"Freight\"",
                                         "{\"target\":\"seat\"}"};
    uint64_t choice = scramble(seed);
    if (!size || choice % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
    range hole = value_after(data, size, scramble(choice) % size),
          other = value_after(data, size, scramble(choice + 1) % size);
    const char *listed = values[scramble(choice + 2) % COUNT_OF(values)];
    bool from_list = choice % 4 == 1;
    size_t length = from_list ? strlen(listed) : other.end - other.start, rest = size - hole.end;
    uint8_t *mutant = hole.start + length + rest <= max_size ? malloc(max_size) : NULL;
    if (!mutant) return LLVMFuzzerMutate(data, size, max_size);
    memcpy(mutant, from_list ? (const uint8_t *)listed : data + other.start, length);
    memcpy(mutant + length, data + hole.end, rest);
    memcpy(data + hole.start, mutant, length + rest);
    free(mutant);
    return hole.start + length + rest;
}
