/* Loops over queries: the rows they visit, their groups, and the changes they report. */
#include "game.h"

typedef enum loop_form { LOOP_WHOLE, LOOP_ONE_GROUP, LOOP_FROM_DESC, LOOP_TEMP, LOOP_FORM_COUNT } loop_form;

typedef struct loop {
    filter filter;
    int index;
    loop_form form;
    int64_t group;    /* The one to walk, or the last one seen. */
    uint64_t started; /* The reference's time. */
    uint64_t ran;     /* When the query last ran to its end. */
    uint32_t row_count;
    type_set changed_before; /* The sparse types that had changed for certain when it started. */
    id_list owed;            /* The entities that it must visit, unless a flip gets there first. */
    uint64_t serial;
    uint64_t *visits; /* By slot: the serial of the last loop to visit it. */
} loop;

static bool is_in_loop(const loop *l, const entity *e) {
    return matches(&l->filter, e) && (l->form != LOOP_ONE_GROUP || group_of(e->has) == l->group);
}

static loop plan_loop_over(const filter *f, int index, loop_form form) {
    static uint64_t visits[MAX_LOOP_DEPTH + 1][MAX_POPULATION + 1], serial;
    loop l = {.filter = *f,
              .index = index,
              .form = form,
              .group = INT64_MIN,
              .started = ref.time,
              .ran = history_of(f->serial)->ran,
              .serial = ++serial,
              .visits = visits[ref.loops]};
    EACH_TYPE(type, SPARSE) l.changed_before |= ref.sparse_changed[type] > l.ran ? ONLY(type) : 0;
    if (form == LOOP_ONE_GROUP) l.group = group_of(pick(2) * ONLY(PLAIN) | (type_set)(ref.time % 2) * ONLY(TAG));
    EACH_ALIVE(e) {
        if (is_in_loop(&l, e) && must_count_as_changed(f, l.ran, e)) APPEND(l.owed, e->id);
    }
    return l;
}

static loop plan_loop(int index, loop_form form) {
    filter f = ref.queries[index];
    if (form >= LOOP_FROM_DESC) f.serial = new_query_serial();
    return plan_loop_over(&f, index, form);
}

static void open_loop(const loop *l, weft_cursor *cursor) {
    weft_query *query = game.watchers[l->index].query;
    weft_query_desc desc;
    if (l->form >= LOOP_FROM_DESC) describe_filter(&l->filter, &desc);
    switch (l->form) {
    case LOOP_ONE_GROUP: weft_cursor_open_group(cursor, query, l->group); break;
    case LOOP_FROM_DESC: weft_cursor_open_desc(cursor, game.w, &desc); break;
    case LOOP_TEMP:
        desc.temp = true;
        query = weft_query_create(game.w, &desc);
        weft_cursor_open(cursor, query);
        weft_query_destroy(query);
        break;
    default: weft_cursor_open(cursor, query); break;
    }
}

/* The loop's own writes to a sparse type need not show in the archetype that it is in. */
static bool must_be_a_reason(const loop *l, const entity *e, int type) {
    return is_sparse(type) ? l->changed_before & ONLY(type) || e->moved > l->ran : must_show_change(e, type, l->ran);
}

static void check_changes(const loop *l, const weft_span *span, const entity *e) {
    bool has_reason = !l->filter.changed;
    EACH_TYPE(type, l->filter.changed) {
        bool says_changed = weft_span_changed_raw(span, handles[type]);
        bool is_allowed =
            says_changed ? !l->ran || may_show_change(e, type, l->ran) : l->ran && !must_be_a_reason(l, e, type);
        REQUIRE(is_allowed, "query #%d is wrong about whether the %s of " ID " changed", l->index, roles[type].name,
                ID_PARTS(e->id));
        has_reason |= says_changed;
    }
    REQUIRE(has_reason, "query #%d visits " ID ", which has not changed", l->index, ID_PARTS(e->id));
}

