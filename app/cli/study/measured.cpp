#include "app/cli/study/measured.hpp"

namespace eddyline {
namespace {

/// Each list's key, and the kind of its items.
constexpr auto kResultLists = std::to_array<std::pair<const char*, std::string_view>>({
    {"bodies", "body"},
    {"probes", "probe"},
    {"groups", "group"},
    {"walls", "wall"},
    {"edges", "edge"},
    {"openings", "opening"},
    {"lines", "line"},
});

} // namespace

Json::json_pointer Measured::place() const {
  const auto* list =
      std::ranges::find_if(kResultLists, [&](const auto& each) { return each.second == kind; });
  return list != kResultLists.end() ? Json::json_pointer() / list->first / name
                                    : Json::json_pointer() / kind;
}

std::string Measured::heading(std::string_view figure) const {
  return fmt::format("{}.{}{}{}", kind, name, name.empty() ? "" : ".", figure);
}

std::vector<Measured> measured_in(const Json& result) {
  std::vector<Measured> found;
  for (const auto& [list, kind] : kResultLists) {
    const Json items = result.value(list, Json::object());
    for (const auto& item : items.items()) {
      found.push_back({std::string(kind), item.key()});
    }
  }
  if (result.contains("second_fluid")) {
    found.push_back({"second_fluid", ""});
  }
  return found;
}

} // namespace eddyline
