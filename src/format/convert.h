/* Numbers of one field type as those of another. */
#ifndef WF_FORMAT_CONVERT_H
#define WF_FORMAT_CONVERT_H

#include "format/format.h"

/* Whether weft_scalar_convert takes any value from the one to the other. */
bool wf_scalars_convert(weft_scalar from, weft_scalar to);

/* A packed number, as the shortest text that tells it from its neighbours. */
wf_phrase wf_say_number(weft_scalar scalar, uint64_t bits);

#endif
