#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "sim/run/capacity.hpp"

namespace eddyline {
namespace {

using namespace widgets;
using Poisson = Scene::Poisson;

std::optional<int> count(const char* name, int now, int most, const char* help) {
  const auto value = slider(name, now, 1, most, Scale::linear, "{:.0f}", help);
  return value ? std::optional(static_cast<int>(std::lround(std::clamp(*value, 0.0, 1e6))))
               : std::nullopt;
}

void draw_switches(Ui& ui) {
  const auto tick = [&](const char* name, bool Poisson::* key, const char* help) {
    ImGui::TableNextColumn();
    if (const auto on = check(name, ui.scene.poisson.*key, help)) {
      ui.set(&Scene::poisson, key, *on);
      if (*on && key == &Poisson::pressure) {
        ui.edit([](Scene& next) { show_field(next, Quantity::poisson_pressure); });
      }
    }
  };
  if (ImGui::BeginTable("switches", 2)) {
    tick("Pressure", &Poisson::pressure,
         "Solve for the pressure from the velocity alone. It has none of the lattice's sound");
    tick("Stream function", &Poisson::stream_function,
         "Draw its contours: the same flow passes between each two");
    tick("Project edits", &Poisson::projection,
         "Let the flow go round a new obstacle at once, rather than strike it and ring");
    ImGui::TableNextColumn();
    bool& plotted = ui.controls.watch.residuals;
    plotted = check("Plot residual", plotted, "The pressure solve's residual against iteration")
                  .value_or(plotted);
    ImGui::EndTable();
  }
  label("Show");
  constexpr std::array<std::array<const char*, 2>, 3> kViews{
      {{"p", "The Poisson pressure"},
       {"Difference", "The lattice's pressure less the Poisson pressure: mostly sound"},
       {"Residual", "What the solve has left of its equation, over its own RMS"}}};
  for (std::size_t i = 0; i < kViews.size(); ++i) {
    const auto field = static_cast<Quantity>(static_cast<int>(Quantity::poisson_pressure) + i);
    if (toggle(kViews[i][0], ui.scene.view.field == field, kViews[i][1])) {
      ui.edit([field](Scene& next) { show_field(next, field); });
    }
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

void draw_settings(Ui& ui) {
  const Poisson& now = ui.scene.poisson;
  if (const auto method =
          choice("Method", now.method,
                 "Three relaxations, then conjugate gradients with Jacobi, with symmetric "
                 "Gauss-Seidel, or with a multigrid V-cycle")) {
    ui.set(&Scene::poisson, &Poisson::method, *method);
  }
  if (const auto tolerance = slider("Tolerance", now.tolerance, 1e-10, 1e-1, Scale::logarithmic,
                                    "{:.1e}", "The relative residual at which a solve stops")) {
    ui.set(&Scene::poisson, &Poisson::tolerance, *tolerance);
  }
  ImGui::BeginDisabled(now.method < Method::cg_symgs);
  if (const auto sweeps = count("Sweeps", now.sweeps, 8,
                                "Symmetric sweeps each time that they precondition or smooth")) {
    ui.set(&Scene::poisson, &Poisson::sweeps, *sweeps);
  }
  ImGui::EndDisabled();
  if (const auto interval =
          slider("Solve every", now.interval.value_or(0), 0, 5 * ui.scene.convective_time(),
                 Scale::linear, now.interval ? "{:.3g} s" : "frame",
                 "Simulated time between solves. At the left end, every frame")) {
    ui.set(&Scene::poisson, &Poisson::interval, *interval > 0 ? interval : std::nullopt);
  }
  if (const auto budget =
          slider("Budget", 1000 * ui.controls.solve_budget, 1, 100, Scale::logarithmic,
                 "{:.3g} ms a frame", "A solve that runs out of time goes on in the next frame")) {
    ui.controls.solve_budget = std::clamp(*budget, 0.1, 1000.0) / 1000;
  }
}

void draw_smoothing(Ui& ui) {
  const int sweeps = ui.scene.poisson.smoothing;
  if (const auto on = check("SYMGS smoothing", sweeps > 0,
                            "Symmetric Gauss-Seidel sweeps on the pressure, ahead of each solve. "
                            "With Pressure off they run alone, slowly enough to watch")) {
    ui.set(&Scene::poisson, &Poisson::smoothing, *on ? 1 : 0);
  }
  ImGui::SameLine();
  if (button("Add noise",
             "Roughen the pressure. Pause, show the residual, and watch the sweeps smooth it",
             sweeps > 0 || ui.scene.poisson.pressure)) {
    ui.commands.push_back(Command::add_noise);
  }
  if (sweeps > 0) {
    if (const auto more = count("Each round", sweeps, 20, "Smoothing sweeps in each round")) {
      ui.set(&Scene::poisson, &Poisson::smoothing, std::max(*more, 1));
    }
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
            solve.converged() ? ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled) : kCaution);
  }
}

} // namespace

void draw_poisson_panel(Ui& ui) {
  draw_switches(ui);
  draw_settings(ui);
  draw_smoothing(ui);
  if (ui.readout.solve) {
    draw_report(ui, *ui.readout.solve);
  }
}

} // namespace eddyline
