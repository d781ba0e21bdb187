/* Rows: the table of them. */
#include "rows.h"

#include <math.h>

/* "Flat" and "linear" allow this much more per operation at ten times the size, for the caches it outgrows. */
#define FLAT 2.0

/* clang-format off */
#define SMALL_AND_LARGE(large_passes) .sizes = {{10000, 20}, {1000000, large_passes}}
#define MEDIUM(passes) .sizes = {{100000, passes}}
#define MEDIUM_AND_LARGE .sizes = {{100000, 4}, {1000000, 2}}
#define SIX_MORE .cargo = {8, 8, 8, 8, 8, 8}
#define EIGHT_MORE .cargo = {8, 8, 8, 8, 8, 8, 8, 8}
#define MIXED .cargo = {1, 4, 12, 64}
#define FOUR_OF(bytes) .sizes = {{2000, 20}}, .scene = {.cargo = {bytes, bytes, bytes, bytes}}
#define TRIVIAL(count) .sizes = {{1, 20}}, .scene = {.declared = true, .workers = (count)}, .per = "system"
#define NO_LIMIT .without = {[LIMIT] = true}
#define NO_PEERS .without = {[FLECS] = true, [ENTT] = true}
#define WEFT_ALONE .without = {[FLECS] = true, [ENTT] = true, [LIMIT] = true}
#define RECORDED(operation) .sizes = {{10000, 3}, {100000, 2}}, .per = (operation), WEFT_ALONE

