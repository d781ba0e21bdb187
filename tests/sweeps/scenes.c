/* Acts that several scenes start from. */
#include "scenes.h"

static weft_result populate(weft_world *w, stage *s) {
    weft_entity *e = s->e;
    e[ROOT] = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_key, {"root"}), WEFT_VALUE(Tracked, {1, NULL}),
                         WEFT_DEFAULT(weft_transform));
    e[CHILD] = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_child_of, {e[ROOT]}), WEFT_DEFAULT(Burning),
                          WEFT_DEFAULT(weft_transform), WEFT_DEFAULT(weft_relative_transform));
    e[GRANDCHILD] = weft_spawn(w, WEFT_VALUE(weft_child_of, {e[CHILD]}), WEFT_VALUE(Tracked, {2, NULL}),
                               WEFT_VALUE(Owes, {e[ROOT], 3}), WEFT_VALUE(Label, {"youngest"}));
    e[PART] = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(PartOf, {e[CHILD]}), WEFT_DEFAULT(Wide));
    e[FAN] = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Likes, {e[ROOT], 4}), WEFT_VALUE(Likes, {e[PART], 5}),
                        WEFT_VALUE(Follows, {e[CHILD], 6}), WEFT_VALUE(Owes, {e[CHILD], 7}), WEFT_DEFAULT(Tracked));
    e[LONER] = weft_spawn(w, WEFT_DEFAULT(Health));
    return GIVES(
        weft_batch_spawn(w, &(weft_batch_desc){CROWD, .types = {WEFT_TYPE(Position), WEFT_TYPE(Stunned)}}).count);
}

static weft_result watch_positions(weft_world *w, stage *s) {
    weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(weft_on_spawn), .run = count_events, .ctx = &s->heard});
    weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(weft_on_despawn), .run = count_events, .ctx = &s->heard});
    weft_query_desc desc = {
        .include = {WEFT_TYPE(Position)}, .on_added = count_rows, .on_removed = count_rows, .ctx = &s->heard};
    return GIVES(s->query = weft_query_create(w, &desc));
}

const act population = {"population", IN_PART, populate}, watchers = {"watchers", IN_PART, watch_positions};
