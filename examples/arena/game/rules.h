/* What the parts of the game ask of each other. Each part is a plugin, and a fixed step runs:
 *
 *     pre-update    move everything, then index the enemies in the grid
 *     update        steer, shoot and hit
 *     post-update   burn, thaw and die; end the round; animate the effects
 *
 * Enemies are despawned only in post-update, so until then every entry of the grid is alive. */
#ifndef ARENA_RULES_H
#define ARENA_RULES_H

#include "game.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/** A query for entities that have these types and are not paused. */
#define LOGIC_QUERY(w, ...) weft_query_create(w, &(weft_query_desc){.include = {__VA_ARGS__}, .kind = WEFT_QUERY_LOGIC})

weft_plugin_fn grid_plugin, ship_plugin, weapons_plugin, waves_plugin, enemies_plugin, effects_plugin;

weft_result add_systems(weft_world *w, weft_phase phase, weft_system_desc *systems, size_t count);

/** Use it once a statement: C does not say in which order arguments and initialisers are evaluated. */
float random_between(weft_world *w, float low, float high);

/** How much of the round has passed, from 0 to 1. */
float round_progress(const weft_world *w);

Vec ship_position(const weft_world *w);
void ship_hurt(weft_world *w);
void gem_drop(weft_world *w, Vec at);

void bullet_fire(weft_world *w, Vec from, float angle, Tint tint);
void missile_launch(weft_world *w, Vec from, float angle);
void turret_mount(weft_world *w, weft_entity parent, Vec offset);

void enemy_spawn(weft_world *w, const weft_prefab *breed, Vec at);
void enemy_hurt(weft_world *w, weft_entity enemy, float damage);
void enemy_ignite(weft_world *w, weft_entity enemy);
/** Stuns an enemy and throws it away from a point. */
void enemy_stun(weft_world *w, weft_entity enemy, Vec from);

#endif
