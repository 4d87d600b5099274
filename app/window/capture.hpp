#pragma once

#include "app/cli/file_series.hpp"
#include "app/panels/state/ui.hpp"
#include "app/results/recorder.hpp"
#include "app/results/result_files.hpp"
#include "app/window/easing.hpp"
#include "app/window/runner.hpp"

#include <future>
#include <list>

namespace eddyline {

/// The window's recordings and screenshots.
class Capture : Immovable {
public:
  /// What the window shows in this frame.
  struct Sight {
    const Controls& controls;
    const Canvas& canvas;
    glm::ivec2 window;
    /// Draws the whole window, panels included, into the bound framebuffer of the window's size.
    std::function<void()> paint;
    std::optional<Vec2> pointer{}; ///< In the world, if it is over the flow.
    bool pressed = false;
    bool panels_move = false; ///< The user or a study is changing what they show.
  };

  Capture(DisplayPath& path, Runner& runner) : path_(&path), runner_(&runner) {}
  ~Capture() { runner_->access()->steps_allowed = nullptr; }

  /// `start` and `screenshot` write to the working folder, under a new name based on the scene's.
  void start(const std::string& scene_name, const Sight& sight);
  std::string screenshot(const std::string& scene_name, const Sight& sight);
  /// The part of the world that they show. During a recording it ignores the canvas's size.
  [[nodiscard]] Box frame(const Scene& scene, const Controls& controls, const Canvas& canvas) const;

  /// Adds the frames that are due. If the encoder has failed, the recording ends and this throws.
  void update(const Sight& sight);
  /// Whether the video's frame is still on its way to where the view is.
  [[nodiscard]] bool is_easing() const { return recorder_ && easing_.is_moving(); }
  /// Returns at once; the frames that are left are saved in the background.
  void stop();
  [[nodiscard]] bool is_saving() const { return !std::ranges::all_of(closing_, &Closing::ready); }
  /// The progress of that saving, as text for the user. Empty if nothing is being saved.
  [[nodiscard]] std::string progress() const;
  /// A message about a recording that was closed since the last call. Throws if saving it failed.
  std::optional<std::string> finished(bool wait);

  [[nodiscard]] std::optional<double> recorded_seconds() const;

private:
  struct Closing {
    std::unique_ptr<Recorder> recorder;
    std::future<void> done;
    [[nodiscard]] bool ready() const;
  };

  const Target& picture_of(const Sight& sight);
  void add_fields();
  void add_frames(const Sight& sight);
  Image take_flow(const Simulation& simulation, const Sight& sight, int frames);

  DisplayPath* path_;
  Runner* runner_;
  std::unique_ptr<Recorder> recorder_;
  /// A recording that saves fields instead of pictures.
  struct Fields {
    std::string scene_name;
    std::string_view pattern;
    FileSeries series;
    double next_time;
    int frame_rate;
  };
  std::optional<Fields> fields_;
  std::optional<std::string> news_;
  std::list<Closing> closing_;
  std::optional<Target> picture_;
  double last_time_ = 0;
  Canvas canvas_; ///< As it was when the recording began.
  Easing easing_;
  Image last_flow_; ///< The flow in the last frame, while it is paused.
  Clock::time_point last_look_;
  double frames_owed_ = 0;
  std::int64_t most_frames_ = 0;
};

} // namespace eddyline
