/* Creating, measuring, recovering and destroying a world: the one place that knows every layer. */
#include "base/tracker.h"
#include "builtin/builtin.h"
#include "mutate/mutations.h"
#include "rollback/checkpoint.h"
#include "schedule/inbox.h"
#include "stage/jobs.h"
#include "world/upkeep.h"

enum { DEFAULT_MAX_ENTITIES = 1 << 20, DEFAULT_MAX_FIXED_STEPS = 8, DEFAULT_STEPS_PER_SECOND = 60 };

/* A world is its own context, and the part of each layer, in one block. */
typedef struct whole_world {
    weft_world context;
    wf_store store;
    wf_queries queries;
    wf_stage stage;
    wf_observers observers;
    wf_mutations mutations;
    wf_upkeep upkeep;
    wf_checkpoints checkpoints;
    wf_attachments attachments;
    wf_heap heap, temporary, scratch;
    wf_tracker tracker; /* of `temporary` */
} whole_world;

static whole_world *whole_of(const weft_world *w) { return (whole_world *)w->own; }

static void free_world(weft_world *w) {
    wf_heap heap = {.allocator = w->env.heap->allocator};
    wf_free(&heap, whole_of(w), sizeof(whole_world), WF_CACHE_LINE);
}

static weft_world *connect_layers(whole_world *whole, wf_heap heap, wf_env env) {
    static const wf_later_layers later_layers = {wf_mutations_end_scope, wf_schedule_why_refused,
                                                 wf_checkpoints_mark_strings, wf_schedule_resync, free_world};
    weft_world *w = &whole->context;
    whole->heap = heap;
    whole->tracker.parent = &whole->heap;
    whole->temporary.allocator = wf_tracker_allocator(&whole->tracker);
    whole->scratch.parent = &whole->temporary;
    w->env = env;
    w->env.heap = &whole->heap;
    w->env.temporary = &whole->temporary;
    w->env.scratch = &whole->scratch;
    w->env.gate = &w->head.gate;
    w->env.caught = &w->head.caught;
    w->env.attachments = &whole->attachments;
    whole->attachments.env = &w->env;
    w->env.world = w->own = w;
    w->env.locate = wf_schedule_locate;
    w->env.pass_to_job = wf_jobs_take_error;
    w->store = whole->queries.store = &whole->store;
    w->store->head = &w->head;
    w->store->env = &w->env;
    w->queries = &whole->queries;
    w->stage = &whole->stage;
    w->observers = &whole->observers;
    w->mutations = &whole->mutations;
    w->upkeep = &whole->upkeep;
    w->checkpoints = &whole->checkpoints;
    w->later = &later_layers;
    return w;
}

static const char create_call[] = "weft_world_create";

static const char *desc_problem(const weft_world_desc *desc, weft_result *code) {
    *code = WEFT_ERROR_ARGUMENT;
    if (!wf_is_duration(desc->timestep)) return "timestep is negative or not finite; give it in seconds, or 0";
    if (!desc->tasks.enqueue != !desc->tasks.wait) return "the task system has only one of enqueue and wait; give both";
    *code = WEFT_ERROR_LIMIT;
    if (desc->max_entities > WEFT_MAX_SLOTS) return "max_entities is above WEFT_MAX_SLOTS; ask for at most 2^22";
    return desc->workers > WEFT_MAX_WORKERS ? "workers is above WEFT_MAX_WORKERS; ask for at most 256" : NULL;
}

static weft_result register_core_types(weft_world *w) {
    WF_TRY(weft_register_component(w, weft_disabled));
    WF_TRY(weft_register_component(w, weft_paused));
    WF_TRY(weft_register_component(w, weft_name, .fields = {WEFT_FIELD(weft_name, text, "string")}));
    weft_type_desc key = {.type = WEFT_TYPE(weft_key), .fields = {WEFT_FIELD(weft_key, text, "string")}};
    WF_TRY(wf_store_register(w->store, &key, WF_UNIQUE | WF_GUARDED));
    WF_TRY(weft_register_component(w, weft_placeholder));
    w->mutations->placeholder_tag = wf_types_find(&w->store->types, WEFT_TYPE(weft_placeholder));
    return weft_register_relationship(w, weft_child_of, .exclusive = true, .sparse = true, .cascade_delete = true);
}

