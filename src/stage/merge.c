/* Merging the logs of jobs into the world's own, which is when provisional IDs become real and events fire. */
#include "stage/jobs.h"

typedef struct merging {
    const wf_owner *owner;
    wf_command *commands;
    weft_entity first_provisional;
    WF_VEC(weft_entity) real; /* by provisional number; WEFT_NONE where the spawn failed */
} merging;

static void make_real(const merging *job, weft_entity *e) {
    uint64_t number = *e - job->first_provisional;
    if (number < job->real.count && job->real.items[number]) *e = job->real.items[number];
}

static bool make_element_real(void *element, void *job) {
    weft_entity e = wf_target_of(element);
    make_real(job, &e);
    memcpy(element, &e, sizeof e);
    return true;
}

static void make_fields_real(merging *job, const wf_type *type, const void *value) {
    if (job->real.count && type && value)
        wf_values_visit(type, WEFT_SCALAR_ENTITY, (void *)(uintptr_t)value, 1, make_element_real, job);
}

static void make_command_real(merging *job, wf_command *command) {
    const wf_op *op = command->op;
    if (op->subject == WF_LIVING_ENTITY || op->subject == WF_ANY_ENTITY) make_real(job, &command->entity);
    if (op->payload == WF_TARGET || op->payload == WF_ORIGINAL) make_real(job, &command->other);
    if (op->payload == WF_VALUE) make_fields_real(job, command->type, command->value);
    if (op->payload == WF_EVENT && job->real.count && command->type && command->value)
        wf_structs_visit(command->type, WEFT_SCALAR_ENTITY, command->value, 1, make_element_real, job);
    if (op->payload != WF_VALUES) return;
    for (uint32_t i = 0; i < command->count; i++)
        make_fields_real(job, wf_type_of(command->values[i].type), command->values[i].data);
}

static weft_result merge_command(weft_world *w, merging *job, wf_command *command) {
    const wf_op *op = command->op;
    make_command_real(job, command);
    if (op->merge) return op->merge(w, command);
    if (op->subject != WF_NEW_ENTITY && op->subject != WF_NEW_BATCH) return wf_resubmit(w, command);
    uint64_t number = command->entity - job->first_provisional;
    command->entity = WEFT_NONE;
    WF_TRY(wf_resubmit(w, command));
    if (!job->real.count) return WEFT_OK;
    if (op->subject == WF_NEW_ENTITY)
        job->real.items[number] = command->entity;
    else
        for (uint32_t i = 0; i < command->count; i++) job->real.items[number + i] = wf_batch_id(command, i);
    return WEFT_OK;
}

weft_result wf_jobs_merge(weft_world *w, const char *call, uint32_t count) {
    weft_result first_error = WEFT_OK;
    /* The logs are taken out first, since an observer that the merge calls may run jobs of its own. */
    merging jobs[WF_MOST_JOBS + 1];
    for (uint32_t i = 0; i <= count; i++) {
        wf_job *job = w->stage->jobs.items[i];
        jobs[i] = (merging){.owner = job->owner,
                            .commands = job->context.log.first,
                            .first_provisional = job->context.first_provisional};
        job->context.log.first = NULL;
        if (wf_vec_cover(w->env.scratch, &jobs[i].real, job->context.provisional_count) && !job->lost_error) continue;
        first_error = wf_no_memory(&w->env, call);
    }
    uint32_t strays = 0;
    for (uint32_t i = 0; i <= count; i++) {
        if (i && jobs[i].owner != jobs[i - 1].owner) strays = 0;
        for (wf_command *command = jobs[i].commands, *next; command; command = next) {
            next = command->next;
            if (command->op == &wf_op_stray_error && ++strays > 1) continue;
            weft_result result = merge_command(w, &jobs[i], command);
            if (!first_error) first_error = result;
        }
        wf_vec_free(w->env.scratch, &jobs[i].real);
    }
    return wf_note(w, first_error);
}
