#include "app/panels/widgets.hpp"

#include "sim/system/number_lines.hpp"

#include <imgui_stdlib.h>

namespace eddyline::widgets {
namespace {

/// Labels the row, and returns a hidden ImGui name, so that the label is drawn only once.
std::string labelled(const char* name) {
  if (name[0] == '#') {
    return name;
  }
  label(name);
  return std::string("##") + name;
}

} // namespace

void tip(const char* help) {
  if (ImGui::BeginItemTooltip()) {
    ImGui::PushTextWrapPos(em(22));
    ImGui::TextUnformatted(help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
}

void label(std::string_view name) {
  ImGui::AlignTextToFramePadding();
  faint(name);
  ImGui::SameLine(em(7.2F));
  ImGui::SetNextItemWidth(-1);
}

void text(std::string_view words) {
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
}

void colored(std::string_view words, ImVec4 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  text(words);
  ImGui::PopStyleColor();
}

void wrapped(std::string_view words, ImVec4 color) {
  ImGui::PushTextWrapPos();
  colored(words, color);
  ImGui::PopTextWrapPos();
}

void value(std::string_view name, std::string_view words, const char* help) {
  faint(name);
  ImGui::SameLine(em(7.2F));
  text(words);
  tip(help);
}

bool button(const char* name, const char* help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(name);
  ImGui::EndDisabled();
  tip(help);
  return pressed;
}

bool toggle(const char* name, bool on, const char* help, ImVec4 color, ImVec2 size) {
  color.w = 0.45F;
  ImGui::PushStyleColor(ImGuiCol_Button, on ? color : ImGui::GetStyleColorVec4(ImGuiCol_Button));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        on ? color : ImGui::GetStyleColorVec4(ImGuiCol_ButtonHovered));
  const bool pressed = ImGui::Button(name, size);
  ImGui::PopStyleColor(2);
  tip(help);
  return pressed;
}

std::optional<bool> check(const char* name, bool on, const char* help) {
  const bool changed = ImGui::Checkbox(name, &on);
  tip(help);
  return changed ? std::optional(on) : std::nullopt;
}

void tick(const char* name, bool& setting, const char* help) {
  setting = check(name, setting, help).value_or(setting);
}

bool entry(std::string_view name, bool selected, ImGuiSelectableFlags flags) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(static_cast<int>(std::hash<std::string_view>{}(name)));
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
  const bool clicked = ImGui::Selectable("##entry", selected, flags);
  ImGui::PopStyleColor();
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), name.data(),
                                      name.data() + name.size());
  return clicked;
}

