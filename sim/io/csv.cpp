#include "sim/io/exports.hpp"
#include "sim/measure/fields.hpp"
#include "sim/system/files.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// A name follows a word of ours, so a spreadsheet takes none for a formula or a number.
std::string heading(std::string_view kind, std::string_view name, std::string_view quantity) {
  return csv_text(fmt::format("{}.{}.{}", kind, name, quantity));
}

void write_row(AtomicFile& out, const std::string& name, std::initializer_list<double> values) {
  std::string line = name;
  for (const double value : values) {
    line += std::isnan(value) ? "," : fmt::format(",{}", value);
  }
  out.write(line + "\n");
}

} // namespace

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

void save_lines_csv(const Simulation& simulation, const std::filesystem::path& file) {
  AtomicFile out(file);
  out.write("line,distance,x,y,ux,uy,p\n");
  for (const LineProbe& line : simulation.scene().lines) {
    for (const auto& [distance, at, flow] : sample_line(simulation, line)) {
      write_row(out, csv_text("line." + line.name),
                {distance, at.x, at.y, flow.ux, flow.uy, flow.pressure});
    }
  }
  out.commit();
}

void save_surface_csv(const Simulation& simulation, const std::filesystem::path& file) {
  AtomicFile out(file);
  out.write("body,distance,x,y,p,cp\n");
  for (const Body& body : simulation.scene().bodies) {
    for (const auto& [distance, at, flow] : sample_surface(simulation, body)) {
      write_row(out, csv_text("body." + body.name),
                {distance, at.x, at.y, flow.pressure,
                 pressure_coefficient(simulation.scene(), flow.pressure)});
    }
  }
  out.commit();
}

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