/* A C++ row comes straight after its C row, so that the machine has little time to change between them. */
static const row core[] = {
    {"frame", "7 systems, 1% respawned inside a loop, 5% flips, 1,000 reads", WORK_FRAME, MEDIUM(20),
     .bars = {.flecs = 0.35, .entt = 0.4}, .scene = {.percent_burning = 50}, .per = "frame"},
    {"spawn", "one at a time, two 8-byte values, reused world", WORK_SPAWN, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.5, .entt = 0.5}},
    {"cpp_spawn", "the same through the C++ API", WORK_CPP_SPAWN, SMALL_AND_LARGE(2),
     .bars = {.base = 1.1}, .base_row = "spawn"},
    {"spawn_cold", "spawn, in fresh memory", WORK_SPAWN_COLD, .sizes = {{1000000, 1}},
     .bars = {.flecs = 0.5, .entt = 0.5}},
    {"spawn_staged", "spawn in one scope, despawn in the next (EnTT: at once)", WORK_SPAWN_STAGED, MEDIUM(3),
     .bars = {.flecs = 0.4}, .per = "pair"},
    {"batch_spawn", "spawn and fill, with no defaults first, reused world", WORK_BATCH_SPAWN, SMALL_AND_LARGE(2),
     .bars = {.flecs = 1.0, .entt = 0.3}},
    {"despawn", "one at a time, shuffled", WORK_DESPAWN, SMALL_AND_LARGE(1),
     .bars = {.flecs = 0.5, .entt = 0.5}},
    {"batch_despawn", "all that a query matches", WORK_BATCH_DESPAWN, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.25, .entt = 0.25}},
    {"iterate", "position += velocity * dt", WORK_ITERATE, .sizes = {{10000, 500}, {1000000, 20}},
     .bars = {.flecs = 1.05, .entt = 1.0, .limit = 1.05}},
    {"cpp_iterate", "the same by each, in C++", WORK_CPP_ITERATE, .sizes = {{10000, 500}, {1000000, 20}},
     .bars = {.base = 1.05}, .base_row = "iterate"},
    {"iterate_fragmented", "iterate, over 1,024 archetypes of 10", WORK_ITERATE, .sizes = {{10240, 200}},
     .bars = {.flecs = 0.8}, .scene = {.archetypes = 1024}},
    {"cpp_iterate_fragmented", "the same by each, in C++", WORK_CPP_ITERATE, .sizes = {{10240, 200}},
     .bars = {.base = 1.05}, .scene = {.archetypes = 1024}, .base_row = "iterate_fragmented"},
    {"get", "by ID, shuffled (EnTT: registry.get)", WORK_GET, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.7, .entt = 0.6}},
    {"cpp_get", "the same through the C++ API", WORK_CPP_GET, SMALL_AND_LARGE(2),
     .bars = {.base = 1.1}, .base_row = "get"},
    {"get_lookup", "get, through a lookup (EnTT: its storage, unchecked)", WORK_GET, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.5, .entt = 1.3}, .scene = {.bare = true}},
    {"set", "overwrite by ID, shuffled", WORK_SET, SMALL_AND_LARGE(1),
     .bars = {.flecs = 0.5, .entt = 2.2}},
    {"cpp_set", "the same through the C++ API", WORK_CPP_SET, SMALL_AND_LARGE(1),
     .bars = {.base = 1.1}, .base_row = "set"},
    {"set_staged", "overwrite from inside a loop, drain included (EnTT: at once)", WORK_SET_STAGED, MEDIUM(4),
     .bars = {.flecs = 0.5}},
    {"add_remove", "a component, beside 2 others", WORK_ADD_REMOVE, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.33, .entt = 1.5}, .per = "pair"},
    {"add_remove_wide", "the same beside 8 others", WORK_ADD_REMOVE, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.3}, .scene = {SIX_MORE}, .per = "pair"},
    {"add_remove_sparse", "a sparse one, beside 2 others (flecs: its DontFragment storage)", WORK_ADD_REMOVE, MEDIUM(2),
     .bars = {.flecs = 0.1, .entt = 0.9}, .scene = {.sparse = true}, .per = "pair"},
    {"add_remove_wide_sparse", "the same beside 8 others", WORK_ADD_REMOVE, MEDIUM(2),
     .bars = {.flecs = 0.1, .entt = 0.9}, .scene = {SIX_MORE, .sparse = true}, .per = "pair"},
    {"add_remove_staged", "from inside a loop, drain included (EnTT: at once)", WORK_ADD_REMOVE_STAGED, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.35}, .per = "pair"},
    {"batch_add_remove", "on all that a query matches", WORK_BATCH_ADD_REMOVE, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.1, .entt = 0.6}, .per = "pair"},
    {"toggle", "flip an enable bit, shuffled (EnTT: an empty tag)", WORK_TOGGLE, SMALL_AND_LARGE(2),
     .bars = {.flecs = 0.25, .entt = 0.6}, .per = "flip"},
    {"iterate_half_enabled", "a random 50% on (EnTT: a view)", WORK_ITERATE_BURNING,
     .sizes = {{10000, 100}, {1000000, 5}}, .bars = {.flecs = 0.15, .entt = 0.3}, .scene = {.percent_burning = 50}},
    {"iterate_half_plain", "the same by a plain loop, not masked", WORK_ITERATE_BURNING,
     .sizes = {{10000, 100}, {1000000, 5}}, .bars = {.flecs = 0.3, .entt = 1.0},
     .scene = {.percent_burning = 50, .unmasked = true}},
    {"iterate_few_enabled", "a random 1% on (EnTT: a view)", WORK_ITERATE_BURNING,
     .sizes = {{10000, 500}, {1000000, 20}}, .bars = {.flecs = 0.15, .entt = 0.5}, .scene = {.percent_burning = 1}},
    {"iterate_sparse_rare", "the random 1% that hold a sparse tag (EnTT: a view)", WORK_ITERATE_SPARSE,
     .sizes = {{10000, 500}, {1000000, 10}}, .bars = {.flecs = 0.8, .entt = 2.0},
     .scene = {.status = STATUS_SPARSE, .percent_burning = 1}},
    {"iterate_sparse_churn", "change 1% of the holders, respawn as many others, and then the same", WORK_ITERATE_SPARSE,
     .sizes = {{10000, 25}, {100000, 3}}, .scene = {.status = STATUS_SPARSE, .percent_burning = 1, .churn = true},
     NO_LIMIT},
    {"tree_build", "4 children each (flecs: its Parent storage)", WORK_TREE, FIRST_HALF, MEDIUM(2),
     .bars = {.flecs = 0.2}, .scene = {.children = 4}},
    {"tree_propagate", "compose transforms down it, spawned shuffled", WORK_TREE_PROPAGATE, MEDIUM(8),
     .bars = {.flecs = 1.0}, .scene = {.children = 4}},
    {"tree_churn", "spawn, despawn or move 1% of its nodes, and then the same", WORK_TREE_CHURN, MEDIUM(1),
     .bars = {.flecs = 0.7}, .scene = {.children = 4}},
    {"tree_despawn", "cascade from its root", WORK_TREE, SECOND_HALF, MEDIUM(2),
     .bars = {.flecs = 0.3}, .scene = {.children = 4}},
    {"prefab_spawn", "a root, given its position, and 3 children, reused world (flecs: IsA)", WORK_PREFAB_SPAWN,
     .sizes = {{10000, 5}}, .bars = {.flecs = 0.4}, .per = "tree"},
    {"buffer_iterate", "sum buffers of 0 to 16 elements of 8 bytes (EnTT: a vector member)", WORK_BUFFER_ITERATE,
     MEDIUM(20), .bars = {.entt = 1.2}, .per = "buffer"},
    {"emit", "one event to one observer (EnTT: a dispatcher)", WORK_EMIT, .sizes = {{EMITS, 20}},
     .bars = {.flecs = 0.15, .entt = 1.0}, .per = "event"},
    {"system", "empty systems, 100 in a frame", WORK_SYSTEM, .sizes = {{SYSTEMS, 20}},
     .bars = {.flecs = 0.15}, .per = "system"},
    {"system_query", "100 systems, each with a query of n rows (EnTT: a function with a view)", WORK_SYSTEM_QUERY,
     .sizes = {{1, 20}}, .bars = {.flecs = 0.25, .entt = 2.0}, .per = "system"},
    {"checkpoint_save", "all changed (EnTT: snapshot)", WORK_CHECKPOINT, FIRST_HALF, MEDIUM(6),
     .bars = {.entt = 1.0, .limit = 1.5}},
    {"checkpoint_restore", "the same, back", WORK_CHECKPOINT, SECOND_HALF, MEDIUM(6),
     .bars = {.entt = 0.1, .limit = 1.5}},
    {0},
};

