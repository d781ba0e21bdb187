/* The plugins that every world starts with. They use the public API alone. */
#ifndef WF_BUILTIN_BUILTIN_H
#define WF_BUILTIN_BUILTIN_H

#include <weft/weft.h>

weft_result wf_ttl_plugin(weft_world *w, void *ctx);
weft_result wf_transform_plugin(weft_world *w, void *ctx);

/* `seed` points to a uint64_t. */
weft_result wf_random_plugin(weft_world *w, void *seed);

#endif
