#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline {

using Json = nlohmann::ordered_json;

/// NaN becomes null. Invalid UTF-8 in a file name is replaced instead of causing an error.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}
inline void print_json(const Json& json) { fmt::print("{}\n", json_text(json, 2)); }

} // namespace eddyline
