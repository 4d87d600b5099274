#pragma once

#include "app/options.hpp"
#include "app/recorder.hpp"
#include "app/results.hpp"
#include "render/headless_context.hpp"

#include <list>

namespace eddyline {

/// The files that `run` was asked for. One that fails does not stop the others. Rank 0 has this.
class Outputs {
public:
  /// Throws InputError for an unknown ending or a path that cannot be written.
  static void check(const Options& options);
  static bool saves_checkpoint(const Options& options);
  /// Whether they include a video or a series, whose length the end of the run sets.
  static bool records(const Options& options);

  Outputs(const Options& options, const Simulation& simulation);

  /// Writes the video frames and the files that are due, and returns the steps until the next.
  std::int64_t record(const Monitor& monitor);
  /// Writes what shows the final state, and closes the videos.
  void finish(const Monitor& monitor);

  /// After a blow-up and a rewind: a checkpoint that exists is kept, and a new one is written.
  void salvage(const Monitor& monitor);

  /// Each has also been printed.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

private:
  struct Repeated {
    std::filesystem::path file;
    Cadence cadence;
    std::optional<FileSeries> series; ///< Without one, the same file is written again.
  };

  /// False if the work failed.
  template <class Work> bool attempt(Work work);
  void write(const std::filesystem::path& file, const Monitor& monitor);
  void repeat(Repeated& repeated, const Monitor& monitor);

  std::optional<HeadlessContext> context_;
  DisplayPath path_;
  glm::ivec2 size_;
  std::list<Recorder> recorders_;
  std::list<Repeated> repeated_;
  std::vector<std::filesystem::path> final_files_;
  std::vector<std::string> failures_;
};

} // namespace eddyline
