#pragma once

#include "sim/scene/scene.hpp"
#include "sim/system/destinations.hpp"
#include "sim/system/files.hpp"

namespace eddyline {

/// The numbered files of one run, which may come in several parts. A series of `.vti` files also
/// has a `.pvd` that lists them.
class FileSeries {
public:
  /// Where a resumed part starts: the checkpoint's time and scene.
  struct Resumed {
    double time;
    Scene scene;
  };

  static void claim(Destinations& destinations, const NumberedFiles& files);

  /// Existing files stay if the same run wrote them before it was resumed. Any other files are set
  /// aside.
  explicit FileSeries(NumberedFiles files, const Destinations& destinations = Destinations(),
                      const std::optional<Resumed>& resumed = {});
  /// The folder that the other files were moved to, or an empty path.
  [[nodiscard]] const std::filesystem::path& set_aside() const { return set_aside_; }
  /// From now on, records each file's time and scene in a hidden index, so that a resumed run can
  /// recognise its own files.
  void keep_index(const Scene& scene);

  [[nodiscard]] const NumberedFiles& files() const { return files_; }
  /// The last file's number plus one.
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
  std::vector<Entry> earlier_; ///< The entries of the run's earlier parts.
  std::optional<Entry> last_;
  std::uint64_t scene_ = 0;
  std::optional<GrowingFile> pvd_, index_;
};

} // namespace eddyline
