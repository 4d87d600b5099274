#include "sim/formats/export/exports.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <cstring>
#include <list>

namespace eddyline {
namespace {

/// One .npy file of the archive. libzip reads it one row at a time.
class Member {
public:
  using ReadRow = std::function<void(int row, std::string& out)>;

  Member(std::string_view type, std::string_view shape, int rows, std::size_t row_bytes,
         ReadRow read)
      : read_(std::move(read)), rows_(rows) {
    constexpr std::size_t kHeaderBytes = 128;
    pending_ = fmt::format(
        "\x93NUMPY\x01{0}{1}{0}{2:<{3}}\n", '\0', static_cast<char>(kHeaderBytes - 10),
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, shape),
        kHeaderBytes - 11);
    size_ = kHeaderBytes + (rows * row_bytes);
  }

  static zip_int64_t serve(void* self, void* data, zip_uint64_t bytes, zip_source_cmd_t command) {
    Member& member = *static_cast<Member*>(self);
    switch (command) {
    case ZIP_SOURCE_READ:
      try {
        return member.read_into(static_cast<char*>(data), bytes);
      } catch (const std::exception&) {
        return -1;
      }
    case ZIP_SOURCE_STAT:
      zip_stat_init(static_cast<zip_stat_t*>(data));
      static_cast<zip_stat_t*>(data)->size = member.size_;
      static_cast<zip_stat_t*>(data)->valid = ZIP_STAT_SIZE;
      return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
      std::memcpy(data, std::array{ZIP_ER_READ, 0}.data(), 2 * sizeof(int));
      return 2 * sizeof(int);
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_READABLE;
    default:
      return 0;
    }
  }

private:
  zip_int64_t read_into(char* to, std::size_t most) {
    if (taken_ == pending_.size() && next_row_ < rows_) {
      pending_.clear();
      taken_ = 0;
      read_(next_row_++, pending_);
    }
    const std::size_t count = pending_.copy(to, most, taken_);
    taken_ += count;
    return static_cast<zip_int64_t>(count);
  }

  ReadRow read_;
  int rows_, next_row_ = 0;
  std::size_t size_ = 0, taken_ = 0;
  std::string pending_;
};

template <class T> void append(std::string& out, const std::vector<T>& values) {
  out.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

} // namespace

void save_npz(const Monitor& monitor, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  const Grid& grid = simulation.geometry().grid();
  const auto fail = [&](const char* reason) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", file.string(), reason));
  };
  std::list<Member> members;
  // libzip writes a temporary file and renames it over the target.
  Owned<zip_t, zip_discard> archive(zip_open(std::filesystem::weakly_canonical(file).c_str(),
                                             ZIP_CREATE | ZIP_TRUNCATE, nullptr));
  if (!archive) {
    fail("it is not a file that can be replaced");
  }
  const auto add = [&](std::string_view name, Member member) {
    zip_source_t* source =
        zip_source_function(archive.get(), Member::serve, &members.emplace_back(std::move(member)));
    const zip_int64_t index =
        source == nullptr
            ? -1
            : zip_file_add(archive.get(), fmt::format("{}.npy", name).c_str(), source, 0);
    // A fixed date, 1 January 1980, so that the same flow gives the same file.
    if (index < 0 || zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(archive.get(), index, 0, (1 << 5) + 1, 0) != 0) {
      fail(zip_strerror(archive.get()));
    }
  };
  const auto add_doubles = [&](std::string_view name, std::string_view shape, int count,
                               auto value) {
    add(name, {"<f8", shape, count, sizeof(double),
               [value](int i, std::string& out) { append(out, std::vector{value(i)}); }});
  };
  const auto center = [cell = simulation.scene().cell_size()](int i) { return (i + 0.5) * cell; };
  add_doubles("time", "", 1, [&](int /*row*/) { return simulation.time(); });
  add_doubles("x", fmt::format("{},", grid.nx), grid.nx, center);
  add_doubles("y", fmt::format("{},", grid.ny), grid.ny, center);
  for (const FieldArray& array : field_arrays(monitor)) {
    const bool flags = array.name == "solid";
    add(array.name,
        {flags ? "|b1" : "<f4",
         fmt::format("{}, {}{}", grid.ny, grid.nx, array.components > 1 ? ", 2" : ""), grid.ny,
         (flags ? 1 : sizeof(float)) * grid.nx * array.components, [=](int y, std::string& out) {
           std::vector<float> row;
           array.read(y, row);
           flags ? append(out, std::vector<std::uint8_t>(row.begin(), row.end()))
                 : append(out, row);
         }});
  }
  if (zip_close(archive.get()) != 0) {
    fail(zip_strerror(archive.get()));
  }
  std::ignore = archive.release(); // zip_close has already freed the archive.
}

} // namespace eddyline
