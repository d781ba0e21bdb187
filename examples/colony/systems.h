/* Each function adds one system, with its query and what it reads and writes. game.c gives them their order. */
#ifndef COLONY_SYSTEMS_H
#define COLONY_SYSTEMS_H

#include "types.h"

/* The path of a via term from a unit to its faction. */
#define TO_FACTION WEFT_TYPE(InSquad), WEFT_TYPE(Serves)

/* work.c */
void add_regrow(weft_world *w);
void add_find_work(weft_world *w);
void add_harvest(weft_world *w);
void add_deliver(weft_world *w);

/* paths.c */
void add_plan_paths(weft_world *w);
void add_walk(weft_world *w);

/* camps.c */
void add_breed(weft_world *w);
void add_build(weft_world *w);
void add_mourn(weft_world *w);
void add_negotiate(weft_world *w);

/* war.c */
void add_give_orders(weft_world *w);
void add_follow_orders(weft_world *w);
void add_attack(weft_world *w);

/* health.c */
void add_take_hits(weft_world *w);
void add_bleed(weft_world *w);
void add_heal(weft_world *w);
void add_die(weft_world *w);

#endif
