// Text, buttons and folds, each with a tooltip.
#pragma once

#include "app/panels/state/theme.hpp"
#include "sim/core/vec2.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

namespace eddyline::widgets {

/// What the widgets of one frame tell the window. ImGui's `UserData` points to it.
struct Feedback {
  std::string problem; ///< With something that was typed.
  /// If this is set, it gets the middle of each control that is drawn, by its name.
  std::optional<std::map<std::string, Vec2>> places;
};
inline Feedback& feedback() { return *static_cast<Feedback*>(ImGui::GetIO().UserData); }

/// Gives the last item its name among the `places`, and its tooltip.
void describe(std::string_view name, std::string_view help = {});
/// While it exists, controls are grey if there is a reason, and their help says it.
class Refusal {
public:
  Refusal(const std::string& reason, std::string& help) {
    ImGui::BeginDisabled(!reason.empty());
    help = reason.empty() ? help : "Not available: " + reason;
  }
  Refusal(const Refusal&) = delete;
  Refusal& operator=(const Refusal&) = delete;
  ~Refusal() { ImGui::EndDisabled(); }
};

/// Starts a row, and leaves the rest of its width to the next item.
void label(std::string_view name);
/// Shows the text literally, even if it contains % or ##.
void text(std::string_view words);
void colored(std::string_view words, ImVec4 color);
inline void faint(std::string_view words) { colored(words, kFaintText); }
void wrapped(std::string_view words, ImVec4 color);
/// Stays on one line, and has the whole text as its tooltip if it is cut short.
void one_line(std::string_view words, ImVec4 color, float width);
void value(std::string_view name, std::string_view words, const char* help);
void heading(const char* words);

bool button(const char* name, const char* help, bool enabled = true);
/// A button that stays lit while it is `on`. With no `help`, the caller describes it.
bool toggle(const char* name, bool on, const char* help, ImVec4 color = kAccent, ImVec2 size = {});
/// Puts the next button on this line if it fits.
void beside(const char* next_name, float gap = -1);
/// A row of a list. The name is shown literally.
bool entry(std::string_view name, bool selected, ImGuiSelectableFlags flags = 0);
/// A part of a panel that is closed until it is asked for.
bool fold(const char* name);

/// Begins a modal window in the middle of the screen, and first opens it if `open` is set.
bool begin_modal(const char* title, bool open,
                 ImGuiWindowFlags flags = ImGuiWindowFlags_AlwaysAutoResize);
/// Begins a menu below the last item, and first opens it if `open` is set.
bool begin_menu_below(const char* name, bool open);
/// Closes the innermost menu or list at Escape. Call it once a frame.
void close_menu_on_escape();
/// Whether a panel, or anything else that takes the mouse, lies at this place in the window.
bool is_covered(Vec2 at);

inline ImVec2 to_im(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
inline Vec2 from_im(ImVec2 v) { return {v.x, v.y}; }
inline Vec2 size_of(std::string_view words) {
  return from_im(ImGui::CalcTextSize(words.data(), words.data() + words.size()));
}

} // namespace eddyline::widgets
