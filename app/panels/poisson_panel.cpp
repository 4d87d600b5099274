#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "sim/run/capacity.hpp"

namespace eddyline {
namespace {

using namespace widgets;
using Poisson = Scene::Poisson;

void draw_switches(Ui& ui, const KeyEditor<Poisson>& keys) {
  if (ImGui::BeginTable("switches", 2)) {
    ImGui::TableNextColumn();
    if (const auto on =
            check("Pressure", ui.scene.poisson.pressure, key_at("poisson.pressure").help)) {
      ui.set(&Scene::poisson, &Poisson::pressure, *on);
      if (*on) {
        ui.edit([](Scene& next) { show_field(next, field_named("poisson-pressure")); });
      }
    }
    ImGui::TableNextColumn();
    keys.control("Stream function", "poisson.stream_function");
    ImGui::TableNextColumn();
    keys.control("Project edits", "poisson.projection");
    ImGui::TableNextColumn();
    tick("Plot residual", ui.controls.watch.residuals,
         "The pressure solve's residual against iteration");
    ImGui::EndTable();
  }
  label("Show");
  constexpr std::array<std::array<const char*, 2>, 3> kViews{
      {{"p", "The Poisson pressure"},
       {"Difference", "The lattice's pressure less the Poisson pressure: mostly sound"},
       {"Residual", "What the solve has left of its equation, over its own RMS"}}};
  for (std::size_t i = 0; i < kViews.size(); ++i) {
    const auto field = static_cast<Field>(static_cast<int>(field_named("poisson-pressure")) + i);
    if (toggle(kViews[i][0], ui.scene.view.field == field, kViews[i][1])) {
      ui.edit([field](Scene& next) { show_field(next, field); });
    }
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

void draw_settings(Ui& ui, const KeyEditor<Poisson>& keys) {
  const Poisson& now = ui.scene.poisson;
  keys.control("Method", "poisson.method");
  keys.slider("Tolerance", "poisson.tolerance", now.tolerance, 1e-10, 1e-1, Scale::logarithmic,
              "{:.1e}");
  ImGui::BeginDisabled(now.method < Method::cg_symgs);
  keys.slider("Sweeps", "poisson.sweeps", now.sweeps, 1, 8, Scale::linear, "{:.0f}");
  ImGui::EndDisabled();
  if (const auto interval =
          slider("Solve every", now.interval.value_or(0), 0, 5 * ui.scene.convective_time(),
                 Scale::linear, now.interval ? "{:.3g}" : "frame", key_at("poisson.interval"))) {
    ui.set(&Scene::poisson, &Poisson::interval, *interval > 0 ? interval : std::nullopt);
  }
  if (const auto budget =
          slider("Budget", 1000 * ui.controls.solve_budget, 1, 100, Scale::logarithmic,
                 "{:.3g} ms a frame", "A solve that runs out of time goes on in the next frame")) {
    ui.controls.solve_budget = std::clamp(*budget, 0.1, 1000.0) / 1000;
  }
}

void draw_smoothing(Ui& ui, const KeyEditor<Poisson>& keys) {
  const int sweeps = ui.scene.poisson.smoothing;
  if (const auto on = check("SYMGS smoothing", sweeps > 0, key_at("poisson.smoothing").help)) {
    ui.set(&Scene::poisson, &Poisson::smoothing, *on ? 1 : 0);
  }
  ImGui::SameLine();
  ui.command_if(
      button("Add noise",
             "Roughen the pressure. Pause, show the residual, and watch the sweeps smooth it",
             sweeps > 0 || ui.scene.poisson.pressure),
      Command::add_noise);
  if (sweeps > 0) {
    keys.slider("Each round", "poisson.smoothing", sweeps, 1, 20, Scale::linear, "{:.0f}");
  }
}

void draw_report(const Ui& ui, const SolveReport& solve) {
  const bool solving = ui.scene.poisson.pressure;
  value(solving ? "Iterations" : "Sweeps so far",
        fmt::format("{} in {:.3g} ms", solve.iterations(), 1000 * solve.seconds),
        "Of the pressure. Each solve starts from the last answer");
  value("Residual", fmt::format("{:.2e}", solve.relative_residual()), "|b - A x| over |b|");
  value("Memory", format_bytes(ui.readout.poisson_bytes), "Given back when the solves are off");
  if (solving) {
    wrapped(solve.converged() ? "Converged"
                              : fmt::format("Not converged: {}", name_of(solve.outcome)),
            solve.converged() ? kFaintText : kCaution);
  }
}

} // namespace

void draw_poisson_panel(Ui& ui) {
  const KeyEditor keys(ui, &Scene::poisson);
  draw_switches(ui, keys);
  draw_settings(ui, keys);
  draw_smoothing(ui, keys);
  if (ui.readout.solve) {
    draw_report(ui, *ui.readout.solve);
  }
}

} // namespace eddyline
