#pragma once

#include "app/panels/panels.hpp"
#include "app/window/timeline.hpp"

namespace eddyline {

/// The scene that is open, its flow, and what the user asks of the two. It draws nothing.
class Workbench : Immovable {
public:
  Workbench(const NamedScene& document, const std::shared_ptr<Device>& on, Controls preferred);

  void tell(std::string text, bool failure = false);
  /// Whatever goes wrong, the flow and the drawing are kept, and the user is told why.
  template <class Work> void guarded(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      tell(error.what(), true);
    }
  }

  /// Replaces the scene, and starts the flow again.
  void open(NamedScene document);
  /// Returns false for a command that is about files or pictures.
  bool execute(const Request& request);
  void end_gesture();
  /// Passes the controls to the flow, and takes its news. Call it once a frame.
  void steer(Runner::State& state);

  std::shared_ptr<Device> device;
  Controls controls;
  Runner runner;
  Session session;
  Timeline timeline{runner, session};
  Study study{device};
  Readout readout;
  Notice notice;
  bool edited = false; ///< Each edit sets it.

private:
  void accept(const Scene& scene);
  void reset(bool to_last_good_state = false);

  glm::ivec2 picture_size_ = controls.recording.size; ///< What the smoke's detail was chosen for.
};

} // namespace eddyline
