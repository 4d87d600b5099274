#include "app/cli/study/sweep.hpp"

namespace eddyline {

std::vector<Plot> ParameterSweep::plots() const {
  constexpr std::size_t kMostTraces = 4;
  const std::vector<Json> over = results();
  const bool numeric =
      std::ranges::all_of(over, [](const Json& result) { return result["value"].is_number(); });
  // Without `against`, the x axis is the varied value.
  const auto plot = [&](const char* title, const char* list, const char* figure,
                        const char* against = nullptr) {
    Plot made{title, against != nullptr ? against : (numeric ? key_ : "case"), {}, false, true};
    for (std::size_t i = 0; i < over.size(); ++i) {
      const Json items = over[i].value(list, Json::object());
      const Json varied = numeric ? over[i]["value"] : Json(i + 1);
      for (const auto& [name, figures] : items.items()) {
        const Json& x = against != nullptr ? figures[against]["mean"] : varied;
        const Json& y = figures[figure]["mean"];
        auto trace = std::ranges::find(made.traces, name, &Trace::label);
        if (trace == made.traces.end() && made.traces.size() < kMostTraces) {
          trace = made.traces.insert(trace, {name, {}, {}});
        }
        if (trace != made.traces.end() && x.is_number() && y.is_number() &&
            std::isfinite(x.get<double>() + y.get<double>())) {
          trace->x.push_back(x);
          trace->y.push_back(y);
        }
      }
    }
    return made;
  };
  if (Plot lift = plot("Lift, cl", "bodies", "cl"); !lift.traces.empty()) {
    return {std::move(lift), plot("Drag, cd", "bodies", "cd"),
            plot("Polar: cl against cd", "bodies", "cl", "cd")};
  }
  return {plot("Pressure, Pa", "probes", "p"), plot("ux, m/s", "probes", "ux")};
}

} // namespace eddyline
