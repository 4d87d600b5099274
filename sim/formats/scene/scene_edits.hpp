// Edits of a running scene, in the words of its file. They keep its grid. All throw InputError.
#pragma once

#include "sim/scene/scene.hpp"

#include <span>

namespace eddyline {

/// Each override is `KEY=VALUE`.
Scene with_overrides(const Scene& scene, std::span<const std::string> overrides);
/// `keys` are the lines of a `[[body]]` table.
Scene with_body(const Scene& scene, const std::string& keys);
Scene without_body(const Scene& scene, const std::string& name);

} // namespace eddyline
