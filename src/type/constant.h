/* The value of a constant expression, such as an array's length. */
#ifndef WF_TYPE_CONSTANT_H
#define WF_TYPE_CONSTANT_H

#include "type/tokens.h"

/* The value of what a bracket holds. 0 unless it is made of numbers and operators alone, and is surely positive. */
uint32_t wf_constant_in(wf_token bracket);

#endif
