#pragma once

#include "sim/formats/scene/scene_file.hpp"
#include "sim/system/clock.hpp"
#include "sim/system/files.hpp"

#include <future>

namespace eddyline {

/// Keeps a copy of unsaved work in the user's state folder, which only the user can read. Each
/// window locks its own copy, so an unlocked copy was left by a crash. If the folder cannot be
/// written, this class does nothing.
class Recovery : Immovable {
public:
  Recovery();
  ~Recovery();

  /// Call it every frame. It writes in the background, twice a second at most.
  void keep(const NamedScene& document, bool unsaved);
  /// Call when the user has chosen to discard the work.
  void forget() { keep_anyway_ = false; }

  /// The latest drawing that a crash left behind.
  [[nodiscard]] const std::optional<NamedScene>& offer() const { return offer_; }
  /// Removes the offered drawing from the disk, and looks for another.
  void close_offer();

private:
  void find_offer();

  std::filesystem::path folder_, file_, offered_file_;
  File lock_;
  std::optional<Scene> kept_;
  bool keep_anyway_ = true;
  Clock::time_point written_;
  std::future<void> writing_;
  std::optional<NamedScene> offer_;
};

} // namespace eddyline
