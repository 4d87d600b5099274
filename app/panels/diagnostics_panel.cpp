#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void row(std::string_view name, std::initializer_list<std::string> cells, bool heading = false) {
  ImGui::TableNextColumn();
  faint(name);
  for (const std::string& cell : cells) {
    ImGui::TableNextColumn();
    (heading ? faint : text)(cell);
  }
}

void draw_forces(const Readout& readout, const Readout::Forces& forces) {
  if (ImGui::BeginTable("forces", 4)) {
    const auto statistics = [](std::string_view name, const Statistics& s) {
      const auto fixed = [](double v) {
        return std::abs(v) < 100 ? fmt::format("{:.3f}", v) : figure(v);
      };
      row(name, {fixed(s.mean), fixed(s.min), fixed(s.max)});
    };
    row(forces.body, {"mean", "least", "most"}, true);
    statistics("Drag", forces.cd);
    statistics("Lift", forces.cl);
    statistics("Moment", forces.cm);
    row("Strouhal", {figure(forces.strouhal.value_or(kNoValue))});
    ImGui::EndTable();
  }
  tip("Coefficients, on the reference length and speed. Choose the body under Bodies");
  const bool settled = readout.settling != Settling::unsettled;
  wrapped(fmt::format("From {:.3g} s to {:.3g} s: {}", std::min(readout.window_start, readout.time),
                      readout.time, settled ? name_of(readout.settling) : "averages not settled"),
          settled ? kFaintText : kCaution);
}

void draw_probes(Ui& ui) {
  const Scene& scene = ui.scene;
  if (!scene.probes.empty() && ImGui::BeginTable("probes", 4)) {
    row("", {"ux, m/s", "uy, m/s", "p, Pa"}, true);
    for (std::size_t i = 0; i < std::min(scene.probes.size(), ui.readout.probes.size()); ++i) {
      const auto [ux, uy, pressure, by_poisson] = ui.readout.probes[i];
      row(scene.probes[i].name, {figure(ux), figure(uy), figure(pressure)});
      if (scene.poisson.pressure) {
        row("  by Poisson", {"", "", figure(by_poisson)});
      }
    }
    ImGui::EndTable();
  }
  if ((!scene.probes.empty() || !scene.lines.empty()) &&
      button("Remove probes", "Remove every probe and line")) {
    ui.edit([](Scene& next) {
      next.probes.clear();
      next.lines.clear();
    });
  }
}

void draw_totals(Ui& ui) {
  Watch& watch = ui.controls.watch;
  const auto show = [](std::string_view number) {
    ImGui::SameLine(em(12.5F));
    text(number);
  };
  for (std::size_t i = 0; i < ui.readout.totals.size(); ++i) {
    const auto total = Total(i);
    if (entry(kTotalFigures[total.row].label, watch.totals && watch.total == total)) {
      watch.totals = !watch.totals || watch.total != total;
      watch.total = total;
    }
    tip("Over the whole fluid, summed in double precision. Click to plot it");
    show(fmt::format("{:.7g}", ui.readout.totals[i]));
  }
  text("Mass drift");
  show(fmt::format("{:.2e}", ui.readout.mass_drift));
  tick("Compare a plain FP32 sum", watch.plain_sum,
       "Add up the mass one cell after another in single precision, to see the rounding error");
  if (watch.plain_sum) {
    text("Mass by that sum");
    show(fmt::format("{:.7g}", ui.readout.plain_mass));
    text("Its relative error");
    show(fmt::format("{:.2e}", ui.readout.plain_mass_error));
  }
}

} // namespace

void draw_diagnostics_panel(Ui& ui) {
  Watch& watch = ui.controls.watch;
  if (ui.readout.forces) {
    draw_forces(ui.readout, *ui.readout.forces);
  }
  draw_probes(ui);
  if (ImGui::BeginTable("plots", 2)) {
    const auto cell = [](const char* name, bool& setting, const char* help) {
      ImGui::TableNextColumn();
      tick(name, setting, help);
    };
    cell("Plot forces", watch.forces, "Drag, lift and moment against time");
    cell("Lift spectrum", watch.spectrum, "Its peak is the Strouhal number");
    cell("Surface pressure", watch.surface, "The pressure coefficient round the body");
    cell("Plot probes", watch.probes,
         "The last probe against time, and the last line along its length");
    cell("Sampling", watch.sampling, "Measure forces and probes as the flow runs");
    ImGui::TableNextColumn();
    if (const auto on = check("Average fields", ui.scene.run.average_fields,
                              "Keep the mean and RMS of every cell, for 16 bytes each")) {
      ui.set(&Scene::run, &Scene::Run::average_fields, *on);
    }
    ImGui::EndTable();
  }
  if (ImGui::TreeNodeEx("Totals", ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
    draw_totals(ui);
  }
}

} // namespace eddyline
