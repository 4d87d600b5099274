// Controls for scene keys. They take their kind, unit and tooltip from the table of keys.
#pragma once

#include "app/panels/state/ui.hpp"
#include "app/panels/widgets.hpp"
#include "sim/scene/keys.hpp"

namespace eddyline::widgets {

/// The key's unit is added to a `format` that ends with the number.
std::optional<double> slider(const char* name, double now, double low, double high, Scale scale,
                             std::string format, const Key& key);

/// Draws the control that suits the key's type. Returns the new value if the user changed it.
std::optional<KeyValue> control(const char* name, const KeyValue& now, const Key& key);

/// Draws a control for the key at `path` in one table of the scene, and emits the user's edit.
template <class Table>
void edit_key(Ui& ui, const char* name, Table Scene::* table, std::string_view path) {
  const Key& key = key_at(path);
  if (const auto value = control(name, key.get(ui.scene.*table), key)) {
    ui.edit([&key, table, value](Scene& next) { key.set(next.*table, *value); });
  }
}

} // namespace eddyline::widgets
