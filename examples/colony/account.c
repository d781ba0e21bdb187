/* The game in words. */
#include "game.h"
#include "inventory.h"
#include "view.h"

#include "../check.h"

static const char *name_of(const weft_world *w, weft_entity faction) { return weft_get(w, faction, weft_name)->text; }

static void chronicle(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Treaty *treaties = weft_inbox(w, Treaty, &count);
    for (uint32_t i = 0; i < count; i++)
        printf("After %.0f seconds, %s and %s %s.\n", (double)weft_world_time(w).step * STEP_SECONDS,
               name_of(w, treaties[i].first), name_of(w, treaties[i].second),
               treaties[i].broken ? "go to war" : "make peace");
}

void add_chronicle(weft_world *w) {
    weft_system_add(
        w, &(weft_system_desc){
               .name = "chronicle", .phase = WEFT_PHASE_UPDATE, .run = chronicle, .receives = {WEFT_TYPE(Treaty)}});
}

static int32_t size_of(weft_world *w, weft_entity squad) {
    uint32_t count = 0;
    WEFT_EACH_MATCH(members, w, {.targeting = {{WEFT_TYPE(InSquad), squad}}}) count += members->count;
    return (int32_t)count;
}

void print_census(weft_world *w) {
    puts("Faction  Workers  Soldiers  Born  Fallen  Beds  Food  Wood");
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Faction)}}) {
        const Faction *faction = weft_column(span, Faction);
        for (uint32_t i = 0; i < span->count; i++) {
            weft_entity e = span->entities[i];
            printf("%-7s  %7d  %8d  %4d  %6d  %4d  %4d  %4d\n", name_of(w, e), size_of(w, faction[i].workers),
                   size_of(w, faction[i].guards), faction[i].born, faction[i].fallen, faction[i].beds,
                   inventory_count(w, e, "food"), inventory_count(w, e, "wood"));
        }
    }
}

void print_schedule(weft_world *w) {
    size_t size = weft_schedule_text(w, NULL, 0) + 1;
    char *text = malloc(size);
    CHECK(text != NULL);
    weft_schedule_text(w, text, size);
    fputs(text, stdout);
    free(text);
}
