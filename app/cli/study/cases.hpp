// Runs of one scene with something changed, each until its averages settle.
#pragma once

#include "app/cli/options.hpp"
#include "app/results/json.hpp"

namespace eddyline {

inline constexpr std::size_t kMostCases = 1000;

struct Case {
  std::vector<std::string> values; ///< One for each varied key, as the user would type it.
  std::optional<Scene> scene;      ///< None if the value gives an invalid scene.
  std::string problem{};
};

struct CaseRunner {
  std::shared_ptr<Device> device;
  Scheme scheme = Scheme::tiled;
  std::optional<std::int64_t> most_steps{};
  /// Called with a case's progress towards its time limit. Returning false stops the work.
  std::function<bool(std::size_t index, double share, const Monitor& monitor)> going{};
  /// Called with a case's warnings, before and after it runs.
  std::function<void(const std::vector<Warning>&)> warn = [](const std::vector<Warning>&) {};

  /// The files that each case saves. See `file_of_case`.
  std::vector<std::string> own_files{};

  bool side_by_side = false; ///< Small cases may run at once. No two callbacks do.

  /// Runs the cases with these numbers, and calls `done` with each result as it comes. Returns
  /// false if it was stopped.
  bool run_some(const std::vector<Case>& cases, std::span<const std::size_t> numbers,
                const std::function<void(std::size_t, const Json&)>& done) const;
  /// An object with `value`, `status`, `cells` and the measurements, and `error` if it failed.
  /// None if it was stopped.
  [[nodiscard]] std::optional<Json> run(const std::vector<Case>& cases, std::size_t index) const;
  /// The results of all cases, or of those before a stop. `done` is called with each result.
  [[nodiscard]] std::vector<Json> run_each(const std::vector<Case>& cases,
                                           const std::function<void(const Json&)>& done) const;
};

/// `flow.vti` gives `flow-00000.vti` for the first case.
std::filesystem::path file_of_case(const std::string& file, std::size_t index);

/// A value as the user typed it: a number or a list if it is one, and otherwise a text.
Json typed_value(const std::string& text);

/// Whether a result has figures.
inline bool succeeded(const Json& result) { return !result.contains("error"); }

} // namespace eddyline
