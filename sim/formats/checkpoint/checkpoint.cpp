#include "sim/formats/checkpoint/checkpoint.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/checkpoint/cbor_depth.hpp"
#include "sim/formats/checkpoint/checkpoint_migration.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/capacity.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

namespace eddyline {

// The names of these fields are the names in the file. Renaming one needs a new version.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ramped, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ramp, start, length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Forcing, edges, openings, spins, ramp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trapped, depth, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Passage, width, walled, gap, reach, contraction,
                                                viscous, inertial, peak, storage, length, trapped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Triple, x, y, turn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BodyMotionState, place, velocity, earlier, owed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SmoothLoad, value, trend, started)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MovingState, motion, impulse, load)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedMotion, depth, time_step, states)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extremes, speed, vorticity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Markers::State, tracer_count, trail_head, trail_age)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Statistics, last, mean, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series::Count, statistics, first_time, last_time, started)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, from, to, mean, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series::Past, since, summaries)

void to_json(nlohmann::json& json, const Series& series) {
  json = {{"times", series.all().times},
          {"values", series.all().values},
          {"count", series.count()},
          {"past", series.past()}};
}

void from_json(const nlohmann::json& json, Series& series) {
  series = {json.at("times").get<std::vector<double>>(),
            json.at("values").get<std::vector<double>>(), json.at("count").get<Series::Count>(),
            json.value("past", Series::Past{})};
}

/// Calls `visit(name in the file, member)`.
template <class AnyProgress, class Visit> void for_each_saved(AnyProgress& progress, Visit visit) {
  visit("steps", progress.steps);
  visit("epoch_step", progress.epoch_step);
  visit("epoch_time", progress.epoch_time);
  visit("time_step", progress.time_step);
  visit("drive", progress.forcing);
  visit("passage", progress.passage);
  visit("seen", progress.seen);
  visit("next_glance", progress.early_check);
  visit("last_peak", progress.last_peak);
  visit("starting_mass", progress.starting_mass);
  visit("seepage", progress.seepage);
  visit("dye", progress.dye);
}
void to_json(nlohmann::json& json, const Progress& progress) {
  for_each_saved(progress, [&](const char* name, const auto& member) { json[name] = member; });
  if (progress.heavier) {
    json["heavier"] = *progress.heavier;
  }
  if (!progress.motion.states.empty()) {
    json["motion"] = progress.motion;
  }
}
void from_json(const nlohmann::json& json, Progress& progress) {
  for_each_saved(progress, [&](const char* name, auto& member) { json.at(name).get_to(member); });
  progress.motion = json.value("motion", SavedMotion{});
  if (json.contains("heavier")) {
    progress.heavier = json["heavier"].get<double>();
  }
}

// A figure that an older file lacks starts with no samples.
constexpr std::string_view saved_name(const LoadFigure& figure) { return figure.name; }
constexpr std::string_view saved_name(const FlowFigure& figure) { return figure.name; }
constexpr std::string_view saved_name(const FluidFigure& figure) { return figure.name; }
constexpr std::string_view saved_name(const PointFigure& figure) { return figure.saved_as; }
template <const auto& Table> void to_json(nlohmann::json& json, const Histories<Table>& histories) {
  json["name"] = histories.name;
  for (std::size_t row = 0; row < Table.size(); ++row) {
    json[saved_name(Table[row])] = histories.series[row];
  }
}
template <const auto& Table>
void from_json(const nlohmann::json& json, Histories<Table>& histories) {
  json.at("name").get_to(histories.name);
  for (std::size_t row = 0; row < Table.size(); ++row) {
    histories.series[row] = json.value(saved_name(Table[row]), Series{});
  }
}
void to_json(nlohmann::json& json, const Histories<kTotalFigures>& totals) { json = totals.series; }
void from_json(const nlohmann::json& json, Histories<kTotalFigures>& totals) {
  for (std::size_t row = 0; row < std::min(json.size(), totals.series.size()); ++row) {
    json.at(row).get_to(totals.series[row]);
  }
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Record, bodies, groups, walls, probes, line_points,
                                                edges, openings, lines, totals, changed_at,
                                                field_samples, fields_from, second_fluid)

namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

/// Several times the size of the largest scene plus the longest histories.
constexpr std::size_t kLargestHeader = std::size_t{512} << 20;
constexpr std::size_t kDeepestHeader = 16;

struct Preamble {
  std::array<char, 8> magic{'E', 'D', 'D', 'Y', 'C', 'K', 'P', 'T'};
  std::uint64_t version = 3;
  std::uint64_t header_bytes = 0;
};

template <class T> std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

