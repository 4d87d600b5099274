#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

/// Sweeps an airfoil's angle, preferring the selected one. With no airfoil, the Reynolds number.
std::array<std::string, 2> usual_sweep(const Ui& ui) {
  const Body* wing = nullptr;
  for (const Body& body : ui.scene.bodies) {
    if (std::holds_alternative<Airfoil>(body.shape) &&
        (wing == nullptr || body.name == ui.controls.selected)) {
      wing = &body;
    }
  }
  if (wing != nullptr) {
    return {"body." + wing->name + ".attack", "-4:16:4"};
  }
  const double reynolds = ui.scene.reynolds();
  return {"fluid.reynolds",
          fmt::format("{:.3g},{:.3g},{:.3g}", reynolds / 4, reynolds / 2, reynolds)};
}

void draw_grid_table(const StudyState& study) {
  if (!study.table.empty() && ImGui::BeginTable("grids", 3, ImGuiTableFlags_SizingStretchProp)) {
    for (const char* heading : {"", "order", "extrapolated"}) {
      ImGui::TableNextColumn();
      faint(heading);
    }
    for (const auto& row : study.table) {
      for (const int column : {0, 4, 5}) {
        ImGui::TableNextColumn();
        text(row[column]);
        tip(fmt::format("From coarse to fine: {}, {}, {}", row[1], row[2], row[3]).c_str());
      }
    }
    ImGui::EndTable();
  }
}

} // namespace

void draw_study_panel(Ui& ui) {
  const StudyState& study = ui.readout.study;
  if (!study.lengths.empty()) {
    value("Length", study.lengths, "The reference length of the sweep's coefficients");
  }
  if (study.running) {
    ImGui::ProgressBar(static_cast<float>(study.share), {-1, 0}, study.doing.c_str());
    ui.command_if(button("Stop", "A sweep keeps the cases that are done"), Command::stop_study);
    return;
  }
  std::array<std::string, 2> sweep = usual_sweep(ui);
  const auto entry = [&](int i, const char* name, const char* help) {
    std::string& own = ui.controls.sweep[i];
    sweep[i] = own.empty() ? sweep[i] : own;
    if (const auto words = typed(name, sweep[i], help)) {
      sweep[i] = own = *words;
    }
  };
  entry(0, "Vary", "Any scene key, such as fluid.reynolds or body.wing.attack");
  entry(1, "Over", "a,b,c or FROM:TO:STEP");
  if (button("Run sweep",
             "Run each case until its averages settle, and plot them. The flow pauses meanwhile")) {
    ui.to_sweep = sweep[0] + "=" + sweep[1];
  }
  ImGui::SameLine();
  ui.command_if(
      button("Check the grid",
             "Run the scene on three grids, to see how much its figures still depend on the cells"),
      Command::check_grid);
  if (!study.plots.empty() || !study.table.empty()) {
    ImGui::SameLine();
    ui.command_if(button("Clear", "Put these results away"), Command::stop_study);
  }
  draw_grid_table(study);
}

} // namespace eddyline
