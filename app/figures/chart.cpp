#include "app/figures/chart.hpp"

#include "app/figures/drawing.hpp"

#include <fmt/format.h>

#include <array>

namespace eddyline {
namespace {

constexpr int kWidth = 560, kHeight = 480;
constexpr double kText = 16;
constexpr Color kInk{0.13, 0.14, 0.16}, kRule{0.87, 0.88, 0.9};
constexpr std::array<Color, 4> kColors{
    {{0, 0.45, 0.7}, {0.84, 0.37, 0}, {0, 0.62, 0.45}, {0.8, 0.47, 0.65}}};

/// An axis that covers a range in whole steps of 1, 2 or 5 times a power of ten.
struct Axis {
  Axis(double low, double high) {
    if (!(low <= high)) {
      low = high = 0;
    }
    const double span = std::max({high - low, 1e-3 * std::abs(high), 1e-9});
    step = std::pow(10, std::floor(std::log10(span / 4)));
    step *= span / step > 18 ? 5 : (span / step > 8 ? 2 : 1);
    first = std::floor(low / step);
    steps = std::max(static_cast<int>(std::ceil(high / step) - first), 1);
  }
  [[nodiscard]] double share(double value) const { return ((value / step) - first) / steps; }
  [[nodiscard]] std::string label(int i) const { return fmt::format("{:.5g}", (first + i) * step); }

  double step, first;
  int steps;
};

void draw_plot(Drawing& drawing, const Plot& plot, double left) {
  Box range;
  for (const Trace& trace : plot.traces) {
    for (std::size_t i = 0; i < trace.x.size(); ++i) {
      range.include({trace.x[i], trace.y[i]});
    }
  }
  const Axis across(range.low.x, range.high.x);
  const Axis up(range.low.y, range.high.y);
  const auto at = [&](double x, double y) {
    return Vec2{left + 80 + (x * (kWidth - 110)), kHeight - 70 - (y * (kHeight - 140))};
  };
  for (int i = 0; i <= across.steps; ++i) {
    const double x = double(i) / across.steps;
    drawing.line(std::array{at(x, 0), at(x, 1)}, 1, kRule);
    drawing.text(across.label(i), at(x, 0) + Vec2{0, 8}, {0.5, 0}, 0.85 * kText, kInk);
  }
  for (int i = 0; i <= up.steps; ++i) {
    const double y = double(i) / up.steps;
    drawing.line(std::array{at(0, y), at(1, y)}, 1, kRule);
    drawing.text(up.label(i), at(0, y) - Vec2{8, 0}, {1, 0.5}, 0.85 * kText, kInk);
  }
  drawing.text(plot.title, at(0, 1) - Vec2{0, 34}, {0, 1}, 1.15 * kText, kInk);
  drawing.text(plot.x_label, at(0.5, 0) + Vec2{0, 34}, {0.5, 0}, kText, kInk);
  Vec2 legend = at(0, 1) - Vec2{0, 10};
  for (std::size_t k = 0; k < plot.traces.size(); ++k) {
    const Trace& trace = plot.traces[k];
    const Color color = kColors[k % kColors.size()];
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < trace.x.size(); ++i) {
      drawing.dot(points.emplace_back(at(across.share(trace.x[i]), up.share(trace.y[i]))), 4,
                  color);
    }
    drawing.line(points, 2, color);
    drawing.text(trace.label, legend, {0, 1}, 0.9 * kText, color);
    legend.x += drawing.width_of(trace.label, 0.9 * kText) + kText;
  }
}

} // namespace

Image draw_chart(const std::vector<Plot>& plots) {
  const int width = kWidth * std::max(static_cast<int>(plots.size()), 1);
  Drawing drawing(
      {width, kHeight, std::vector<std::uint8_t>(std::size_t{3} * width * kHeight, 255)});
  for (std::size_t i = 0; i < plots.size(); ++i) {
    draw_plot(drawing, plots[i], double(i) * kWidth);
  }
  return drawing.image();
}

} // namespace eddyline