static weft_result set_up(weft_world *w, weft_world_desc desc) {
    if (desc.timestep == 0) desc.timestep = 1.0 / (double)DEFAULT_STEPS_PER_SECOND;
    if (!desc.max_fixed_steps) desc.max_fixed_steps = DEFAULT_MAX_FIXED_STEPS;
    if (!wf_store_init(w->store, desc.max_entities ? desc.max_entities : DEFAULT_MAX_ENTITIES))
        return wf_no_memory(&w->env, create_call);
    w->upkeep->is_automatic = desc.auto_compact;
    WF_TRY(register_core_types(w));
    WF_TRY(wf_schedule_init(w, &desc));
    WF_TRY(weft_plugin_add(w, wf_random_plugin, &desc.seed));
    WF_TRY(weft_plugin_add(w, wf_ttl_plugin, NULL));
    WF_TRY(weft_plugin_add(w, wf_transform_plugin, NULL));
    for (uint32_t i = 0; i < w->store->types.all.count; i++) wf_store_type(w->store, i)->traits |= WF_BUILT_IN;
    return WEFT_OK;
}

static void take_down(weft_world *w) {
    w->head.gate |= WEFT_GATE_SEALED_;
    wf_checkpoints_free(w);
    wf_inboxes_drop_events(w);
    wf_world_drop_values(w);
    wf_attachments_drop(w->env.attachments);
    wf_catches_detach(&w->env);
    wf_schedule_free(w);
    wf_world_free(w);
}

weft_world *weft_world_create_abi(const weft_world_desc *desc, uint32_t abi) {
    static const weft_world_desc defaults = {0};
    if (!desc) desc = &defaults;
    /* Descs only grow, so the members that are read before the version is checked are where every version has them. */
    uint32_t gate = 0;
    wf_heap heap = {.allocator = desc->allocator};
    weft_catch *caught = NULL;
    wf_env env = {.heap = &heap, .gate = &gate, .caught = &caught, .handler = desc->on_error, .last = {.message = ""}};
    if (abi != WEFT_ABI) {
        (void)wf_refuse(&env, WEFT_ERROR_CONFLICT,
                        "%s: the program has the headers of Weft %" PRIu32 ".%" PRIu32
                        " and the library is %s; rebuild it against this version",
                        create_call, abi / 1000, abi % 1000, weft_version());
        return NULL;
    }
    weft_result code;
    const char *problem = desc_problem(desc, &code);
    whole_world *whole = problem ? NULL : wf_alloc(&heap, sizeof *whole, WF_CACHE_LINE);
    if (!whole) {
        (void)(problem ? wf_refuse(&env, code, "%s: %s", create_call, problem) : wf_no_memory(&env, create_call));
        return NULL;
    }
    weft_world *w = connect_layers(whole, heap, env);
    if (set_up(w, *desc) == WEFT_OK) return w;
    take_down(w);
    return NULL;
}

weft_stats weft_world_stats(const weft_world *w) {
    weft_stats stats = {0};
    if (!w) return stats;
    uint64_t in_use[WEFT_MAX_TYPES / 64] = {0};
    for (uint32_t i = 0; i < w->store->all.count; i++) {
        const weft_archetype *archetype = w->store->all.items[i];
        if (!archetype->count) continue;
        stats.entities += archetype->count;
        WF_EACH_COLUMN(column, archetype) {
            stats.components += !weft_bit_(in_use, column->type->index);
            weft_put_bit_(in_use, column->type->index, true);
        }
    }
    WF_EACH_SET(set, w->store) stats.components += set->table.count != 0;
    stats.archetypes = w->store->all.count;
    stats.systems = w->schedule->system_count;
    wf_heap *heap = w->env.heap;
    wf_lock_take(&heap->lock);
    stats.bytes = w->stage->keeper.heap ? w->stage->keeper.real.bytes : heap->bytes;
    wf_lock_release(&heap->lock);
    return stats;
}

weft_result weft_world_recover(weft_world *w) {
    WF_TRY(wf_require(w, "weft_world_recover", WF_FORBID_JOB));
    wf_env_unwind(&w->env);
    wf_checkpoints_unwind(w);
    wf_world_unwind(w);
    wf_schedule_unwind(w);
    wf_loans_unwind(w->env.attachments);
    /* Nothing that lasts is in these. */
    *w->env.scratch = (wf_heap){.parent = w->env.temporary};
    wf_tracker_free_all(&whole_of(w)->tracker);
    return wf_is_failed(w) ? WEFT_ERROR_STATE : WEFT_OK;
}

void weft_world_destroy(weft_world *w) {
    const char *call = "weft_world_destroy";
    if (wf_require(w, call, WF_FORBID_READERS)) return;
    bool in_use = w->busy || w->observers->nesting || wf_in_callback(w);
    for (uint32_t i = 0; i < w->loops.count; i++) in_use |= w->loops.items[i].guarded;
    if (in_use)
        (void)wf_refuse(&w->env, WEFT_ERROR_STATE,
                        "%s: a system, callback or WEFT_EACH is running; destroy the world after it ends" WF_OR_RECOVER,
                        call);
    else
        take_down(w);
}
