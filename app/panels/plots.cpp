#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

#include <implot.h>

namespace eddyline {

void draw_plots(const std::vector<Plot>& plots) {
  const float width = (ImGui::GetContentRegionAvail().x / static_cast<float>(plots.size())) -
                      ImGui::GetStyle().ItemSpacing.x;
  for (const Plot& plot : plots) {
    const ImPlotFlags legend = plot.traces.size() > 1 ? 0 : ImPlotFlags_NoLegend;
    if (ImPlot::BeginPlot(plot.title.c_str(), {width, -1},
                          ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect | legend)) {
      ImPlot::SetupAxes(plot.x_label.c_str(), nullptr, ImPlotAxisFlags_AutoFit,
                        plot.logarithmic ? 0 : ImPlotAxisFlags_AutoFit);
      if (plot.logarithmic) {
        ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
        const auto [least, most] = std::ranges::minmax(plot.traces.front().y);
        ImPlot::SetupAxisLimits(ImAxis_Y1, std::pow(10, std::ceil(std::log10(least)) - 1),
                                std::max(2 * most, 1.0), ImPlotCond_Always);
      }
      ImPlot::SetupLegend(ImPlotLocation_North,
                          ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside);
      for (const Trace& trace : plot.traces) {
        ImPlot::SetNextMarkerStyle(plot.marked ? ImPlotMarker_Circle : ImPlotMarker_None,
                                   em(0.22F));
        ImPlot::PlotLine(trace.label.c_str(), trace.x.data(), trace.y.data(),
                         static_cast<int>(trace.x.size()));
      }
      ImPlot::EndPlot();
    }
    ImGui::SameLine();
  }
}

} // namespace eddyline
