#include "app/cli/study/sweep_table.hpp"

#include "app/cli/study/measured.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/run/figures.hpp"

namespace eddyline {
namespace {

/// The figures of a result that go in the table, by heading.
Json columns_of(const Json& result) {
  Json columns = Json::object();
  for (const Measured& thing : measured_in(result)) {
    const Json& figures = result[thing.place()];
    for (const auto& [figure, value] : figures.items()) {
      const std::string heading = thing.heading(figure);
      columns[heading] = value.is_object() ? value["mean"] : value;
      if (value.is_object() &&
          std::ranges::count(words("cd", "cl", "flow_rate", "pressure_drop"), figure) > 0) {
        columns[heading + ".min"] = value["min"];
        columns[heading + ".max"] = value["max"];
      } else if (figure == "x" || figure == "y" || figure == "angle") {
        columns[heading + ".amplitude"] =
            value["max"].is_number()
                ? Json((value["max"].get<double>() - value["min"].get<double>()) / 2)
                : Json();
      }
    }
  }
  if (result.contains("reference_speed")) {
    columns["reference_speed"] = result["reference_speed"];
  }
  return columns;
}

std::string cell(const Json& value) {
  if (value.is_number()) {
    return std::isfinite(value.get<double>()) ? fmt::format("{}", value.get<double>()) : "";
  }
  return value.is_null() ? ""
                         : csv_text(value.is_string() ? value.get<std::string>() : value.dump());
}

} // namespace

SweepTable::SweepTable(std::filesystem::path file, std::vector<std::string> keys)
    : file_(std::move(file)), keys_(std::move(keys)) {
  write_all();
}

void SweepTable::add(const Json& result) {
  const std::size_t columns = headings_.size();
  headings_.update(columns_of(result));
  results_.push_back(result);
  if (headings_.size() == columns) {
    out_->add(row(result));
  } else {
    write_all();
  }
}

std::string SweepTable::cells(const std::string& middle,
                              const std::function<std::string(const std::string&)>& cell_of) const {
  std::string first;
  std::string last;
  for (const auto& [heading, unused] : headings_.items()) {
    (is_leading_column(heading) ? first : last) += "," + cell_of(heading);
  }
  return fmt::format("{},{}{}\n", first, middle, last);
}

std::string SweepTable::row(const Json& result) const {
  const auto own = [&](const char* key) { return cell(result.value(key, Json())); };
  const Json columns = columns_of(result);
  std::string values;
  for (const std::string& key : keys_) {
    values += cell(result["values"][key]) + ",";
  }
  return fmt::format(
      "{}{},{}{}", values, own("status"), own("time"),
      cells(own("error") + "," + own("reference_length"),
            [&](const std::string& heading) { return cell(columns.value(heading, Json())); }));
}

void SweepTable::write_all() {
  std::string text;
  for (const std::string& key : keys_) {
    text += csv_text(key) + ",";
  }
  text += "status,time" + cells("error,reference_length", csv_text);
  for (const Json& result : results_) {
    text += row(result);
  }
  write_file(file_, text);
  out_.emplace(file_);
}

} // namespace eddyline