class Checksum {
public:
  Checksum() { XXH3_64bits_reset(state_.get()); }
  void add(std::span<const std::byte> bytes) {
    XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  }
  [[nodiscard]] std::uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

private:
  Owned<XXH3_state_t, XXH3_freeState> state_{XXH3_createState()};
};

/// Calls `visit(place on the device, buffer)` for each piece of the markers' arrays.
template <class Byte, class Visit>
void in_pieces(const std::vector<std::span<Byte>>& arrays, const Visit& visit) {
  std::vector<std::byte> buffer;
  for (const std::span<Byte> array : arrays) {
    for (std::size_t at = 0; at < array.size(); at += buffer.size()) {
      buffer.resize(std::min(std::size_t{32} << 20, array.size() - at));
      visit(array.data() + at, std::span(buffer));
    }
  }
}

} // namespace

void save_checkpoint(const Monitor& monitor, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  Scene scene = without_folders(simulation.scene());
  fix_grid(scene);
  scene.lattice.precision = scene.precision();
  // A peak may depend on run.until, which is often raised when a run goes on.
  scene.reference.speed_given = scene.reference.speed_given || timing_of(scene).any;
  if (const Smoke* smoke = simulation.fields().markers().smoke()) {
    scene.view.smoke_detail = smoke->detail();
  }
  const std::vector<std::uint8_t> header =
      nlohmann::json::to_cbor({{"scene", format_scene(scene)},
                               {"progress", simulation.whole_progress()},
                               {"cell_values", simulation.fields().cell_values()},
                               {"cargo", simulation.fields().markers().state()},
                               {"record", monitor.record()},
                               {"history_bytes", monitor.history().saved_bytes()}});
  Preamble preamble;
  preamble.header_bytes = header.size();

  AtomicFile out(file);
  Checksum checksum;
  const auto write = [&](std::span<const std::byte> bytes) {
    checksum.add(bytes);
    out.write(bytes);
  };
  write(bytes_of(preamble));
  write(std::as_bytes(std::span(header)));
  for (const StateArray array : {StateArray::cells, StateArray::outflow, StateArray::watched}) {
    simulation.fields().save(array, write);
  }
  if (monitor.record().field_samples > 0) {
    simulation.fields().save(StateArray::averages, write);
  }
  in_pieces(simulation.fields().markers().arrays(),
            [&](const std::byte* held, std::span<std::byte> piece) {
              simulation.device().copy(piece.data(), held, piece.size());
              write(piece);
            });
  monitor.history().save(write);
  std::uint64_t sum = checksum.value();
  out.write(bytes_of(sum));
  out.commit();
}

bool is_checkpoint(const std::filesystem::path& file) {
  return lowercase(file.extension()) == ".ckpt";
}

void Checkpoint::refuse(const std::string& reason) const {
  throw InputError(fmt::format("cannot resume from {}: {}", path_.string(), reason));
}

void Checkpoint::read(std::span<std::byte> bytes) {
  if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    refuse("it is cut short, or is not a checkpoint");
  }
}

void Checkpoint::seek(std::size_t place) {
  if (std::fseek(file_.get(), static_cast<long>(place), SEEK_SET) != 0) {
    refuse("it is cut short");
  }
}

bool Checkpoint::sum_is_right() {
  const long place = std::ftell(file_.get());
  Checksum checksum;
  std::uint64_t expected = 0;
  std::vector<std::byte> block(std::size_t{1} << 20);
  seek(0);
  for (std::size_t at = 0; at + sizeof(expected) < size_; at += block.size()) {
    block.resize(std::min(block.size(), size_ - sizeof(expected) - at));
    read(block);
    checksum.add(block);
  }
  read(bytes_of(expected));
  return expected == checksum.value() && std::fseek(file_.get(), place, SEEK_SET) == 0;
}

void Checkpoint::verify(const Communicator& communicator) {
  if (!verified_ && communicator.any(communicator.is_root() && !sum_is_right())) {
    refuse("its checksum is wrong, so it has been cut short or altered");
  }
  verified_ = true;
}