std::optional<double> slider(const char* name, double now, double low, double high, Scale scale,
                             const char* format, const char* help) {
  const std::string id = labelled(name);
  // A typed value is applied when the typing ends. Otherwise 200 would first set 2 and then 20.
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID typing = ImGui::GetID((id + "typing").c_str());
  const ImGuiID draft = ImGui::GetID((id + "draft").c_str());
  // ImGui's logarithmic scale cannot go below the precision of the format. So this slider is
  // linear in the logarithm, and shows the true value as preformatted text.
  const bool logarithmic = scale == Scale::logarithmic;
  const bool was_typing =
      storage.GetBool(typing) || (ImGui::GetIO().KeyCtrl && !ImGui::IsAnyItemActive());
  double shown = logarithmic && !was_typing ? std::log(now) : now;
  const double from = logarithmic && !was_typing ? std::log(low) : low;
  const double to = logarithmic && !was_typing ? std::log(high) : high;
  const std::string words = was_typing ? "%.6g" : fmt::format(fmt::runtime(format), now);
  const bool changed = ImGui::SliderScalar(id.c_str(), ImGuiDataType_Double, &shown, &from, &to,
                                           words.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  const bool typed = storage.GetBool(typing);
  const bool active = ImGui::IsItemActive();
  const bool ended = ImGui::IsItemDeactivatedAfterEdit();
  storage.SetBool(typing, active && was_typing);
  tip(help);
  if (was_typing) {
    if (changed) {
      storage.SetFloat(draft, static_cast<float>(shown));
    }
    return typed && ended ? std::optional(std::stod(fmt::format("{}", storage.GetFloat(draft))))
                          : std::nullopt;
  }
  // Three significant digits are enough for a mouse drag, and are easy to read in a saved scene.
  return changed ? std::optional(
                       std::stod(fmt::format("{:.3g}", logarithmic ? std::exp(shown) : shown)))
                 : std::nullopt;
}

std::optional<std::string> typed(const char* name, std::string now, const char* help) {
  const std::string id = labelled(name);
  // ImGui keeps its own copy of the text during typing, and writes it to `now` again at the end.
  ImGui::InputText(id.c_str(), &now, ImGuiInputTextFlags_AutoSelectAll);
  const bool ended = ImGui::IsItemDeactivatedAfterEdit();
  tip(help);
  return ended ? std::optional(std::move(now)) : std::nullopt;
}

std::optional<double> number(const char* name, double now, const char* help) {
  const auto text = typed(name, fmt::format("{:.7g}", now), help);
  return text ? parse_number(*text) : std::nullopt;
}

std::optional<int> whole(const char* name, int now, const char* help) {
  const auto text = typed(name, std::to_string(now), help);
  const auto value = text ? parse_number(*text) : std::nullopt;
  return value ? std::optional(static_cast<int>(std::clamp(*value, -2e9, 2e9))) : std::nullopt;
}

std::optional<Vec2> pair(const char* name, Vec2 now, const char* help) {
  label(name);
  ImGui::PushID(name);
  ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
  const auto x = number("##x", now.x, help);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  const auto y = number("##y", now.y, help);
  ImGui::PopID();
  return x || y ? std::optional(Vec2{x.value_or(now.x), y.value_or(now.y)}) : std::nullopt;
}

std::optional<std::size_t> choice(const char* name, std::size_t now,
                                  std::span<const std::string_view> names, const char* help) {
  std::optional<std::size_t> chosen;
  if (ImGui::BeginCombo(labelled(name).c_str(), std::string(names[now]).c_str(),
                        ImGuiComboFlags_HeightLarge)) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (entry(names[i], i == now) && i != now) {
        chosen = i;
      }
    }
    ImGui::EndCombo();
  }
  tip(help);
  return chosen;
}

std::optional<double> slider(const char* name, double now, double low, double high, Scale scale,
                             std::string format, const Key& key) {
  if (format.ends_with('}') && !key.unit.empty()) {
    format += fmt::format("{}{}", key.unit == "°" ? "" : " ", key.unit);
  }
  return slider(name, now, low, high, scale, format.c_str(), key.help);
}

std::optional<KeyValue> control(const char* name, const KeyValue& now, const Key& key) {
  const std::string help = key.unit.empty() ? key.help : fmt::format("{} ({})", key.help, key.unit);
  switch (key.member.type) {
  case KeyType::number:
    return key.unit == "°"
               ? slider(name, std::get<double>(now), -180, 180, Scale::linear, "{:.1f}", key)
               : number(name, std::get<double>(now), help.c_str());
  case KeyType::whole:
    return whole(name, std::get<int>(now), help.c_str());
  case KeyType::flag:
    return check(name, std::get<bool>(now), help.c_str());
  case KeyType::text:
    return typed(name, std::get<std::string>(now), help.c_str());
  case KeyType::pair:
    return pair(name, std::get<Vec2>(now), help.c_str());
  case KeyType::choice:
    return choice(name, std::get<std::size_t>(now), key.member.choices, help.c_str());
  default:
    throw std::logic_error(fmt::format("the inspector has no control for {}", key.path));
  }
}

bool begin_modal(const char* title, bool open) {
  if (open && !ImGui::IsPopupOpen(title)) {
    ImGui::OpenPopup(title);
  }
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  return ImGui::BeginPopupModal(title, nullptr,
                                ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

std::string figure(double number) {
  return std::isnan(number) ? "–" : fmt::format("{:.4g}", number);
}

} // namespace eddyline::widgets