static void check_row(loop *l, const weft_span *span, uint32_t row) {
    weft_entity id = span->entities[row];
    const entity *e = find_alive(id);
    REQUIRE(e && is_in_loop(l, e), "query #%d visits " ID ", which does not match", l->index, ID_PARTS(id));
    REQUIRE(l->visits[slot_of(id)] != l->serial, "query #%d visits " ID " twice", l->index, ID_PARTS(id));
    l->visits[slot_of(id)] = l->serial;
    l->row_count++;
    trace_digest(id);
    EACH_TYPE(type, game.palette & COMPONENTS) {
        size_t size = handles[type]->size;
        if (is_buffer(type))
            REQUIRE(read_buffer(span->world, id, type) == (e->has & ONLY(type) ? e->numbers[type] : EMPTY_LIST),
                    "query #%d has the wrong %s for " ID, l->index, roles[type].name, ID_PARTS(id));
        if (!size || is_buffer(type)) continue;
        const char *column = is_sparse(type) ? NULL : weft_column_raw(span, handles[type]);
        const void *cell = is_sparse(type) ? look_up(id, type) : column ? column + row * size : NULL;
        REQUIRE(e->has & ONLY(type) ? cell && unpack(type, cell) == e->numbers[type] : !cell,
                "query #%d has the wrong %s for " ID, l->index, roles[type].name, ID_PARTS(id));
    }
    for (int i = 0; i < l->filter.via_count; i++)
        REQUIRE(weft_span_via(span, (uint32_t)i, row) == reached_by(&l->filter, i, e),
                "query #%d reaches the wrong entity from " ID, l->index, ID_PARTS(id));
    if (l->form != LOOP_ONE_GROUP) check_changes(l, span, e);
    if (!l->filter.grouped) return;
    REQUIRE(weft_span_group(span) == group_of(e->has) && group_of(e->has) >= l->group,
            "query #%d has " ID " in the wrong group, or its groups out of order", l->index, ID_PARTS(id));
    l->group = group_of(e->has);
}

static void check_span(loop *l, const weft_span *span) {
    const filter *f = &l->filter;
    uint32_t rows_before = l->row_count;
    WEFT_ROWS(row, span) check_row(l, span, row);
    uint32_t rows = l->row_count - rows_before;
    REQUIRE(rows && (f->masked || rows == span->count), "query #%d has a span with gaps", l->index);
    type_set by_bit = f->include | f->include_any | f->exclude | f->disabled;
    bool bits_split = by_bit & ENABLEABLE || (by_bit | f->present | f->absent) & SPARSE;
    bool edges_split = f->via_count || roles[first_type(f->targeting | f->not_targeting)].sparse;
    REQUIRE(bits_split || edges_split || rows == weft_archetype_count(span->archetype), "query #%d splits an archetype",
            l->index);
}

static void write_column(const loop *l, weft_span *span) {
    type_set writable = (l->filter.include | l->filter.present) & (WRITABLE | BUFFERS);
    if (!writable) return;
    int type = first_type(writable);
    WEFT_ROWS(row, span) {
        int64_t number = filled_number((uint32_t)ref.time, span->entities[row]);
        write_cell(span, row, type, number);
        write_row(find(span->entities[row]), type, number);
    }
}

/* The column is stamped when its pointer is taken, so a sort or a poll in the body comes between stamp and write. */
static void write_column_after(const loop *l, weft_span *span, void (*body)(weft_entity focus)) {
    type_set columns = (l->filter.include | l->filter.present) & WRITABLE & ~SPARSE;
    int type = first_type(columns);
    char *column = columns ? weft_column_mut_raw(span, handles[type]) : NULL;
    if (column) touch_column(find(span->entities[0])->has, type);
    body(span->entities[span->count - 1]);
    if (!column || game.is_lost) return;
    WEFT_ROWS(row, span) {
        entity *e = find(span->entities[row]);
        e->numbers[type] = filled_number((uint32_t)ref.time, e->id);
        overwrite(type, column + (size_t)row * handles[type]->size, e->numbers[type]);
    }
}

