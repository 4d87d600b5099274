#pragma once

#include "app/results/json.hpp"
#include "sim/system/files.hpp"

#include <functional>

namespace eddyline {

/// A sweep's CSV file. It is written again only when a row brings a new column.
class SweepTable {
public:
  /// Starts the file, with no rows. `keys` are what is varied.
  SweepTable(std::filesystem::path file, std::vector<std::string> keys);

  void add(const Json& result);

private:
  /// The cells of the figures' columns, with `middle` between the leading ones and the rest.
  [[nodiscard]] std::string
  cells(const std::string& middle,
        const std::function<std::string(const std::string&)>& cell_of) const;
  [[nodiscard]] std::string row(const Json& result) const;
  void write_all();

  std::filesystem::path file_;
  std::vector<std::string> keys_;
  Json headings_ = Json::object(); ///< Its keys are the headings of the figures' columns.
  std::vector<Json> results_;
  std::optional<GrowingFile> out_;
};

} // namespace eddyline
