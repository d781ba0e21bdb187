/* The inline functions of the headers, compiled once more and exported for bindings. */
#ifndef WEFT_EXPORT_INLINE_
#define WEFT_EXPORT_INLINE_
#endif
#include <weft/weft.h>
