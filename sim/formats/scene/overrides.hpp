#pragma once

#include "sim/formats/scene/toml.hpp"

#include <string>

namespace eddyline {

/// Applies one `KEY=VALUE` to a scene file's tables. Whether the key exists is the reader's
/// business. Entries of a list, such as `body`, go by name: `body.wing.attack=8`.
void apply_override(toml::table& root, const std::string& assignment);

/// Whether a value came from an override.
bool is_override(const toml::node* node);

} // namespace eddyline
