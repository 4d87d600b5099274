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

double mean_among(const Json& figures, const std::string& figure) {
  const auto number = [&](const std::string& name, const char* part) {
    Json value = figures.is_object() ? figures.value(name, Json()) : Json();
    value = value.is_object() ? Json(value[part]) : value;
    return value.is_number() ? value.get<double>() : std::nan("");
  };
  const auto range = [&](const char* axis) { return number(axis, "max") - number(axis, "min"); };
  if (figure == "swing") {
    return range("angle") / 2;
  }
  return figure == "amplitude" ? std::max(range("x"), range("y")) / 2 : number(figure, "mean");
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