static const row footprint[] = {
    {"memory", "resident, with two 8-byte components", WORK_SPAWN_COLD, RESIDENT_BYTES, .sizes = {{1000000, 1}},
     .bars = {.most = 38}},
    {"empty_world", "create and destroy", WORK_EMPTY_WORLD, .sizes = {{1, 50}},
     .bars = {.most = 50000}, .per = "world"},
    {"empty_world_memory", "resident", WORK_EMPTY_WORLD, RESIDENT_BYTES, .sizes = {{EMPTY_WORLDS, 1}},
     .bars = {.most = 65536}, .per = "world"},
    {"empty_world_allocated", "held from the allocator", WORK_EMPTY_WORLD, ALLOCATED_BYTES, .sizes = {{1, 1}},
     .bars = {.most = 65536}, .per = "world", WEFT_ALONE},
    {"one_worker", "a compute-heavy system", WORK_PARALLEL, .sizes = {{50000, 4}},
     .scene = {.workers = 1}},
    {"two_workers", "the same on two threads", WORK_PARALLEL, .sizes = {{50000, 4}},
     .bars = {.base = 1 / 1.8}, .scene = {.workers = 2}, .base_row = "one_worker", NO_LIMIT},
    {0},
};

static const row following[] = {
    {"query_via", "move the children, 100 each, of the half of the parents that have a tag (flecs: up)", WORK_VIA,
     MEDIUM(3), .bars = {.flecs = 1.0}, .scene = {.children = 100, .sparse = true}},
    {"query_via_churn", "add or remove the tag on 1% of the parents, and then the same", WORK_VIA,
     MEDIUM(3), .bars = {.flecs = 1.0}, .scene = {.children = 100, .sparse = true, .churn = true}},
    {"query_via_scattered", "query_via, where siblings were not spawned together", WORK_VIA,
     MEDIUM(3), .scene = {.children = 100, .sparse = true, .scattered = true}},
    {"query_via_dense", "the same along a dense relationship, in place of weft_child_of", WORK_VIA,
     MEDIUM(3), .scene = {.children = 100, .scattered = true}},
    {"query_sorted", "every key changed, 1% by up to 20 places (flecs: order_by; EnTT: sort)", WORK_SORT_NEAR,
     FIRST_HALF, MEDIUM(10), .bars = {.flecs = 0.5, .entt = 0.5}, .scene = {.reach = 20}},
    {"query_sorted_walk", "the same, and then read each value in that order", WORK_SORT_NEAR, MEDIUM(10),
     .scene = {.reach = 20}},
    {"query_sorted_far", "query_sorted, where the 1% go anywhere", WORK_SORT_FAR, FIRST_HALF, MEDIUM(5),
     .scene = {.reach = UINT32_MAX}},
    {"tracker_poll", "all rows written, 1% different (raw: memcmp of the values)", WORK_TRACKER_POLL, MEDIUM(20),
     .bars = {.limit = 4}},
    {0},
};

