/* The table of the lists that an episode's buffers have held. */
#include "lists.h"

enum { BUCKETS = 1 << 12 };

typedef struct kept_list {
    int64_t number;
    element_list list;
    size_t earlier; /* One more than the index of the last list before it in its bucket. */
} kept_list;

static LIST(kept_list) kept;
static size_t latest_in_bucket[BUCKETS];
static LIST(element) draft;

static size_t *bucket_of(int64_t number) { return &latest_in_bucket[(uint64_t)number % BUCKETS]; }

static const kept_list *find_list(int64_t number) {
    size_t at = *bucket_of(number);
    while (at && kept.items[at - 1].number != number) at = kept.items[at - 1].earlier;
    return at ? &kept.items[at - 1] : NULL;
}

int64_t keep_list(element_list list) {
    int64_t number = EMPTY_LIST;
    for (uint32_t i = 0; i < list.count; i++) number = number_with(number, list.items[i]);
    if (!list.count || find_list(number)) return number;
    element *items = malloc(list.count * sizeof *items);
    REQUIRE(items, "the test itself is out of memory");
    memcpy(items, list.items, list.count * sizeof *items);
    APPEND(kept, (kept_list){number, {items, list.count}, *bucket_of(number)});
    *bucket_of(number) = kept.count;
    return number;
}

element_list list_of(int64_t number) {
    if (number == EMPTY_LIST) return (element_list){0};
    const kept_list *found = find_list(number);
    REQUIRE(found, "the reference has lost a list");
    return found->list;
}

void forget_lists(void) {
    for (size_t i = 0; i < kept.count; i++) {
        *bucket_of(kept.items[i].number) = 0;
        free((void *)kept.items[i].list.items);
    }
    kept.count = 0;
}

static int64_t keep_draft(void) {
    element_list list = {draft.items, (uint32_t)draft.count};
    draft.count = 0;
    return keep_list(list);
}

int64_t spliced(int64_t number, uint32_t first, uint32_t removed, element added, uint32_t count) {
    element_list old = list_of(number);
    for (uint32_t i = 0; i < first && i < old.count; i++) APPEND(draft, old.items[i]);
    for (uint32_t i = 0; i < count; i++) APPEND(draft, added);
    for (uint32_t i = first + removed; i < old.count; i++) APPEND(draft, old.items[i]);
    return keep_draft();
}

element element_of(const value *v, uint32_t index) {
    if (!v->given) return (element){roles[v->type].default_number, WEFT_NONE};
    return (element){v->number + index, index % 3 == 1 ? WEFT_NONE : v->aim};
}

int64_t list_in(const value *v) {
    if (v->own_elements) return v->own_elements;
    for (uint32_t i = 0; v->given && i < v->length; i++) APPEND(draft, element_of(v, i));
    return keep_draft();
}
