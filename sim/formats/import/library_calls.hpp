// RAII owners and error handling for the C libraries that read and draw pictures.
#pragma once

#include "sim/core/error.hpp"
#include "sim/core/interface.hpp"

#include <cairo.h>
#include <fmt/format.h>
#include <glib-object.h>

#include <filesystem>
#include <string_view>

namespace eddyline {

template <class T> using GlibObject = Owned<T, g_object_unref>;
using CairoSurface = Owned<cairo_surface_t, cairo_surface_destroy>;
using CairoContext = Owned<cairo_t, cairo_destroy>;

[[noreturn]] inline void refuse(const std::filesystem::path& file, std::string_view reason) {
  throw InputError(fmt::format("cannot import {}: {}", file.string(), reason));
}

/// Calls `work(&error)`, and throws if it sets the error.
template <class Work> auto checked(const std::filesystem::path& file, Work work) {
  GError* error = nullptr;
  auto result = work(&error);
  if (error != nullptr) {
    const Owned<GError, g_error_free> owned(error);
    refuse(file, error->message);
  }
  return result;
}

/// The brightness of a colour, by ITU-R BT.601.
inline double luma(double red, double green, double blue) {
  return (0.299 * red) + (0.587 * green) + (0.114 * blue);
}

} // namespace eddyline
