#pragma once

#include "app/drawing/plot.hpp"
#include "app/study/cases.hpp"

#include <filesystem>

namespace eddyline {

/// One scene key over a list of values.
class ParameterSweep {
public:
  /// `vary` is KEY=a,b,c or KEY=FROM:TO:STEP. `scene_with` applies one KEY=VALUE.
  /// Throws InputError if that is malformed, or if no value makes a scene.
  ParameterSweep(const std::string& vary,
                 const std::function<Scene(const std::string&)>& scene_with);

  /// Runs the cases that `journal` does not hold yet, keeps it up to date, and removes it at the
  /// end. `done` hears of each new result. False if it was stopped.
  bool run(const CaseRunner& runner, const std::filesystem::path& journal,
           const std::function<void(const Json&)>& done);

  /// As a table if the ending is .csv, and otherwise as a PNG of the plots.
  void save(const std::filesystem::path& file) const;
  [[nodiscard]] std::vector<Plot> plots() const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  /// Of the cases that are over, in their order.
  [[nodiscard]] std::vector<Json> results() const;

private:
  std::string key_;
  std::vector<Case> cases_;
  std::vector<Json> results_; ///< Null for a case that is not over.
};

/// The journal that goes with a table.
std::filesystem::path journal_of(const std::filesystem::path& table);

} // namespace eddyline