static const row declared[] = {
    {"declared_heavy", "8 heavy systems, each writing n rows of its own type, on one worker", WORK_APART_HEAVY,
     .sizes = {{200, 10}}, .scene = {.declared = true, .workers = 1}, .per = "system"},
    {"declared_heavy_two", "the same on two (raw: one thread)", WORK_APART_HEAVY, .sizes = {{200, 10}},
     .bars = {.base = 0.6}, .scene = {.declared = true, .workers = 2}, .base_row = "declared_heavy", .per = "system"},
    {"declared_chain", "system_query on one worker: all write Position, so no two share a group", WORK_SYSTEM_QUERY,
     TRIVIAL(1), .bars = {.base = 1.3}, .base_row = "system_query", .without = {[FLECS] = true}},
    {"declared_chain_two", "the same on two workers", WORK_SYSTEM_QUERY,
     TRIVIAL(2), .bars = {.base = 1.3}, .base_row = "system_query", .without = {[FLECS] = true}},
    {"undeclared_apart", "100 systems that declare nothing, each writing n rows of its own type", WORK_APART_LIGHT,
     .sizes = {{1, 20}}, .per = "system"},
    {"declared_apart", "the same declared, so that they can share a group, on one worker", WORK_APART_LIGHT,
     TRIVIAL(1), .bars = {.base = 1.3}, .base_row = "undeclared_apart"},
    {"declared_apart_two", "the same on two workers", WORK_APART_LIGHT,
     TRIVIAL(2), .bars = {.base = 1.3}, .base_row = "undeclared_apart"},
    {0},
};

static const row snapshots[] = {
    {"checkpoint_full", "10 columns, all changed", WORK_CHECKPOINT, FIRST_HALF, MEDIUM(6),
     .scene = {EIGHT_MORE}},
    {"checkpoint_partial", "1 column in 10 changed", WORK_CHECKPOINT_PARTIAL, MEDIUM(6),
     .bars = {.base = 0.25}, .scene = {EIGHT_MORE}, .base_row = "checkpoint_full"},
    {"buffer_checkpoint", "those of buffer_iterate, all changed", WORK_BUFFER_CHECKPOINT, FIRST_HALF, MEDIUM(6),
     .bars = {.limit = 2}, .per = "buffer"},
    {"buffer_restore", "the same, back", WORK_BUFFER_CHECKPOINT, SECOND_HALF, MEDIUM(6),
     .bars = {.limit = 2}, .per = "buffer"},
    {"restore_replay", "a restore and 8 steps of movement", WORK_CHECKPOINT, SECOND_HALF, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .scene = {.steps = 8}},
    {"hash", "the whole world", WORK_HASH, FIRST_HALF, MEDIUM_AND_LARGE,
     .bars = {.limit = 3, .smaller = FLAT}},
    {"save", "to memory (EnTT: snapshot)", WORK_SAVE, FIRST_HALF, MEDIUM_AND_LARGE,
     .bars = {.limit = 5, .smaller = FLAT}},
    {"load", "the same, back", WORK_SAVE, SECOND_HALF, MEDIUM_AND_LARGE,
     .bars = {.limit = 15, .smaller = FLAT}},
    {"checkpoint_size", "held by a checkpoint", WORK_CHECKPOINT, ALLOCATED_BYTES,
     .sizes = {{100000, 1}, {1000000, 1}}, .bars = {.smaller = FLAT}, NO_PEERS},
    {"save_size", "the length of a save", WORK_SAVE, ALLOCATED_BYTES,
     .sizes = {{100000, 1}, {1000000, 1}}, .bars = {.smaller = FLAT}, NO_PEERS},
    {0},
};

