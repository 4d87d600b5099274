#include "sim/io/exports.hpp"
#include "sim/io/files.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// A heading starts with a word of ours, so a spreadsheet takes no name for a formula.
std::string heading(std::string_view kind, std::string_view name, std::string_view quantity) {
  std::string text = fmt::format("{}.{}.{}", kind, name, quantity);
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

} // namespace

void save_history_csv(const Monitor& monitor, const std::filesystem::path& file) {
  std::string line = "time";
  std::vector<const Series*> columns;
  const auto add = [&](std::string_view kind, std::string_view name, std::string_view quantity,
                       const Series& series) {
    line += "," + heading(kind, name, quantity);
    columns.push_back(&series);
  };
  for (const BodyHistory& body : monitor.bodies()) {
    add("body", body.name, "cd", body.cd);
    add("body", body.name, "cl", body.cl);
    add("body", body.name, "cm", body.cm);
  }
  for (const ProbeHistory& probe : monitor.probes()) {
    add("probe", probe.name, "ux", probe.ux);
    add("probe", probe.name, "uy", probe.uy);
    add("probe", probe.name, "p", probe.pressure);
    if (!probe.poisson_pressure.all().times.empty()) {
      add("probe", probe.name, "p_poisson", probe.poisson_pressure);
    }
  }

  AtomicFile out(file);
  out.write(line + "\n");
  // A body or a probe that came later has empty cells before it did.
  const auto oldest =
      std::ranges::max_element(columns, {}, [](const Series* s) { return s->all().times.size(); });
  for (const double time : columns.empty() ? std::span<const double>() : (*oldest)->all().times) {
    line = fmt::format("{}", time);
    for (const Series* column : columns) {
      const std::span<const double> found = column->between(time, time).values;
      line += found.empty() || std::isnan(found[0]) ? "," : fmt::format(",{}", found[0]);
    }
    out.write(line + "\n");
  }
  out.commit();
}

} // namespace eddyline
