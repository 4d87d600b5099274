#pragma once

#include "sim/scene/scene.hpp"
#include "sim/system/destinations.hpp"
#include "sim/system/files.hpp"

namespace eddyline {

/// The numbered files of one run, which may come in several parts. A series of `.vti` files also
/// has a `.pvd` that lists them.
class FileSeries {
public:
  /// Where a part starts from: the time of a checkpoint, and the scene that it holds.
  struct Resumed {
    double time;
    Scene scene;
  };

  static void claim(Destinations& destinations, const NumberedFiles& files);

  /// The files that are there stay if they are the run's own, from before it was resumed. Any
  /// others are set aside.
  explicit FileSeries(NumberedFiles files, const Destinations& destinations = Destinations(),
                      const std::optional<Resumed>& resumed = {});
  /// The folder that took those, or an empty path.
  [[nodiscard]] const std::filesystem::path& set_aside() const { return set_aside_; }
  /// From now on, notes each file's time and scene in a hidden index, by which a later part knows
  /// it.
  void keep_index(const Scene& scene);

  [[nodiscard]] const NumberedFiles& files() const { return files_; }
  /// One more than the last file's.
  [[nodiscard]] std::int64_t next_number() const { return last_ ? last_->number + 1 : 0; }
  [[nodiscard]] std::optional<double> last_time() const {
    return last_ ? std::optional(last_->time) : std::nullopt;
  }
  /// Call it for each new file.
  void list(std::int64_t number, double time);

private:
  struct Entry {
    std::int64_t number = 0;
    double time = 0;
    std::uint64_t scene = 0; ///< A hash.
  };

  [[nodiscard]] std::vector<Entry> entries_before(const Resumed& resumed) const;
  [[nodiscard]] std::string pvd_line(const Entry& entry) const;
  static std::string index_line(const Entry& entry);

  NumberedFiles files_;
  std::filesystem::path set_aside_;
  std::vector<Entry> earlier_; ///< Of the earlier parts.
  std::optional<Entry> last_;
  std::uint64_t scene_ = 0;
  std::optional<GrowingFile> pvd_, index_;
};

} // namespace eddyline
