/* The land, and what stands on it at the start. */
#include "map.h"

/* # is rock, * a bush, ! a tree, and a letter the camp of a faction. */
static const char *const tiles[MAP_HEIGHT] = {
    "   *  * !                        #######               *  *             ",
    "       !                          #####                 *   *      !    ",
    "**  !!                            ####                                  ",
    "              *    !               ###              !                   ",
    "    !             *                ##                                   ",
    "  *       A                                           !      B       !  ",
    "     *                                             !                    ",
    "                                                  *    * !              ",
    "                   *              ####            *                     ",
    "  *               *              ######           *  ! *      *      *  ",
    "      *         !            *       *       *   ##                     ",
    "    !     *           ##  *  !*                  ####     !      *     *",
    "                    ####    !  *        *  !!*    #####                 ",
    "                   ####                             ####                ",
    "                  ####                  !      *                        ",
    "                                    C   *   *                           ",
    "                                        !    *                          ",
    "                ###          !           !              ##              ",
    "               #####                        *          ####             ",
    "              ########                                #######           ",
};

static void found_camp(weft_world *w, Position at, int32_t banner) {
    static const char *const names[] = {"Ash", "Birch", "Cedar"};
    weft_entity camp = weft_spawn_prefab(w, weft_prefab_find(w, "camp"), WEFT_REF(Position, &at),
                                         WEFT_VALUE(weft_name, {names[banner]}));
    Faction *faction = weft_get_mut(w, camp, Faction);
    faction->banner = banner;
    weft_get_mut(w, faction->guards, Squad)->rally = at;
}

void map_populate(weft_world *w) {
    for (int32_t y = 0; y < MAP_HEIGHT; y++)
        for (int32_t x = 0; x < MAP_WIDTH; x++) {
            char tile = tiles[y][x];
            if (tile == '*') weft_spawn_prefab(w, weft_prefab_find(w, "bush"), WEFT_VALUE(Position, {x, y}));
            if (tile == '!') weft_spawn_prefab(w, weft_prefab_find(w, "tree"), WEFT_VALUE(Position, {x, y}));
            if (tile >= 'A' && tile <= 'C') found_camp(w, (Position){x, y}, tile - 'A');
        }
}

bool map_is_open(Position tile) {
    return tile.x >= 0 && tile.x < MAP_WIDTH && tile.y >= 0 && tile.y < MAP_HEIGHT && tiles[tile.y][tile.x] != '#';
}

Position map_near(weft_random *random, Position center, int32_t radius) {
    uint32_t side = 2 * (uint32_t)radius + 1;
    Position tile = center;
    tile.x += (int32_t)weft_random_below(random, side) - radius;
    tile.y += (int32_t)weft_random_below(random, side) - radius;
    return map_is_open(tile) ? tile : center;
}
