#include "sim/system/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace eddyline {
namespace {

File nameless_file() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "eddyline-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) {
    unlink(name.c_str());
  }
  return stream_of(descriptor, "r+b");
}

off_t offset_of(std::size_t place) { return static_cast<off_t>(place * sizeof(double)); }

} // namespace

void Spool::add(std::span<const double> numbers) {
  held_.insert(held_.end(), numbers.begin(), numbers.end());
  if (held_.size() >= next_spill_) {
    spill();
    next_spill_ = held_.size() + kHeld;
  }
}

void Spool::spill() {
  if (!file_) {
    file_ = nameless_file();
  }
  const ssize_t bytes = file_ ? pwrite(fileno(file_.get()), held_.data(),
                                       held_.size() * sizeof(double), offset_of(on_disk_))
                              : 0;
  const std::ptrdiff_t count = std::max<ssize_t>(bytes, 0) / ssize_t{sizeof(double)};
  held_.erase(held_.begin(), held_.begin() + count);
  on_disk_ += count;
}

void Spool::truncate(std::size_t count) {
  on_disk_ = std::min(on_disk_, count);
  held_.resize(count - on_disk_);
  next_spill_ = std::min(next_spill_, held_.size() + kHeld);
  if (on_disk_ == 0) {
    file_.reset();
  }
}

void Spool::read(std::size_t from, std::span<double> out) const {
  if (from < on_disk_) {
    const std::span part = out.first(std::min(out.size(), on_disk_ - from));
    if (pread(fileno(file_.get()), part.data(), part.size_bytes(), offset_of(from)) !=
        static_cast<ssize_t>(part.size_bytes())) {
      throw std::system_error(errno, std::generic_category(), "cannot read a temporary file");
    }
    out = out.subspan(part.size());
    from += part.size();
  }
  if (!out.empty()) {
    std::ranges::copy(std::span(held_).subspan(from - on_disk_, out.size()), out.begin());
  }
}

} // namespace eddyline
