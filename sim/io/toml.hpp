// toml++ asserts, or under NDEBUG lets Clang assume, things that a malformed file such as `a=[}`
// makes false. With neither, it goes on to report the fault.
#pragma once

#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