static const row recording[] = {
    {"step_hashed", "a step of movement and a world hash, without the movement's time", WORK_HASHED_STEP,
     RECORDED("step")},
    {"step_recorded", "that step with a recording in memory in place of the hash", WORK_RECORDED_STEP,
     RECORDED("step"), .bars = {.base = 1.5}, .base_row = "step_hashed"},
    {"step_recorded_to_file", "the same, to a file too", WORK_RECORDED_STEP_TO_FILE,
     RECORDED("step"), .bars = {.base = 1.5}, .base_row = "step_hashed"},
    {"load_and_steps", "a load, and 120 steps with their hashes", WORK_LOAD_AND_STEPS, RECORDED("interval")},
    {"seek", "to the last step before a keyframe, unpacking included", WORK_SEEK,
     RECORDED("seek"), .bars = {.base = 1.5}, .base_row = "load_and_steps"},
    {"seek_back", "one step back, 240 times in a row", WORK_SEEK_BACK,
     RECORDED("seek"), .bars = {.base = 0.25}, .base_row = "seek"},
    {"arena_recording", "the file of n steps of the arena, which are ten minutes", WORK_ARENA_RECORDING, ALLOCATED_BYTES,
     .sizes = {{36000, 1}}, .bars = {.most = 200e6}, .per = "file", WEFT_ALONE},
    {0},
};

static const row real_programs[] = {
    {"spawn_alternating", "4 signatures in turn", WORK_SPAWN_SCENE, MEDIUM(3), .scene = {.archetypes = 4}},
    {"spawn_mixed", "with 4 more values of 1, 4, 12 and 64 bytes", WORK_SPAWN_SCENE, MEDIUM(2), .scene = {MIXED}},
    {"add_remove_mixed", "beside those", WORK_ADD_REMOVE, MEDIUM(2),
     .bars = {.flecs = 0.3}, .scene = {MIXED}, .per = "pair"},
    {"despawn_mixed", "with those, shuffled", WORK_DESPAWN, MEDIUM(1), .scene = {MIXED}},
    {"spawn_200_types", "200 more types registered", WORK_SPAWN, MEDIUM(3), .scene = {.idle_types = 200}},
    {"get_200_types", "the same", WORK_GET, MEDIUM(5), .scene = {.idle_types = 200}},
    {"add_remove_200_types", "the same", WORK_ADD_REMOVE, MEDIUM(2), .scene = {.idle_types = 200}, .per = "pair"},
    {"despawn_200_types", "the same", WORK_DESPAWN, MEDIUM(1), .scene = {.idle_types = 200}},
    {"spawn_5000_archetypes", "dealt over 5,000, with a bundle (flecs: a table) at hand for each", WORK_SPAWN_BUNDLED,
     MEDIUM(2), .bars = {.flecs = 1.0}, .scene = {.archetypes = 5000}},
    {"spawn_5000_by_values", "the same, where Weft finds the archetype from the values", WORK_SPAWN_SCENE, MEDIUM(2),
     .scene = {.archetypes = 5000}},
    {"iterate_5000_archetypes", "over those archetypes", WORK_ITERATE, MEDIUM(20),
     .bars = {.flecs = 0.9}, .scene = {.archetypes = 5000}},
    {"get_5000_archetypes", "the same", WORK_GET, MEDIUM(3), .bars = {.flecs = 0.8}, .scene = {.archetypes = 5000}},
    {"get_lookup_5000_archetypes", "the same", WORK_GET, MEDIUM(3), .scene = {.archetypes = 5000, .bare = true}},
    {"set_5000_archetypes", "the same", WORK_SET, MEDIUM(3), .bars = {.flecs = 0.6}, .scene = {.archetypes = 5000}},
    {"add_remove_5000_archetypes", "the same", WORK_ADD_REMOVE, MEDIUM(2), .scene = {.archetypes = 5000},
     .per = "pair"},
    {"despawn_5000_archetypes", "the same", WORK_DESPAWN, MEDIUM(1),
     .bars = {.flecs = 0.8}, .scene = {.archetypes = 5000}},
    {0},
};

