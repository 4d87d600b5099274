#include "app/figures/labels.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {

void draw_status_line(const Ui& ui) {
  using namespace widgets;
  const Readout& readout = ui.readout;
  const double mlups = readout.steps_per_second * ui.scene.domain.nx * ui.scene.domain.ny / 1e6;
  const auto column = [](float start, const std::string& words) {
    ImGui::SameLine(em(start));
    text(words);
  };
  text(format_time(ui.scene, readout.time));
  column(7, fmt::format("step {}", readout.steps));
  column(14, fmt::format("Re {:.6g}", ui.scene.reynolds()));
  column(19.5F, fmt::format("{:.0f} fps", ImGui::GetIO().Framerate));
  column(23.5F, ui.controls.paused
                    ? "paused"
                    : fmt::format("{:.0f} MLUPS, {:.2g} × real time", mlups, readout.pace));

  // While the pointer is over the flow, the values there replace the device's name.
  const PointFlow& flow = readout.under_pointer;
  const bool over_flow = !std::isnan(flow.ux);
  const std::string right =
      over_flow ? fmt::format("at ({:.3g}, {:.3g}) m:  ux {:.3g},  uy {:.3g} m/s,  p {:.3g} Pa",
                              readout.pointer.x, readout.pointer.y, flow.ux, flow.uy, flow.pressure)
                : fmt::format("{}, {}", readout.device, readout.display_path);
  ImGui::SameLine(
      std::max(ImGui::GetWindowWidth() - ImGui::CalcTextSize(right.c_str()).x - em(0.7F), em(39)));
  (over_flow ? text : faint)(right);
}

} // namespace eddyline
