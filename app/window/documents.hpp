#pragma once

#include "app/panels/file_dialog.hpp"
#include "app/window/recovery.hpp"
#include "app/window/runner.hpp"

namespace eddyline {

/// The window's file operations: opening, importing, saving and exporting. It asks the user before
/// it discards unsaved work, and before it replaces a scene file that has changed on disk.
class Documents {
public:
  struct Host {
    Session& session;
    Runner& runner;
    Controls& controls;
    std::function<void(const std::string&)> tell;
    /// Replaces the scene, and starts the flow again.
    std::function<void(NamedScene)> open;
    std::function<void()> quit;
  };

  explicit Documents(Host host) : host_(std::move(host)) {}

  /// Draws the open dialog, if any, and keeps the recovery copy up to date.
  void draw(Ui& ui, const Canvas& canvas);
  [[nodiscard]] bool has_keyboard() const {
    return dialog_.is_open() || question_ != Question::none;
  }

  // All of these throw if the work fails, with nothing lost.
  void execute(Command command);
  void open_file(const std::filesystem::path& file);
  void open_built_in(const std::string& name);
  void ask_to_export(std::string_view ending);
  /// Saves under the name that the user has just given in the dialog.
  void save(const std::filesystem::path& file);
  void resume(const std::filesystem::path& checkpoint, std::span<const std::string> overrides = {});

private:
  enum class Question : std::uint8_t { none, unsaved, changed_on_disk };

  /// Runs `work` now or, with unsaved changes, after the user has chosen to save or discard them.
  void leaving(std::function<void()> work);
  void go_on();
  void draw_question(Ui& ui);
  void draw_offer(Ui& ui, const Canvas& canvas);

  Host host_;
  FileDialog dialog_;
  Question question_ = Question::none;
  bool opening_ = false, exporting_ = false, asked_to_quit_ = false;
  std::function<void()> pending_;
  Recovery recovery_;
};

/// The line of text that says what to watch in a built-in scene. Empty for other scenes.
std::string introduction(const NamedScene& document);

} // namespace eddyline
