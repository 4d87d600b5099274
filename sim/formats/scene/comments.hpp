#pragma once

#include <string>
#include <string_view>

namespace eddyline {

/// `text` with every comment of `earlier`, each beside the key or the table that it was beside.
/// Entries of a list go by name. The comments of a key that is gone move to its table, and those of
/// a table that is gone move to the end. Both must be valid TOML.
std::string with_comments_of(std::string_view earlier, std::string_view text);

} // namespace eddyline
