/* xxHash, compiled in from its header so that nothing of it is linked or exported. */
#ifndef WF_BASE_XXH_H
#define WF_BASE_XXH_H

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#endif
