#pragma once

#include "app/cli/study/measured.hpp"
#include "app/cli/study/sweep.hpp"
#include "app/figures/plot.hpp"

namespace eddyline {

/// The figures that can be plotted, such as "cd" or "flow_rate".
std::vector<std::string_view> plottable_figures();
/// One of them with its unit, as in "heat flow, W".
std::string heading_of(std::string figure, const Scene& scene);

/// One plot of a sweep for each choice, or the usual ones without any. A choice is a figure, or a
/// column's heading such as `opening.feed.pressure`. `Y:X` plots one against another. Throws
/// InputError for a choice that no case will have.
std::vector<Plot> plots_of(const ParameterSweep& sweep, std::vector<std::string> choices);

} // namespace eddyline
