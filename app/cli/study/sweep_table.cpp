#include "app/cli/study/sweep_table.hpp"

#include "sim/formats/export/exports.hpp"

namespace eddyline {
namespace {

/// The figures of a result that go in the table, by heading.
Json columns_of(const Json& result) {
  Json columns = Json::object();
  for (const auto& [list, kind] : {std::pair{"bodies", "body"}, {"probes", "probe"}}) {
    const Json items = result.value(list, Json::object());
    for (const auto& [name, figures] : items.items()) {
      for (const auto& [figure, value] : figures.items()) {
        const std::string heading = fmt::format("{}.{}.{}", kind, name, figure);
        columns[heading] = value.is_object() ? value["mean"] : value;
        if (figure == "cd" || figure == "cl") {
          columns[heading + ".min"] = value["min"];
          columns[heading + ".max"] = value["max"];
        }
      }
    }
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

SweepTable::SweepTable(std::filesystem::path file, std::string key)
    : file_(std::move(file)), key_(std::move(key)) {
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

void SweepTable::write_all() {
  std::string text = csv_text(key_) + ",status,time";
  for (const auto& [heading, unused] : headings_.items()) {
    text += "," + csv_text(heading);
  }
  text += ",error,reference_length\n";
  for (const Json& result : results_) {
    text += row(result);
  }
  write_file(file_, text);
  out_.emplace(file_);
}

std::string SweepTable::row(const Json& result) const {
  const auto own = [&](const char* key) { return cell(result.value(key, Json())); };
  const Json columns = columns_of(result);
  std::string text = fmt::format("{},{},{}", own("value"), own("status"), own("time"));
  for (const auto& [heading, unused] : headings_.items()) {
    text += "," + cell(columns.value(heading, Json()));
  }
  return fmt::format("{},{},{}\n", text, own("error"), own("reference_length"));
}

} // namespace eddyline