static void visit_span(loop *l, weft_span *span, void (*body)(weft_entity focus), bool writes) {
    check_span(l, span);
    if (writes && body && one_in(2)) {
        write_column_after(l, span, body);
        return;
    }
    if (writes) write_column(l, span);
    if (body) body(span->entities[span->count - 1]);
}

static void check_nothing_was_missed(const loop *l) {
    for (size_t i = 0; i < l->owed.count; i++) {
        uint32_t slot = slot_of(l->owed.items[i]);
        REQUIRE(l->visits[slot] == l->serial || now.slots[slot].flipped > l->started, "query #%d missed " ID, l->index,
                ID_PARTS(l->owed.items[i]));
    }
}

/* Returns the number of rows visited. */
static uint32_t walk(loop l, void (*body)(weft_entity focus), bool writes) {
    enum { SPANS_TO_A_BREAK = 16 };
    weft_cursor cursor;
    open_loop(&l, &cursor);
    make_call(&(call){.kind = CALL_OPEN_LOOP, .index = l.index, .count = l.form, .first = l.filter.serial});
    for (;;) {
        uint64_t last_direct_write = ref.time;
        call advance = {.kind = body && one_in(SPANS_TO_A_BREAK) ? CALL_CLOSE_LOOP : CALL_ADVANCE_LOOP,
                        .first = l.filter.serial,
                        .cursor = &cursor};
        make_call(&advance);
        if (advance.kind == CALL_CLOSE_LOOP) break;
        if (!advance.span) {
            check_nothing_was_missed(&l);
            if (l.form == LOOP_WHOLE && l.filter.changed) history_of(l.filter.serial)->ran = last_direct_write;
            break;
        }
        visit_span(&l, advance.span, body, writes);
    }
    free(l.owed.items);
    return l.row_count;
}

static bool suits(const filter *f, loop_form form) {
    if (form == LOOP_ONE_GROUP) return f->grouped;
    return !f->changed && (!f->target || find_alive(f->target));
}

void play_loop(int index, void (*body)(weft_entity focus)) {
    const filter *f = &ref.queries[index];
    loop_form form = (loop_form)pick(LOOP_FORM_COUNT);
    if (!suits(f, form)) form = LOOP_WHOLE;
    /* Only a loop's direct writes are set aside, so one that consumes changes makes no others. */
    walk(plan_loop(index, form), f->changed ? NULL : body, one_in(2));
}

static loop system_loop;

void begin_system_loop(const system_plan *s) {
    free(system_loop.owed.items);
    system_loop = plan_loop_over(&s->filter, s->query, LOOP_WHOLE);
}

void visit_system_span(const system_plan *s, weft_span *span) {
    visit_span(&system_loop, span, s->filter.changed ? NULL : play_some_calls, s->salt % 2);
}

void end_system_loop(const system_plan *s) {
    check_nothing_was_missed(&system_loop);
    history_of(s->filter.serial)->ran = ++ref.time;
}

static void check_groups(int index) {
    static const type_set ascending[] = {ONLY(TAG), 0, ONLY(PLAIN) | ONLY(TAG), ONLY(PLAIN)};
    const weft_query *query = game.watchers[index].query;
    int64_t groups[COUNT_OF(ascending)];
    uint32_t listed = weft_query_groups(query, groups, COUNT_OF(groups)), held = 0;
    for (size_t i = 0; i < COUNT_OF(ascending); i++) {
        int64_t group = group_of(ascending[i]);
        uint32_t count = 0;
        EACH_ALIVE(e) count += group_of(e->has) == group && matches(&ref.queries[index], e);
        REQUIRE(weft_query_count_group(query, group) == count, "query #%d miscounts a group", index);
        if (count) REQUIRE(held < listed && groups[held++] == group, "query #%d leaves out a group", index);
    }
    REQUIRE(held == listed, "query #%d lists an empty group", index);
}

void check_query(int index) {
    const filter *f = &ref.queries[index];
    uint32_t count = weft_query_count(game.watchers[index].query);
    REQUIRE(walk(plan_loop(index, LOOP_WHOLE), NULL, false) == count, "query #%d counts %u rows wrongly", index, count);
    if (f->grouped && !f->changed) check_groups(index);
}
