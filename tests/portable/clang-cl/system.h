/* Goes before every source. MinGW's headers only work for GCC, so they are read here, by a Clang that passes for it.
 * Weft's own code then meets clang-cl as it is: with _MSC_VER, and without __GNUC__. */
#pragma clang system_header

#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_STDC_INLINE__ 1
#define __MINGW32__ 1
#define __MINGW64__ 1
#define WIN32_LEAN_AND_MEAN

#ifdef __cplusplus
#include <_mingw.h>
#undef __SIZEOF_INT128__
#define __MINGW_IMPORT extern __declspec(dllimport)
/* MinGW's libstdc++.a has GCC's names for its symbols, so each program instantiates what it needs. */
#include <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
#undef NOMINMAX /* which that has defined, and Microsoft's library would not */

#include <array>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <exception>
#include <iterator>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>
#else
#include <stdatomic.h>
#endif

#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <intrin.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <process.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* With _MSC_VER, Clang's own intrin.h would declare what MinGW's has declared. This is its include guard. */
#define __INTRIN_H

#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUC_STDC_INLINE__
#undef __MINGW32__
#undef __MINGW64__
#undef __forceinline
#pragma pop_macro("_MSC_VER")
