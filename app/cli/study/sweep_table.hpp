#pragma once

#include "app/cli/json.hpp"
#include "sim/system/files.hpp"

#include <optional>
#include <vector>

namespace eddyline {

/// A sweep's CSV file. It is written again only when a row brings a new column.
class SweepTable {
public:
  /// Starts the file, with no rows. `key` is what is varied.
  SweepTable(std::filesystem::path file, std::string key);

  void add(const Json& result);

private:
  void write_all();
  [[nodiscard]] std::string row(const Json& result) const;

  std::filesystem::path file_;
  std::string key_;
  Json headings_ = Json::object(); ///< Its keys are the headings of the figures' columns.
  std::vector<Json> results_;
  std::optional<GrowingFile> out_;
};

} // namespace eddyline
