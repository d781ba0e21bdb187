// Weft for C++17 and later. This header brings in every topic but JSON (<weft/json.hpp>), and the C API too.
#ifndef WEFT_HPP
#define WEFT_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "<weft/weft.hpp> needs C++17 or later: compile with -std=c++17 or /std:c++17."
#else
#include "cpp/world.hpp"
#endif

#endif
