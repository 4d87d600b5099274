#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline {

using Json = nlohmann::ordered_json;

/// NaN becomes null. Invalid UTF-8 in a file name is replaced instead of causing an error.
inline void print_json(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace eddyline