static const row value_sizes[] = {
    {"spawn_4_bytes", "with 4 more values of 4 bytes", WORK_SPAWN_SCENE, FOUR_OF(4)},
    {"spawn_8_bytes", "with 4 more values of 8 bytes", WORK_SPAWN_SCENE, FOUR_OF(8)},
    {"spawn_12_bytes", "with 4 more values of 12 bytes", WORK_SPAWN_SCENE, FOUR_OF(12)},
    {"spawn_16_bytes", "with 4 more values of 16 bytes", WORK_SPAWN_SCENE, FOUR_OF(16)},
    {"spawn_64_bytes", "with 4 more values of 64 bytes", WORK_SPAWN_SCENE, FOUR_OF(64)},
    {"add_remove_4_bytes", "beside 4 more values of 4 bytes", WORK_ADD_REMOVE, FOUR_OF(4), .per = "pair"},
    {"add_remove_8_bytes", "beside 4 more values of 8 bytes", WORK_ADD_REMOVE, FOUR_OF(8), .per = "pair"},
    {"add_remove_12_bytes", "beside 4 more values of 12 bytes", WORK_ADD_REMOVE, FOUR_OF(12), .per = "pair"},
    {"add_remove_16_bytes", "beside 4 more values of 16 bytes", WORK_ADD_REMOVE, FOUR_OF(16), .per = "pair"},
    {"add_remove_64_bytes", "beside 4 more values of 64 bytes", WORK_ADD_REMOVE, FOUR_OF(64), .per = "pair"},
    {"despawn_4_bytes", "with 4 more values of 4 bytes, shuffled", WORK_DESPAWN, FOUR_OF(4)},
    {"despawn_8_bytes", "with 4 more values of 8 bytes, shuffled", WORK_DESPAWN, FOUR_OF(8)},
    {"despawn_12_bytes", "with 4 more values of 12 bytes, shuffled", WORK_DESPAWN, FOUR_OF(12)},
    {"despawn_16_bytes", "with 4 more values of 16 bytes, shuffled", WORK_DESPAWN, FOUR_OF(16)},
    {"despawn_64_bytes", "with 4 more values of 64 bytes, shuffled", WORK_DESPAWN, FOUR_OF(64)},
    {0},
};

static const row histories[] = {
    {"iterate_alone", "a short loop over one archetype", WORK_ITERATE, .sizes = {{1000, 50000}}, WEFT_ALONE},
    {"iterate_beside_empty", "the same beside 40,000 empty ones that it matches", WORK_ITERATE, .sizes = {{1000, 50000}},
     .bars = {.base = 1.2}, .scene = {.idle_archetypes = 40000}, .base_row = "iterate_alone", WEFT_ALONE},
    {"tree_churn_walk", "tree_churn without the time of its changes", WORK_TREE_CHURN, SECOND_HALF, MEDIUM(1),
     .scene = {.children = 4}},
    {"transforms", "a step of the built-in ones, after the root of an unchanged tree moved", WORK_TRANSFORMS, MEDIUM(3),
     .scene = {.children = 4}, WEFT_ALONE},
    {"transforms_spawning", "the same, with one spawn a step", WORK_TRANSFORMS, MEDIUM(3),
     .bars = {.base = 1.5}, .scene = {.children = 4, .churn = true}, .base_row = "transforms", WEFT_ALONE},
    {"transforms_restored", "the same, after a restore took a spawn back", WORK_TRANSFORMS_RESTORED, SECOND_HALF,
     MEDIUM(2), .bars = {.base = 2}, .scene = {.children = 4}, .base_row = "transforms", WEFT_ALONE},
    {"transforms_and_restore", "that step and its restore", WORK_TRANSFORMS_RESTORED, MEDIUM(2),
     .scene = {.children = 4}, .base_row = "transforms", WEFT_ALONE},
    {0},
};

static const row short_cuts[] = {
    {"set_by_pointer", "write through get, which only Weft tracks as a change", WORK_SET, MEDIUM(5), .scene = {.bare = true}},
    {"iterate_pages", "EnTT: its storages' pages as arrays", WORK_ITERATE, MEDIUM(50), .scene = {.bare = true}},
    {"emit_signal", "EnTT: a signal kept in a component", WORK_EMIT, .sizes = {{EMITS, 20}},
     .scene = {.bare = true}, .per = "event"},
    {"get_by_reference", "flecs: an ecs_ref_t kept for each entity; the others as in get_lookup", WORK_GET_KEPT,
     MEDIUM(5), .scene = {.bare = true}},
    {0},
};

