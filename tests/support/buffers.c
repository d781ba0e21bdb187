/* The buffer types that the suites share. */
#include "buffers.h"

weft_result register_buffers(weft_world *w) {
    weft_result result = weft_register_component(w, Step, .fields = {WEFT_FIELD(Step, n, "int32_t")},
                                                 .defaults = &(Step){DEFAULT_STEP}, .buffer = true);
    if (result) return result;
    return weft_register_component(w, Cargo,
                                   .fields = {WEFT_FIELD(Cargo, owner, "entity"), WEFT_FIELD(Cargo, name, "string"),
                                              WEFT_FIELD(Cargo, amount, "uint8_t")},
                                   .enableable = true, .buffer = true);
}

void check_steps(const weft_world *w, weft_entity e, const int32_t *wanted, size_t count, const char *file, int line) {
    uint32_t found;
    const Step *steps = weft_buffer(w, e, Step, &found);
    _assert_true(steps != NULL, "the entity has the buffer", file, line);
    _assert_int_equal(found, count, file, line);
    for (uint32_t i = 0; steps && i < count; i++)
        _assert_int_equal((uint32_t)steps[i].n, (uint32_t)wanted[i], file, line);
}

weft_entity spawn_steps(weft_world *w, int32_t first, uint32_t count) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Step));
    assert_ok(weft_buffer_resize(w, e, Step, count));
    Step *steps = weft_buffer_mut(w, e, Step, NULL);
    for (uint32_t i = 0; i < count; i++) steps[i].n = first + (int32_t)i;
    return e;
}
