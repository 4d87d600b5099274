// RAII owners and error handling for the C libraries that read and draw pictures.
#pragma once

#include "sim/core/error.hpp"

#include <cairo.h>
#include <fmt/format.h>
#include <glib-object.h>

#include <filesystem>
#include <memory>
#include <string_view>

namespace eddyline {

template <class T> using Owned = std::unique_ptr<T, decltype(&g_object_unref)>;
using CairoSurface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;
using CairoContext = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

inline CairoContext context_on(const CairoSurface& surface) {
  return {cairo_create(surface.get()), cairo_destroy};
}

[[noreturn]] inline void refuse(const std::filesystem::path& file, std::string_view reason) {
  throw InputError(fmt::format("cannot import {}: {}", file.string(), reason));
}

/// Calls `work(&error)`, and throws if it sets the error.
template <class Work> auto checked(const std::filesystem::path& file, Work work) {
  GError* error = nullptr;
  auto result = work(&error);
  if (error != nullptr) {
    const std::unique_ptr<GError, decltype(&g_error_free)> owned(error, g_error_free);
    refuse(file, error->message);
  }
  return result;
}

/// The brightness of a colour, by ITU-R BT.601.
inline double luma(double red, double green, double blue) {
  return (0.299 * red) + (0.587 * green) + (0.114 * blue);
}

} // namespace eddyline
