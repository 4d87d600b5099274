#pragma once

#include "sim/formats/import/contour.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace eddyline {

struct Ink {
  Shades shades;
  double pixel_aspect = 1; ///< A pixel's height over its width.
  std::vector<std::string> warnings{};
};

/// How much of each pixel a drawing covers with any colour but white, with its most opaque ink as
/// 255. The pixels just span what is above `cutoff`. However thin a line is, it is unbroken.
/// Throws InputError.
Ink ink_of_svg(const std::filesystem::path& file, double cutoff);

} // namespace eddyline
