#pragma once

#include "app/cli/study/cases.hpp"
#include "sim/run/choices/grid_choice.hpp"

namespace eddyline {

/// One or more scene keys, over every combination of their values. The last key changes fastest.
class ParameterSweep {
public:
  /// Makes the scene with these KEY=VALUE overrides.
  using SceneWith = std::function<Scene(const std::vector<std::string>&)>;

  /// Each of `vary` is KEY=a,b,c or KEY=FROM:TO:STEP. Throws InputError if one is malformed, or if
  /// no case makes a scene.
  ParameterSweep(std::span<const std::string> vary, const SceneWith& scene_with);

  /// If the grid is automatic, gives every case the grid of the most demanding case.
  void share_grid(CellBudget budget);

  /// Keeps the result of a case.
  void adopt(std::size_t index, Json result);

  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  /// "fluid.reynolds = 20", with all its keys.
  [[nodiscard]] std::string title_of(const Case& which) const;
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  /// Null for a case that has not finished.
  [[nodiscard]] const Json& result(std::size_t index) const { return results_[index]; }
  /// The results of the finished cases, in the order of the cases.
  [[nodiscard]] std::vector<Json> results() const;

private:
  std::vector<std::string> keys_;
  std::vector<Case> cases_;
  std::vector<Json> results_;
};

} // namespace eddyline
