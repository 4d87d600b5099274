#include "app/panels/state/body_edits.hpp"

#include "app/panels/state/theme.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/scene/placement.hpp"

#include <glib.h>

namespace eddyline {

const Body* selected_body(const Scene& scene, const Controls& controls) {
  const auto found = std::ranges::find(scene.bodies, controls.selected, &Body::name);
  return found != scene.bodies.end() ? &*found : nullptr;
}

Edit edit_body(std::string name, std::function<void(Body&)> change) {
  return [name = std::move(name), change = std::move(change)](Scene& next) {
    if (const auto body = std::ranges::find(next.bodies, name, &Body::name);
        body != next.bodies.end()) {
      change(*body);
    }
  };
}

void duplicate_selected(Ui& ui) {
  if (const Body* body = selected_body(ui.scene, ui.controls)) {
    // The copy is shifted towards the middle of the domain, so that it stays in view.
    const Box box = bounds_of(outline_of(body->shape));
    const Vec2 size = ui.scene.domain.size;
    const double step = std::min(1.5 * box.size().y, size.y / 4);
    Body copy = *body;
    copy.name = unused_name(ui.scene.bodies,
                            body->name.substr(0, body->name.find_last_not_of("0123456789") + 1));
    copy.shape = moved(copy.shape, {{}, {0, box.center().y > size.y / 2 ? -step : step}});
    ui.controls.selected = copy.name;
    ui.edit([copy](Scene& next) { next.bodies.push_back(copy); });
  }
}

void delete_selected(Ui& ui) {
  ui.edit([name = ui.controls.selected](Scene& next) {
    std::erase_if(next.bodies, [&](const Body& body) { return body.name == name; });
  });
}

Body import_body(const Scene& scene, const std::filesystem::path& file) {
  const std::string path = weakly_canonical(absolute(file));
  // A scene file must be UTF-8, and a file's name need not be.
  std::string name = Owned<char, g_free>(g_utf8_make_valid(file.stem().c_str(), -1)).get();
  if (std::ranges::count(scene.bodies, name, &Body::name) > 0) {
    name = unused_name(scene.bodies, name + "-");
  }
  const Vec2 size = scene.domain.size;
  if (!is_picture_file(file)) {
    const std::vector files{path};
    const double chord = std::min(size.x / 6, size.y / 3);
    return {
        name,
        Airfoil{"0012", chord, {size.x / 5, size.y / 2}, 0, files, Imported(read_airfoil(files))}};
  }
  Picture picture{path, {size.x / 3, size.y / 2}};
  picture.silhouette = Imported(read_silhouette(path, picture.threshold, picture.invert));
  // A picture with walls along its top and bottom is a duct, and fills the tunnel's height.
  const Box box = bounds_of(Outline{{}, picture.silhouette.rings()});
  const bool duct = lowercase(file.extension()) != ".svg" && box.size().x > 0.999 &&
                    std::abs(box.center().y) < 1e-9 && box.size().y < 1.2 * size.y / size.x;
  picture.center = duct ? size / 2 : picture.center;
  picture.width = duct ? std::max(size.x, size.y / box.size().y)
                       : std::min(size.x / 3, size.y / 3 / box.size().y);
  return {name, picture};
}

Handles handles_of(const Body& body, const Canvas& canvas) {
  const Box box = bounds_of(outline_of(body.shape));
  const Vec2 gap{em(0.4F), em(0.4F)};
  const Vec2 low = canvas.to_window({box.low.x, box.high.y}) - gap;
  const Vec2 high = canvas.to_window({box.high.x, box.low.y}) + gap;
  return {low, high, {(low.x + high.x) / 2, low.y - em(1.3F)}, high, em(0.65F)};
}

} // namespace eddyline
