/* Saves: version 2 of a game loads a file that version 1 wrote. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { float points, armor; });

/* What version 1 called "Health". A struct that is declared this way has to list its fields. */
typedef struct {
    int16_t hp;
} OldHealth;
WEFT_DECLARE_AS(OldHealth, "Health");

static const char PATH[] = "example.weft";

static void play_version_1(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, OldHealth, .fields = {WEFT_FIELD(OldHealth, hp, "int16_t")});

    weft_entity hero = weft_spawn(w, WEFT_VALUE(weft_key, {"hero"}), WEFT_VALUE(OldHealth, {42}));
    weft_spawn(w, WEFT_VALUE(weft_key, {"sword"}), WEFT_VALUE(weft_child_of, {hero}));
    CHECK(weft_save_file(w, PATH, NULL) == WEFT_OK);
    weft_world_destroy(w);
}

static void play_version_2(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    Health defaults = {.points = 100, .armor = 5};
    weft_register_component(w, Health, .defaults = &defaults, .fields = {{.name = "points", .formerly = "hp"}});
    CHECK(weft_load_file(w, PATH, NULL) == WEFT_OK);

    /* The renamed field is converted, the new one takes its default, and IDs and edges are as they were. */
    weft_entity hero = weft_key_find(w, "hero");
    const Health *health = weft_get(w, hero, Health);
    CHECK(health->points == 42 && health->armor == 5);
    CHECK(weft_get(w, weft_key_find(w, "sword"), weft_child_of)->target == hero);

    printf("the hero has %g points and %g armor\n", (double)health->points, (double)health->armor);
    weft_world_destroy(w);
}

int main(void) {
    play_version_1();
    play_version_2();
    CHECK(remove(PATH) == 0);
    return 0;
}
