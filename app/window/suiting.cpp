#include "app/window/suiting.hpp"

#include "sim/run/choices/numerics.hpp"

namespace eddyline {

CellBudget window_budget(const Device& device) {
  return device.kind() == DeviceKind::cuda ? CellBudget{1536 * 768, 2048 * 1024}
                                           : CellBudget{512 * 256, 576 * 288};
}

NamedScene suited_to(const Device& device, NamedScene document) {
  Scene& scene = document.scene;
  choose_grid(scene, window_budget(device));
  fix_grid(scene);
  choose_precision(scene, survey_passage(scene, effort_for_grid(scene)));
  scene.lattice.precision = scene.precision();
  return document;
}

Scene with_picture(Scene scene, const Recording& recording) {
  scene.view.picture = {std::max(recording.size.x, 1920) * 1.0,
                        std::max(recording.size.y, 1080) * 1.0};
  return scene;
}

} // namespace eddyline
