#include "app/panels/key_editor.hpp"

#include "app/panels/signal_input.hpp"
#include "sim/scene/combinations.hpp"

namespace eddyline {
namespace {

using namespace widgets;

template <class T> T value_or(const KeyValue& value, const T& otherwise) {
  const T* held = std::get_if<T>(&value);
  return held != nullptr ? *held : otherwise;
}

double number_in(const KeyValue& value) {
  const int* whole = std::get_if<int>(&value);
  return whole != nullptr ? *whole : value_or(value, kNoValue);
}

std::optional<KeyValue> ask_number(const About& about, const Key& key, const KeyValue& now,
                                   const KeyEditor::Hints& hints) {
  const std::optional<Span> span =
      !hints.span && key.unit == "°" ? Span{std::max(key.range.least, -180.0), 180} : hints.span;
  const std::optional<double> given =
      span ? slider(about, number_in(now), *span, number_in(hints.automatic))
           : number(about, number_in(now), number_in(hints.automatic));
  std::optional<KeyValue> value;
  if (given && std::isnan(*given)) {
    value.emplace();
  } else if (given && key.member.type == KeyType::whole) {
    value.emplace(static_cast<int>(std::lround(std::clamp(*given, -2e9, 2e9))));
  } else if (given) {
    value.emplace(*given);
  }
  return value;
}

std::optional<KeyValue> ask_choice(const About& about, std::span<const std::string_view> names,
                                   std::size_t now, const KeyValue& automatic) {
  const std::size_t usual = value_or(automatic, names.size());
  const std::string empty = usual < names.size() ? fmt::format("automatic: {}", names[usual])
                                                 : value_or(automatic, std::string("automatic"));
  const std::optional<std::size_t> chosen = choice(about, now, names, empty);
  return chosen ? std::optional(*chosen < names.size() ? KeyValue(*chosen) : KeyValue())
                : std::nullopt;
}

std::optional<KeyValue> ask_flag(const About& about, const KeyValue& now) {
  if (!about.may_be_empty) {
    return check(about, std::get<bool>(now));
  }
  constexpr auto kAnswers = words("no", "yes");
  const std::optional<KeyValue> chosen =
      ask_choice(about, kAnswers, now == KeyValue() ? 2 : std::size_t{std::get<bool>(now)}, {});
  return chosen && *chosen != KeyValue() ? KeyValue(std::get<std::size_t>(*chosen) == 1) : chosen;
}

} // namespace

const Key& KeyEditor::leave_out(std::string_view name) {
  const auto found = std::ranges::find(keys_, name, &Key::name);
  if (found == keys_.end()) {
    throw std::logic_error(fmt::format("{} has no key named {}", keys_.front().table(), name));
  }
  return *drawn_.emplace_back(&*found);
}

std::optional<KeyValue> KeyEditor::ask_signal(const About& about, const Key& key,
                                              const std::optional<Signal>& now, const Hints& hints,
                                              const std::function<KeyValue(const Signal&)>& whole) {
  const SignalInput input = signal_input(about, now, hints.span, number_in(hints.automatic),
                                         {ui_->readout.time, ui_->scene.horizon()});
  const TableTarget& target = ui_->controls.table_targets.emplace_back(
      input.place, key.name(), [&key, whole, edit_of = edit_of_](const Signal& table) {
        return edit_of(key, whole(table));
      });
  if (input.wants_table) {
    ui_->controls.table_wanted = target;
    ui_->requests.push_back({Command::choose_table});
  }
  if (input.cleared) {
    return KeyValue();
  }
  return input.value ? std::optional(whole(*input.value)) : std::nullopt;
}

std::optional<KeyValue> KeyEditor::ask(std::string_view name, const Hints& hints) {
  const Key& key = leave_out(name);
  if (!ui_->scene.second_fluid &&
      (name == "second_fluid" || name == "contact_angle" || name == "liquid_color")) {
    return std::nullopt;
  }
  const KeyValue now = get_(key);
  About about(key, hints.label);
  const Refusal refusal(refusal_of(ui_->scene, key.path), about.help);
  about.unit = !hints.unit.empty()
                   ? hints.unit
                   : (key.unit == kDegrees ? temperature_unit(ui_->scene) : key.unit);
  about.empty = value_or(hints.automatic, about.empty);
  switch (key.member.type) {
  case KeyType::number:
  case KeyType::whole:
    return ask_number(about, key, now, hints);
  case KeyType::flag:
    return ask_flag(about, now);
  case KeyType::text:
    return key.range.color ? color(about, std::get<std::string>(now),
                                   value_or(hints.automatic, std::string("#808080")))
                           : typed(about, std::get<std::string>(now));
  case KeyType::pair: {
    constexpr Vec2 kEmpty{kNoValue, kNoValue};
    const std::optional<Vec2> given =
        pair(about, value_or(now, kEmpty), value_or(hints.automatic, kEmpty));
    return given ? std::optional(std::isnan(given->x + given->y) ? KeyValue() : KeyValue(*given))
                 : std::nullopt;
  }
  case KeyType::signal:
    return ask_signal(about, key, timed_from<Signal>(now), hints,
                      [](const Signal& signal) { return to_key_value(signal); });
  case KeyType::signal_pair: {
    const SignalPair both = timed_from<SignalPair>(now).value_or(SignalPair{});
    About along_y = about;
    about.label += " x";
    along_y.label += " y";
    along_y.id += ".y";
    const auto x = ask_signal(about, key, both.x, hints, [both](const Signal& signal) {
      return to_key_value(SignalPair{signal, both.y});
    });
    const auto y = ask_signal(along_y, key, both.y, hints, [both](const Signal& signal) {
      return to_key_value(SignalPair{both.x, signal});
    });
    return x ? x : y;
  }
  case KeyType::points:
    return points(about, std::get<std::vector<Vec2>>(now));
  case KeyType::choice:
    return ask_choice(about, key.member.choices, value_or(now, key.member.choices.size()),
                      hints.automatic);
  default:
    return std::nullopt;
  }
}

void KeyEditor::draw(std::string_view name, const Hints& hints) {
  if (const std::optional<KeyValue> value = ask(name, hints)) {
    ui_->edit(edit_of_(*drawn_.back(), *value));
  }
}

void KeyEditor::rest() {
  for (const Key& key : keys_) {
    if (std::ranges::count(drawn_, &key) == 0) {
      draw(key.name());
    }
  }
}

} // namespace eddyline
