// Controls with a label on the left and a tooltip. Each returns its new value if it was changed.
#pragma once

#include "app/panels/state/theme.hpp"
#include "sim/scene/keys.hpp"

#include <fmt/format.h>

namespace eddyline::widgets {

void tip(const char* help);
/// Starts a row, and leaves the rest of its width to the next item.
void label(std::string_view name);
/// Shows the text literally, even if it contains % or ##.
void text(std::string_view words);
void colored(std::string_view words, ImVec4 color);
inline void faint(std::string_view words) { colored(words, kFaintText); }
void wrapped(std::string_view words, ImVec4 color);
void value(std::string_view name, std::string_view words, const char* help);

bool button(const char* name, const char* help, bool enabled = true);
/// A button that stays lit while it is `on`.
bool toggle(const char* name, bool on, const char* help, ImVec4 color = kAccent, ImVec2 size = {});
std::optional<bool> check(const char* name, bool on, const char* help);
/// A check box that changes its setting directly.
void tick(const char* name, bool& setting, const char* help);
/// A row of a list. The name is shown literally.
bool entry(std::string_view name, bool selected, ImGuiSelectableFlags flags = 0);

enum class Scale : std::uint8_t { linear, logarithmic };
/// Ctrl+click types a value, which may lie outside the slider's range.
std::optional<double> slider(const char* name, double now, double low, double high, Scale scale,
                             const char* format, const char* help);
// These four return a value only when the user has finished typing.
std::optional<std::string> typed(const char* name, std::string now, const char* help);
std::optional<int> whole(const char* name, int now, const char* help);
std::optional<double> number(const char* name, double now, const char* help);
std::optional<Vec2> pair(const char* name, Vec2 now, const char* help);

std::optional<std::size_t> choice(const char* name, std::size_t now,
                                  std::span<const std::string_view> names, const char* help);
template <class Enum> std::optional<Enum> choice(const char* name, Enum now, const char* help) {
  const auto index = choice(name, static_cast<std::size_t>(now), kNames<Enum>, help);
  return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
}

/// Takes the tooltip from `key`, and adds its unit to a `format` that ends with the number.
std::optional<double> slider(const char* name, double now, double low, double high, Scale scale,
                             std::string format, const Key& key);
/// Draws the control that suits the type of `key`, with its unit and help in the tooltip.
std::optional<KeyValue> control(const char* name, const KeyValue& now, const Key& key);

/// Begins a modal window in the middle of the screen, and first opens it if `open` is set.
bool begin_modal(const char* title, bool open);

/// Formats a number with four significant digits, and NaN as a dash.
std::string figure(double number);

inline ImVec2 to_im(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

} // namespace eddyline::widgets
