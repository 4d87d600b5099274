#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace eddyline {

using Json = nlohmann::ordered_json;

/// NaN becomes null, and a file name that is not UTF-8 is mended rather than refused.
inline void print_json(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace eddyline
