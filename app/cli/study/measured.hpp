#pragma once

#include "app/results/json.hpp"

namespace eddyline {

/// One thing of a result that has figures.
struct Measured {
  std::string kind, name; ///< The second fluid has no name.
  bool operator==(const Measured&) const = default;

  /// In a result.
  [[nodiscard]] Json::json_pointer place() const;
  /// In a table: `body.wing.cd`.
  [[nodiscard]] std::string heading(std::string_view figure) const;
};
/// The mean of one of a thing's figures, or NaN. The "amplitude" is half the range of its travel,
/// along the axis where that is larger. The "swing" is half the range of its angle.
double mean_among(const Json& figures, const std::string& figure);

/// In the order of a table's columns.
std::vector<Measured> measured_in(const Json& result);

} // namespace eddyline