static const row growth[] = {
    {"spawn_by_entities", "n entities", WORK_SPAWN, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, NO_PEERS},
    {"spawn_by_archetypes", "dealt over n archetypes", WORK_SPAWN_SCENE, .sizes = {{500, 2}, {5000, 2}},
     .bars = {.smaller = FLAT}, .scene = {.entities = 50000}, .varies = ARCHETYPES},
    {"spawn_by_queries", "beside n other queries", WORK_SPAWN, .sizes = {{100, 5}, {1000, 5}},
     .bars = {.smaller = FLAT}, .scene = {.entities = 10000}, .varies = QUERIES, .without = {[ENTT] = true}},
    {"query_by_archetypes", "create one beside n archetypes that it does not match", WORK_QUERY_CREATE,
     .sizes = {{500, 3}, {5000, 3}}, .bars = {.smaller = FLAT}, .scene = {.entities = 5000}, .varies = ARCHETYPES,
     .per = "query"},
    {"query_by_queries", "create one beside n others", WORK_QUERY_CREATE, .sizes = {{100, 3}, {1000, 3}},
     .bars = {.smaller = FLAT}, .scene = {.entities = 100, .archetypes = 100}, .varies = QUERIES, .per = "query"},
    {"archetype_by_archetypes", "create n, all matched by one query", WORK_ARCHETYPE_CREATE,
     .sizes = {{500, 3}, {5000, 2}}, .bars = {.flecs = 1.0, .smaller = FLAT}, .varies = ARCHETYPES,
     .per = "archetype"},
    {"archetype_by_queries", "create 500 beside n queries that do not match them", WORK_ARCHETYPE_CREATE,
     .sizes = {{100, 3}, {1000, 2}}, .bars = {.smaller = FLAT}, .scene = {.archetypes = 500}, .varies = QUERIES,
     .per = "archetype"},
    {"despawn_by_dense_edges", "half of a ring of n, each the target of a dense edge", WORK_DESPAWN_TARGETS,
     .sizes = {{1000, 3}, {10000, 1}}, .bars = {.smaller = FLAT}},
    {"despawn_by_sparse_edges", "the same with sparse edges", WORK_DESPAWN_TARGETS,
     .sizes = {{1000, 3}, {10000, 1}}, .bars = {.smaller = FLAT}, .scene = {.sparse = true}},
    {"staged_by_entities", "add and remove from inside a loop over n", WORK_ADD_REMOVE_STAGED, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .per = "pair", NO_PEERS},
    {"emit_by_observers", "beside n observers at other addresses", WORK_EMIT, .sizes = {{1000, 5}, {10000, 5}},
     .bars = {.smaller = FLAT}, .varies = OBSERVERS, .per = "event", NO_PEERS},
    {"chain_build", "a hierarchy n deep", WORK_TREE, FIRST_HALF, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .scene = {.children = 1}, NO_PEERS},
    {"chain_despawn", "cascade from its root", WORK_TREE, SECOND_HALF, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .scene = {.children = 1}, NO_PEERS},
    {"children_build", "one parent of n", WORK_TREE, FIRST_HALF, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .scene = {.children = UINT32_MAX}, NO_PEERS},
    {"children_despawn", "cascade from that parent", WORK_TREE, SECOND_HALF, MEDIUM_AND_LARGE,
     .bars = {.smaller = FLAT}, .scene = {.children = UINT32_MAX}, NO_PEERS},
    {0},
};

