#pragma once

#include "app/window/ui.hpp"

namespace eddyline {

/// Picks a scene file to open or to save as.
class FileDialog {
public:
  void ask_to_open(const std::filesystem::path& near) { ask(near.parent_path() / "", false); }
  void ask_to_save(const std::filesystem::path& suggestion) { ask(suggestion, true); }
  [[nodiscard]] bool is_open() const { return open_; }

  /// Sets `ui.to_open` or `ui.to_save` once the user has chosen.
  void draw(Ui& ui);

private:
  void ask(const std::filesystem::path& path, bool saving);
  void enter(const std::filesystem::path& folder);
  void choose(Ui& ui);

  bool open_ = false, saving_ = false;
  std::filesystem::path folder_, to_replace_;
  std::vector<std::string> entries_; ///< Folders end in a slash.
  std::string name_;
};

} // namespace eddyline
