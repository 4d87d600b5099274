#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"

namespace eddyline {
namespace {

using namespace widgets;

bool begin_figures(const char* name, std::initializer_list<const char*> headings) {
  if (!ImGui::BeginTable(name, 4, ImGuiTableFlags_SizingStretchSame)) {
    return false;
  }
  ImGui::TableSetupColumn("", 0, 1.5F);
  ImGui::TableNextColumn();
  for (const char* words : headings) {
    ImGui::TableNextColumn();
    faint(words);
  }
  return true;
}

void row(std::string_view name, std::initializer_list<double> figures) {
  ImGui::TableNextColumn();
  faint(name);
  for (const double figure : figures) {
    ImGui::TableNextColumn();
    text(plain_number(figure, 3));
  }
}

void draw_statistics(const LoadResults& loads) {
  if (begin_figures("loads", {"mean", "least", "most"})) {
    for (std::size_t i = 0; i < kLoadFigures.size(); ++i) {
      const Statistics& s = loads.figures[i];
      if (kLoadFigures[i].optional && std::isnan(s.mean)) {
        continue;
      }
      const auto [unit, size] = unit_for(std::max(s.max, -s.min), kLoadFigures[i].unit);
      // What is far below the largest value is shown as zero.
      const auto shown = [&](double value) {
        return std::abs(value) < 1e-4 * std::max(s.max, -s.min) ? 0 : value / size;
      };
      row(Axis{std::string(kLoadFigures[i].label), unit}.label(),
          {shown(s.mean), shown(s.min), shown(s.max)});
    }
    ImGui::EndTable();
  }
}

void draw_probes(const Ui& ui) {
  const Scene& scene = ui.shown;
  if (begin_figures("probes", {"ux, m/s", "uy, m/s", "p, Pa"})) {
    for (std::size_t i = 0; i < std::min(scene.probes.size(), ui.readout.probes.size()); ++i) {
      const auto [ux, uy, pressure, by_poisson, temperature, dye, phase] = ui.readout.probes[i];
      row(scene.probes[i].name, {ux, uy, pressure});
      if (scene.poisson.pressure) {
        row("  by Poisson", {kNoValue, kNoValue, by_poisson});
      }
      if (scene.heat) {
        row(fmt::format("  {}", temperature_unit(scene)), {kNoValue, kNoValue, temperature});
      }
      if (scene.dye) {
        row("  dye", {kNoValue, kNoValue, dye});
      }
      if (scene.second_fluid) {
        row("  phase", {kNoValue, kNoValue, phase});
      }
    }
    ImGui::EndTable();
  }
}

void draw_totals(Ui& ui) {
  Watch& watch = ui.controls.watch;
  const auto show = [](double number, int digits) {
    ImGui::SameLine(em(13));
    text(plain_number(number, digits));
  };
  for (std::size_t i = 0; i < kTotalFigures.size(); ++i) {
    const TotalFigure& total = kTotalFigures[i];
    if (total.optional && std::isnan(ui.readout.totals[i])) {
      continue;
    }
    if (entry(Axis{std::string(total.label), std::string(total.unit)}.label(),
              watch.shows(total.name))) {
      watch.show(total.name, !watch.shows(total.name));
    }
    describe(
        {},
        "Over the whole fluid and a depth of 1 m, summed in double precision. Click to plot it");
    show(ui.readout.totals[i], 7);
  }
  text("Mass drift");
  show(ui.readout.mass_drift, 3);
}

} // namespace

void draw_diagnostics_panel(Ui& ui) {
  if (ui.readout.loads) {
    draw_statistics(*ui.readout.loads);
  }
  if (!ui.shown.probes.empty()) {
    heading("Probes");
    draw_probes(ui);
  }
  heading("Plots");
  draw_plot_choices(ui);
  ImGui::Separator();
  tick({"Sampling", "Measure forces and probes as the flow runs"}, ui.controls.watch.sampling);
  ImGui::SameLine((ImGui::GetContentRegionAvail().x / 2) + em(0.3F));
  KeyEditor(ui, &Scene::run).draw("average_fields");
  if (ui.controls.watch.shows("sums")) {
    wrapped("Watch the plain sum's error grow with the count, while the pairwise and Kahan's stay "
            "at one rounding. "
            "Eddyline adds in a tree, in FP64; 1e-17 means exact.",
            kFaintText);
  }
  if (fold("Totals")) {
    draw_totals(ui);
  }
}

} // namespace eddyline