static const row statuses[] = {
    {"flip_tag", "add or remove a tag, shuffled", WORK_TOGGLE, MEDIUM(3),
     .scene = {.status = STATUS_TAG}, .per = "flip", WEFT_ALONE},
    {"flip_field", "write a bool", WORK_TOGGLE, MEDIUM(3),
     .scene = {.status = STATUS_FIELD}, .per = "flip", WEFT_ALONE},
    {"flip_enableable", "flip an enable bit", WORK_TOGGLE, MEDIUM(3),
     .scene = {.status = STATUS_ENABLEABLE}, .per = "flip", WEFT_ALONE},
    {"flip_sparse", "add or remove a sparse tag", WORK_TOGGLE, MEDIUM(3),
     .scene = {.status = STATUS_SPARSE}, .per = "flip", WEFT_ALONE},
    {"half_tag", "move the 50% that have a tag", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_TAG, .percent_burning = 50}, WEFT_ALONE},
    {"half_field", "the 50% whose bool is true", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_FIELD, .percent_burning = 50}, WEFT_ALONE},
    {"half_enableable", "the 50% that are switched on", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_ENABLEABLE, .percent_burning = 50}, WEFT_ALONE},
    {"half_sparse", "the 50% that hold a sparse tag", WORK_ITERATE_SPARSE, MEDIUM(20),
     .scene = {.status = STATUS_SPARSE, .percent_burning = 50}, WEFT_ALONE},
    {"few_tag", "move the 1% that have a tag", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_TAG, .percent_burning = 1}, WEFT_ALONE},
    {"few_field", "the 1% whose bool is true", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_FIELD, .percent_burning = 1}, WEFT_ALONE},
    {"few_enableable", "the 1% that are switched on", WORK_ITERATE_BURNING, MEDIUM(20),
     .scene = {.status = STATUS_ENABLEABLE, .percent_burning = 1}, WEFT_ALONE},
    {"few_sparse", "the 1% that hold a sparse tag", WORK_ITERATE_SPARSE, MEDIUM(20),
     .scene = {.status = STATUS_SPARSE, .percent_burning = 1}, WEFT_ALONE},
    {"churn_tag", "change 1% of those few, respawn as many others, and move them", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_TAG, .percent_burning = 1, .churn = true}, WEFT_ALONE},
    {"churn_field", "the same with a bool", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_FIELD, .percent_burning = 1, .churn = true}, WEFT_ALONE},
    {"churn_enableable", "the same with an enable bit", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_ENABLEABLE, .percent_burning = 1, .churn = true}, WEFT_ALONE},
    {"churn_sparse", "the same with a sparse tag", WORK_ITERATE_SPARSE, MEDIUM(3),
     .scene = {.status = STATUS_SPARSE, .percent_burning = 1, .churn = true}, WEFT_ALONE},
    {"half_churn_tag", "the same where 50% have a tag", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_TAG, .percent_burning = 50, .churn = true}, WEFT_ALONE},
    {"half_churn_field", "the same with a bool", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_FIELD, .percent_burning = 50, .churn = true}, WEFT_ALONE},
    {"half_churn_enableable", "the same with an enable bit", WORK_ITERATE_BURNING, MEDIUM(3),
     .scene = {.status = STATUS_ENABLEABLE, .percent_burning = 50, .churn = true}, WEFT_ALONE},
    {"half_churn_sparse", "the same with a sparse tag", WORK_ITERATE_SPARSE, MEDIUM(3),
     .scene = {.status = STATUS_SPARSE, .percent_burning = 50, .churn = true}, WEFT_ALONE},
    {0},
};

const section sections[] = {
    {"Core operations", core},
    {"Memory and workers", footprint},
    {"Via, sorting and trackers", following},
    {"Declared systems", declared},
    {"Rollback and saves", snapshots},
    {"Recording", recording},
    {"Real programs", real_programs},
    {"Sizes of values", value_sizes},
    {"Worlds that change", histories},
    {"The peers' short cuts", short_cuts},
    {"Growth", growth},
    {"Forms of a status", statuses},
    {0},
};
/* clang-format on */

const row *row_find(const char *name) {
    for (const section *s = sections; s->title; s++)
        for (const row *r = s->rows; r->name; r++)
            if (strcmp(r->name, name) == 0) return r;
    return NULL;
}

trial row_trial(const row *r, size at) {
    trial t = {.scene = r->scene, .measured = r->measured, .passes = at.passes, .best = INFINITY};
    switch (r->varies) {
    case ENTITIES: t.scene.entities = at.n; break;
    case ARCHETYPES: t.scene.archetypes = at.n; break;
    case QUERIES: t.scene.idle_queries = at.n; break;
    case OBSERVERS: t.scene.idle_observers = at.n; break;
    }
    t.operations = t.scene.entities;
    return t;
}

const char *row_unit(const row *r) {
    return r->measured == RESIDENT_BYTES || r->measured == ALLOCATED_BYTES ? "bytes" : "ns";
}
