#include "sim/formats/export/image.hpp"

#include "sim/system/files.hpp"

#include <png.h>

namespace eddyline {

void save_png(const Image& image, const std::filesystem::path& file) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  std::vector<char> encoded(PNG_IMAGE_PNG_SIZE_MAX(png));
  png_alloc_size_t size = encoded.size();
  if (png_image_write_to_memory(&png, encoded.data(), &size, 0, image.rgb.data(), 0, nullptr) ==
      0) {
    throw std::runtime_error("cannot encode " + file.string() + ": " + &png.message[0]);
  }
  write_file(file, {encoded.data(), size});
}

} // namespace eddyline
