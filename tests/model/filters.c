/* Choosing the terms of a query, and giving them to Weft. */
#include "game.h"

/* A query that has callbacks takes no sparse target. */
static void choose_term(filter *f, int type) {
    type_set *lists[] = {
        &f->include, &f->include, &f->include_any, &f->include_any,
        &f->exclude, &f->present, &f->absent,      ENABLEABLE & ONLY(type) ? &f->disabled : &f->exclude};
    bool may_target = is_relationship(type) && !f->target && !(f->watched && roles[type].sparse);
    weft_entity target = may_target && one_in(2) ? choose_entity(WEFT_NONE) : WEFT_NONE;
    if (find_alive(target)) {
        *(one_in(3) ? &f->not_targeting : &f->targeting) = ONLY(type);
        f->target = target;
    } else {
        *lists[pick(COUNT_OF(lists))] |= ONLY(type);
    }
}

static via_term choose_via(void) {
    via_term term = {.length = (uint8_t)(1 + pick(1 + pick(MAX_PATH)))};
    for (int i = 0; i < term.length; i++) term.path[i] = (uint8_t)choose_type(RELATIONSHIPS);
    for (uint32_t i = pick(3); i; i--) {
        type_set type = ONLY(choose_from(game.palette)) & ~(term.include | term.exclude);
        *(one_in(3) ? &term.exclude : &term.include) |= type;
    }
    term.repeat = one_in(2);
    term.negate = one_in(4);
    return term;
}

filter choose_filter(void) {
    filter f = {.serial = new_query_serial()};
    f.logic = one_in(4);
    f.with_disabled = one_in(3);
    f.masked = one_in(3);
    f.grouped = one_in(4);
    f.watched = game.has_watchers && one_in(2);
    while (!f.watched && game.palette & RELATIONSHIPS && f.via_count < MAX_VIAS && one_in(game.via_odds))
        f.vias[f.via_count++] = choose_via();
    type_set unused = game.palette;
    for (uint32_t terms = pick(f.via_count ? 2 : 4); terms && unused; terms--) {
        int type = choose_from(unused);
        choose_term(&f, type);
        /* With two relationship terms, the callbacks of a clean-up would depend on the order of its edges. */
        unused &= f.watched && is_relationship(type) ? COMPONENTS : ~ONLY(type);
    }
    if (!f.watched && one_in(2)) f.changed = (f.include | f.present) & COMPONENTS;
    return f;
}

weft_entity choose_match(const filter *f) {
    uint32_t start = pick(now.slot_count + 1);
    for (uint32_t i = 0; i < now.slot_count; i++) {
        const entity *e = &now.slots[(start + i) % now.slot_count];
        if (matches(f, e)) return e->id;
    }
    return WEFT_NONE;
}

void list_types(const weft_type **list, type_set set) { EACH_TYPE(type, set) *list++ = handles[type]; }

static int64_t group_by(const weft_archetype *archetype, void *ctx) {
    (void)ctx;
    type_set has = 0;
    EACH_TYPE(type, ONLY(PLAIN) | ONLY(TAG)) has |= weft_archetype_has_raw(archetype, handles[type]) ? ONLY(type) : 0;
    return group_of(has);
}

static weft_via describe_via(const via_term *term) {
    weft_via via = {.repeat = term->repeat, .negate = term->negate};
    for (int i = 0; i < term->length; i++) via.path[i] = handles[term->path[i]];
    list_types(via.include, term->include);
    list_types(via.exclude, term->exclude);
    return via;
}

void describe_filter(const filter *f, weft_query_desc *desc) {
    *desc = (weft_query_desc){.kind = f->logic ? WEFT_QUERY_LOGIC : WEFT_QUERY_PLAIN,
                              .masked = f->masked,
                              .with_disabled = f->with_disabled,
                              .group_by = f->grouped ? group_by : NULL};
    list_types(desc->include, f->include);
    list_types(desc->include_any, f->include_any);
    list_types(desc->exclude, f->exclude);
    list_types(desc->disabled, f->disabled);
    list_types(desc->present, f->present);
    list_types(desc->absent, f->absent);
    list_types(desc->changed, f->changed);
    if (f->targeting) desc->targeting[0] = (weft_pair){handles[first_type(f->targeting)], f->target};
    if (f->not_targeting) desc->not_targeting[0] = (weft_pair){handles[first_type(f->not_targeting)], f->target};
    for (int i = 0; i < f->via_count; i++) desc->via[i] = describe_via(&f->vias[i]);
}
