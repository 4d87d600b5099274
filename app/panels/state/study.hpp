#pragma once

#include "app/panels/state/numerics_plots.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/monitor.hpp"
#include "sim/system/clock.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace eddyline {

struct Case;

struct SchemeTimings {
  struct Row {
    Scheme scheme;
    double mlups;
    std::string hash; ///< Of the flow, after the same steps from the same start.
  };
  double roofline = 0;
  std::vector<Row> rows;

  [[nodiscard]] bool agree() const {
    return std::ranges::count(rows, rows.front().hash, &Row::hash) == std::ssize(rows);
  }
};

/// What the user has chosen for a sweep.
struct SweepChoices {
  struct Varied {
    std::string path, values; ///< Each is empty until the user sets it.
  };
  std::vector<Varied> varied{1};
  std::string plot; ///< A figure, or empty for the usual plots.
  bool saves_cases = false;
  std::vector<std::string> vary; ///< KEY=VALUES for each key, as they are shown.
};

struct StudyState {
  bool running = false;
  bool has_cases = false; ///< It runs other scenes, which the canvas shows.
  double share = 0;
  std::string doing;
  std::string lengths;     ///< The reference length of a sweep's cases, or its range.
  std::vector<Plot> plots; ///< Of a sweep, so far.
  std::vector<std::array<std::string, 6>> table; ///< Of a grid study; see grid_table.
  std::vector<MethodRun> race;
  SchemeTimings timings;
};

/// A sweep, a grid study, a race of the solvers or a timing of the schemes. Each works on a copy of
/// the window's scene or flow, on a thread of its own.
class Study {
public:
  explicit Study(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  // The `start_` functions throw InputError if the study is invalid.
  /// It keeps NAME-sweep.csv and NAME-sweep.png up to date in the working folder.
  void start_sweep(const NamedScene& document, const SweepChoices& choices);
  void start_grid_study(Scene scene);
  /// Each method solves for the present pressure from zero, for up to `seconds`.
  void start_race(const Simulation& simulation, double seconds);
  void start_timing(const Simulation& simulation);
  /// Stops the running study. If none is running, clears the results.
  void stop();
  /// Stops the running study, and clears the results.
  void clear();

  /// A running case stops now and then, to be looked at. If one is waiting, this calls `work`.
  void look(const std::function<void(const Monitor&)>& work);

  [[nodiscard]] StudyState state();
  /// A message that the user has not seen yet.
  std::optional<std::string> news();

private:
  template <class Work> void start(std::vector<std::string> titles, Work work);
  /// `work` returns the news.
  void launch(bool has_cases, std::function<std::string(const std::stop_token&)> work);
  template <class Change> void publish(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change();
  }
  void offer(const Monitor& monitor, const std::stop_token& stop);

  std::shared_ptr<Device> device_;
  std::mutex mutex_;
  StudyState state_;
  std::optional<std::string> news_;
  const Monitor* offered_ = nullptr;
  std::condition_variable_any looked_;
  Clock::time_point next_offer_;
  std::jthread thread_;
};

} // namespace eddyline
