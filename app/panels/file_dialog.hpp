#pragma once

#include "app/panels/state/ui.hpp"

namespace eddyline {

/// Picks a file to open or to save as.
class FileDialog {
public:
  /// The dialog lists only the files with these endings.
  void ask_to_open(std::string title, const std::filesystem::path& near,
                   std::vector<std::string> endings);
  /// The ending is added to a name that lacks it.
  void ask_to_save(std::string title, const std::filesystem::path& stem, std::string ending);
  [[nodiscard]] bool is_open() const { return open_; }

  /// Sets `ui.to_open` or `ui.to_save` once the user has chosen.
  void draw(Ui& ui);

private:
  void ask(std::string title, const std::filesystem::path& path, bool saving);
  void enter(const std::filesystem::path& folder);
  [[nodiscard]] bool wanted(const std::string& name) const;
  void choose(Ui& ui);

  bool open_ = false, saving_ = false;
  std::filesystem::path folder_, to_replace_;
  std::vector<std::string> entries_; ///< Folders end in a slash.
  std::vector<std::string> endings_;
  std::string title_, name_;
};

} // namespace eddyline
