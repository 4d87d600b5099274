#pragma once

#include "app/panels/state/ui.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {

/// Draws controls for the keys of one struct of the scene, and passes each change to `emit`.
template <class Owner> class KeyEditor {
public:
  using Change = std::function<void(Owner&)>;
  KeyEditor(const Owner& now, std::function<void(const Change&)> emit)
      : now_(&now), emit_(std::move(emit)) {}
  KeyEditor(Ui& ui, Owner Scene::* table)
      : KeyEditor(ui.scene.*table, [&ui, table](const Change& change) {
          ui.edit([table, change](Scene& next) { change(next.*table); });
        }) {}

  /// `fallback` is shown while the key has no value.
  void control(const char* name, std::string_view path, const KeyValue& fallback = {}) const {
    const Key& key = key_at(path);
    const KeyValue now = key.get(*now_);
    set(key, widgets::control(name, now == KeyValue() ? fallback : now, key));
  }
  void slider(const char* name, std::string_view path, double now, double low, double high,
              widgets::Scale scale = widgets::Scale::linear,
              const std::string& format = "{:.3g}") const {
    const Key& key = key_at(path);
    if (const auto value = widgets::slider(name, now, low, high, scale, format, key)) {
      const auto whole = static_cast<int>(std::lround(std::clamp(*value, 0.0, 2e9)));
      set(key, key.member.type == KeyType::whole ? KeyValue(whole) : KeyValue(*value));
    }
  }

private:
  void set(const Key& key, const std::optional<KeyValue>& value) const {
    if (value) {
      emit_([&key, value](Owner& next) { key.set(next, *value); });
    }
  }

  const Owner* now_;
  std::function<void(const Change&)> emit_;
};

} // namespace eddyline
