#pragma once

#include <string>
#include <string_view>

namespace eddyline {

/// Copies every comment of `earlier` into `text`, next to the same key or table. Entries of a list
/// are matched by name. If a key is gone, its comments move to its table. If a table is gone, its
/// comments move to the end. Both texts must be valid TOML.
std::string with_comments_of(std::string_view earlier, std::string_view text);

} // namespace eddyline
