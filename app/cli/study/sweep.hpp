#pragma once

#include "app/figures/plot.hpp"
#include "app/cli/study/cases.hpp"

namespace eddyline {

/// One scene key over a list of values.
class ParameterSweep {
public:
  /// Makes the scene with these KEY=VALUE on top.
  using SceneWith = std::function<Scene(const std::vector<std::string>&)>;

  /// `vary` is KEY=a,b,c or KEY=FROM:TO:STEP. Throws InputError if that is malformed, or if no
  /// value makes a scene.
  ParameterSweep(const std::string& vary, const SceneWith& scene_with);

  /// Where the program chooses the grid, gives every case that of the most demanding one.
  void share_grid(CellBudget budget);

  /// Runs one case, and keeps its result. False if it was stopped.
  bool run(const CaseRunner& runner, std::size_t index);
  /// Takes the result of an earlier run of a case.
  void adopt(std::size_t index, Json result);

  [[nodiscard]] std::vector<Plot> plots() const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  /// Null for a case that is not over.
  [[nodiscard]] const Json& result(std::size_t index) const { return results_[index]; }
  /// Of the cases that are over, in their order.
  [[nodiscard]] std::vector<Json> results() const;

private:
  std::string key_;
  std::vector<Case> cases_;
  std::vector<Json> results_;
};

} // namespace eddyline
