/* A host's task system that runs jobs backwards. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include "fixture.h"

typedef struct host {
    weft_task_fn *run;
    void *task;
    uint32_t count, most, next; /**< `most` is the largest number of jobs that it has been given at once. */
    bool threaded;              /**< A second thread helps. */
} host;

weft_world_desc hosted_by(host *tasks);

#endif
