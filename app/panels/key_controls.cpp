#include "app/panels/key_controls.hpp"

namespace eddyline::widgets {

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

} // namespace eddyline::widgets
