#pragma once

#include "app/cli/file_series.hpp"
#include "app/cli/options.hpp"
#include "app/results/recorder.hpp"
#include "app/results/result_files.hpp"
#include "render/headless_context.hpp"
#include "sim/formats/export/exports.hpp"

#include <list>
#include <set>

namespace eddyline {

/// The files that `run` must write, kept on rank 0. A failed file does not stop the others.
class Outputs {
public:
  /// Throws InputError for an unknown ending, or a path that must not or cannot be written.
  static void check(const Options& options, const Scene& scene);
  static bool saves_checkpoint(const Options& options);
  static bool saves_history(const Options& options);
  /// Whether the outputs include a video or a series, whose length depends on when the run ends.
  static bool records(const Options& options);

  /// In pixels. Zero if the run makes no picture.
  static Vec2 picture_size(const Options& options, const Scene& scene);

  Outputs(const Options& options, const Simulation& simulation);

  /// Writes the video frames and files that are due. Returns the steps until the next one is due.
  std::int64_t record(const Monitor& monitor);
  /// Closes the videos, and writes what shows the final state unless the flow has blown up.
  void finish(const Monitor& monitor);

  /// Call after a blow-up and a rewind. Keeps existing files, and writes good data to new ones.
  void salvage(const Monitor& monitor);

  /// The failure messages, which have also been printed.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

private:
  /// A file that is saved at intervals. Without a series or a history, it is overwritten.
  struct Repeated {
    std::filesystem::path file;
    Cadence cadence;
    std::optional<FileSeries> series{};
    std::optional<GrowingHistoryCsv> history{};
  };
  struct Video {
    std::optional<FileSeries> frames;
    std::optional<Recorder> recorder;
  };

  void start_video(const Options& options, const Simulation& simulation,
                   const std::filesystem::path& file, VideoFormat format);
  void start_repeating(const Options& options, const Simulation& simulation,
                       const std::filesystem::path& file);
  FileSeries open_series(const Options& options, const Simulation& simulation,
                         const NumberedFiles& files);
  /// False if the work on the file failed.
  template <class Work> bool attempt(const std::filesystem::path& file, Work work);
  void write(const std::filesystem::path& file, const Monitor& monitor);
  void repeat(Repeated& repeated, const Monitor& monitor);

  Destinations destinations_;
  /// Guards for the files that are written in place. They must outlive the videos.
  std::map<std::filesystem::path, Replacement> replacements_;
  std::optional<HeadlessContext> context_;
  DisplayPath path_;
  glm::ivec2 size_;
  std::list<Video> videos_;
  std::list<Repeated> repeated_;
  std::vector<std::filesystem::path> final_files_;
  std::set<std::filesystem::path> failed_files_;
  std::vector<std::string> failures_;
};

} // namespace eddyline
