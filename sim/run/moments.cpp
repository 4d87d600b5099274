// The calls of Simulation that copy a flow on its device, and go back to the copy.
#include "sim/run/simulation.hpp"

namespace eddyline {
namespace {

/// This rank's cells and outflow, for one level after another.
std::vector<std::span<std::byte>> state_arrays(const Levels& levels) {
  std::vector<std::span<std::byte>> arrays;
  for (int level = 0; level < levels.count(); ++level) {
    const BlockState state = levels[level].block->state();
    arrays.insert(arrays.end(), {state.cells.own_bytes(), state.outflow.own_bytes()});
  }
  return arrays;
}

template <class Arrays> std::size_t total_size(const Arrays& arrays) {
  std::size_t bytes = 0;
  for (const auto& array : arrays) {
    bytes += array.size();
  }
  return bytes;
}

template <class Arrays>
void copy_arrays(const Device& device, const Arrays& arrays,
                 std::vector<Buffer<std::byte>>& copies) {
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    Buffer<std::byte>& copy = i < copies.size() ? copies[i] : copies.emplace_back(device);
    copy.reserve(arrays[i].size());
    if (!arrays[i].empty()) {
      device.queue_copy(copy.data(), arrays[i].data(), arrays[i].size());
    }
  }
}

} // namespace

std::size_t Moment::bytes() const { return total_size(flow) + total_size(marker_arrays); }

std::size_t Simulation::moment_bytes() const {
  return total_size(state_arrays(*levels_)) + total_size(fields().markers().arrays());
}

void Simulation::capture(Moment& moment, bool with_markers) const {
  moment.scene = *scene_;
  moment.progress = whole_progress();
  moment.markers.reset();
  copy_arrays(*device_, state_arrays(*levels_), moment.flow);
  if (with_markers) {
    moment.markers = fields().markers().state();
    copy_arrays(*device_, fields().markers().arrays(), moment.marker_arrays);
    if (const Smoke* smoke = fields().markers().smoke()) {
      moment.scene.view.smoke_detail = smoke->detail();
    }
  }
  device_->finish();
}

void Simulation::return_to(const Moment& moment) {
  fields_->markers() = {};
  replace_scene(moment.scene, moment.progress);
  const std::vector<std::span<std::byte>> arrays = state_arrays(*levels_);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    (*levels_)[static_cast<int>(i / 2)].block->edit(WriteState([&](const BlockState& /*state*/) {
      device_->copy(arrays[i].data(), moment.flow[i].data(), arrays[i].size());
    }));
  }
  unprojected_ = false;
  status_.divergence.reset();
  mark_changed();

  Markers& markers = fields_->markers();
  markers = markers.prepared(*device_, *scene_, {});
  if (moment.markers) {
    markers = markers.resumed(*device_, *scene_, *moment.markers);
  }
  markers.start(*(*levels_)[0].block);
  for (std::size_t i = 0; moment.markers && i < markers.arrays().size(); ++i) {
    const std::span<std::byte> array = markers.arrays()[i];
    device_->copy(array.data(), moment.marker_arrays[i].data(), array.size());
  }
  if (status_.last_good_time > time()) { // That state lies in a future that may not come.
    save_snapshot();
  }
}

void Simulation::keep_last_good_state() {
  wants_snapshots_ = true;
  save_snapshot();
}

void Simulation::save_snapshot() {
  if (!wants_snapshots_) {
    return;
  }
  // A new copy must leave room for edits, the screen and other programs.
  if (!snapshot_ && device_->communicator().any(device_->free_bytes() / device_->sharers() <
                                                total_size(state_arrays(*levels_)) * 3 / 2)) {
    return;
  }
  status_.last_good_time.reset();
  try {
    capture(snapshot_ ? *snapshot_ : snapshot_.emplace(), false);
    status_.last_good_time = time();
  } catch (const std::bad_alloc&) {
    if (device_->communicator().size() > 1) {
      throw; // The other ranks have their copies.
    }
    snapshot_.reset();
  }
}

void Simulation::rewind() {
  if (status_.last_good_time) {
    Scene wanted = *scene_;
    return_to(*snapshot_);
    apply(std::move(wanted));
    check();
  }
}

} // namespace eddyline