Checkpoint::Checkpoint(std::filesystem::path file)
    : path_(std::move(file)), file_(open_to_read(path_)) {
  Preamble preamble;
  read(bytes_of(preamble));
  if (preamble.magic != Preamble{}.magic) {
    refuse("it is not a checkpoint");
  }
  if (preamble.version < 1 || preamble.version > Preamble{}.version) {
    refuse(fmt::format("its version is {}, and this Eddyline reads versions 1 to {}",
                       preamble.version, Preamble{}.version));
  }

  if (preamble.header_bytes > kLargestHeader) {
    refuse(fmt::format("its header is larger than the limit of {} MiB", kLargestHeader >> 20));
  }
  size_ = file_size(path_);
  if (preamble.header_bytes > size_) {
    refuse("it has been cut short or altered");
  }

  std::vector<std::uint8_t> bytes(preamble.header_bytes);
  read(std::as_writable_bytes(std::span(bytes)));
  if (!is_shallow_cbor(bytes, kDeepestHeader)) {
    refuse(fmt::format(
        "it has been altered: its header is malformed, or passes the limit of {} nested levels",
        kDeepestHeader));
  }
  version_ = preamble.version;
  try {
    nlohmann::json header = nlohmann::json::from_cbor(bytes);
    if (version_ < 3) { // `restore` fills these in.
      nlohmann::json& progress = header.at("progress");
      progress["seepage"] = nlohmann::json::object();
      progress["dye"] = 0.0;
      progress["passage"] = Passage{};
      progress["seen"] = Extremes{progress.at("fastest_seen"), 0};
    }
    header.at("scene").get_to(scene_text_);
    header.at("progress").get_to(progress_);
    markers_ = header.value("cargo", Markers::State{}); // Version 1 has no markers.
    header.at("record").get_to(record_);
    cell_values_ = header.value("cell_values", std::vector<int>{kDirections});
    history_bytes_ = std::min(header.value("history_bytes", std::size_t{0}), size_);
  } catch (const nlohmann::json::exception& error) {
    verify();
    refuse(fmt::format("it has been altered ({})", error.what()));
  }
  try {
    std::ignore = scene();
  } catch (const InputError&) {
    verify(); // A damaged file is the more likely cause, so check for that first.
    throw;
  }
  if (double(size_ - preamble.header_bytes) - double(history_bytes_) > 2 * bytes_needed(scene())) {
    refuse("it is far longer than its grid needs, so it has been altered");
  }
}

Scene Checkpoint::scene(std::span<const std::string> overrides) const {
  Scene scene = parse_scene(scene_text_, path_.string(), overrides, path_.parent_path());
  if (scene.view.smoke != SmokeRelease::off && version_ < 3) {
    scene.view.smoke_detail = scene.view.smoke_detail.value_or(1);
  }
  return scene;
}

void Checkpoint::restore(Simulation& simulation, Monitor& monitor, Scene next) {
  inherit_choices(simulation.scene(), next);
  if (SceneChange(simulation.scene(), next).grid) {
    refuse("the domain, its cells, its open air, the precision and the heavier fluid must stay as "
           "they were saved");
  }
  verify(simulation.device().communicator());
  std::optional<StillPressureRemoval> migration;
  if (version_ < 3) {
    progress_.passage = simulation.progress().passage;
    progress_.seen.vorticity = progress_.seen.speed / simulation.scene().cell_size();
    migration.emplace(simulation.scene(), progress_.time_step);
    migration->convert(progress_);
  }
  if (std::ssize(cell_values_) != simulation.levels().count() ||
      !std::ranges::all_of(cell_values_, [&](int values) {
        const int of_flow = values - values_of(simulation.scene().scalars());
        return of_flow == kDirections || of_flow == values_of(Collision::regularized);
      })) {
    refuse("its cells do not match its levels, so it has been altered");
  }
  std::size_t start = std::ftell(file_.get());
  const auto load = [&](StateArray array, std::span<const int> cell_values = {}) {
    const auto read_band = [&](Rows rows, std::size_t offset, std::span<std::byte> bytes) {
      seek(start + offset);
      read(bytes);
      if (migration) {
        migration->convert(array, rows, bytes);
      }
    };
    start += simulation.fields().load(array, read_band, cell_values);
  };
  simulation.resume(progress_, markers_, [&] {
    load(StateArray::cells, cell_values_);
    load(StateArray::outflow);
  });
  monitor.follow();
  load(StateArray::watched); // Resuming has checked the flow, which writes this array.
  if (record_.field_samples > 0) {
    simulation.fields().average(record_.field_samples);
    load(StateArray::averages);
  }
  seek(start);
  in_pieces(simulation.fields().markers().arrays(),
            [&](std::byte* held, std::span<std::byte> piece) {
              read(piece);
              simulation.device().copy(held, piece.data(), piece.size());
            });
  // Seek to the history, because tracers and smoke that were left out have not been read.
  seek(size_ - sizeof(std::uint64_t) - history_bytes_);
  monitor.history().load(history_bytes_, [&](std::span<std::byte> bytes) { read(bytes); });
  monitor.resume(record_);
  simulation.apply(with_folders_of(simulation.scene(), std::move(next)));
  monitor.follow();
}

} // namespace eddyline
