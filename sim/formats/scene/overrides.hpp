#pragma once

#include "sim/formats/scene/toml.hpp"

namespace eddyline {

/// Applies one `KEY=VALUE` to a scene file's tables. The reader checks later that the key exists.
/// An entry of a list, such as `body`, is found by its name: `body.wing.attack=8`.
void apply_override(toml::table& root, const std::string& assignment);

/// Whether a value came from an override.
bool is_override(const toml::node* node);

} // namespace eddyline
