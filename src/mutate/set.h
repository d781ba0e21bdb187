/* The commands that set, add or remove one type of one entity. */
#ifndef WF_MUTATE_SET_H
#define WF_MUTATE_SET_H

#include "stage/command.h"

extern const wf_op wf_op_set, wf_op_remove, wf_op_remove_edge;

#endif
