#include "sim/run/history.hpp"

#include "sim/core/error.hpp"
#include "sim/run/monitor.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

/// Calls `visit(kind, name, quantity, series)` for each column.
template <class Visit> void for_each_column(const Record& record, const Visit& visit) {
  for (const LoadList& list : kLoadLists) {
    for (const LoadHistory& loads : record.*list.histories) {
      for (std::size_t row = 0; row < kLoadFigures.size(); ++row) {
        if (is_recorded(kLoadFigures[row], loads.series[row])) {
          visit(list.kind, loads.name, kLoadFigures[row].name, loads.series[row]);
        }
      }
    }
  }
  for (const ProbeHistory& probe : record.probes) {
    for (std::size_t row = 0; row < kPointFigures.size(); ++row) {
      if (is_recorded(kPointFigures[row], probe.series[row])) {
        visit("probe", probe.name, kPointFigures[row].name, probe.series[row]);
      }
    }
  }
  for (const FlowList& list : kFlowLists) {
    for (const FlowHistory& flows : record.*list.histories) {
      for (std::size_t row = 0; row < kFlowFigures.size(); ++row) {
        if (is_recorded(kFlowFigures[row], flows.series[row])) {
          visit(list.kind, flows.name, kFlowFigures[row].name, flows.series[row]);
        }
      }
    }
  }
  for (std::size_t row = 0; row < kFluidFigures.size(); ++row) {
    if (is_recorded(kFluidFigures[row], record.second_fluid.series[row])) {
      visit("second_fluid", "", kFluidFigures[row].name, record.second_fluid.series[row]);
    }
  }
}

double value_at(const Series& series, double time) {
  const std::span<const double> times = series.all().times;
  if (!times.empty() && times.back() == time) {
    return series.last();
  }
  const std::span<const double> found = series.between(time, time).values;
  return found.empty() ? kNoValue : found[0];
}

void require_sense(bool holds) {
  if (!holds) {
    throw InputError("the history in the checkpoint has been altered");
  }
}

} // namespace

void History::record_rows(const Record& record) {
  if (!on_) {
    return;
  }
  series_.clear();
  const Series* oldest = nullptr;
  for_each_column(record, [&](const char* /*kind*/, const std::string& /*name*/,
                              std::string_view quantity, const Series& series) {
    series_.push_back(&series);
    // The Poisson solves are sampled at other times, and those times do not create rows.
    if (quantity != "p_poisson" &&
        (oldest == nullptr || series.all().times.size() > oldest->all().times.size())) {
      oldest = &series;
    }
  });
  if (series_.size() != present_.size()) {
    name_columns(record);
  }
  if (oldest == nullptr) {
    return;
  }
  const std::span<const double> times =
      oldest->between(last_time_.value_or(std::numeric_limits<double>::lowest())).times;
  if (!times.empty() && times.back() == last_time_) {
    remove_last_row();
  }
  for (const double time : times) {
    if (time != last_time_) {
      add_row(time);
    }
  }
}

void History::follow(const Record& record, double time, bool renamed) {
  if (time == 0) {
    clear();
  }
  while (last_time_ > time) {
    remove_last_row();
  }
  if (on_ && (renamed || present_.empty())) {
    name_columns(record);
  }
  if (chunks_.empty()) { // An older checkpoint has no table, but its record has samples.
    record_rows(record);
  }
}

void History::switch_off() {
  *this = {};
  on_ = false;
}

void History::clear() {
  const bool on = on_;
  *this = {};
  on_ = on;
}

std::size_t History::number_of(const std::string& heading) {
  const auto [entry, added] = numbers_.emplace(heading, names_.size());
  if (added) {
    names_.push_back(heading);
  }
  return entry->second;
}

void History::name_columns(const Record& record) {
  present_.clear();
  // A fixed word precedes each name, so a spreadsheet never reads it as a formula or a number.
  for_each_column(record, [&](const char* kind, const std::string& name, std::string_view quantity,
                              const Series& /*series*/) {
    present_.push_back(
        double(number_of(fmt::format("{}{}{}.{}", kind, name.empty() ? "" : ".", name, quantity))));
  });
  chunk_checked_ = false;
}

std::vector<double> History::columns_of(const Chunk& chunk) const {
  std::vector<double> columns(chunk.columns);
  spool_.read(chunk.start, columns);
  return columns;
}

void History::add_row(double time) {
  if (chunks_.empty() || (!chunk_checked_ && columns_of(chunks_.back()) != present_)) {
    chunks_.push_back({spool_.size(), present_.size(), 0});
    spool_.add(present_);
  }
  chunk_checked_ = true;
  std::vector<double> row(series_.size() + 1, time);
  std::ranges::transform(series_, row.begin() + 1,
                         [&](const Series* series) { return value_at(*series, time); });
  spool_.add(row);
  ++chunks_.back().rows;
  last_time_ = time;
}

void History::remove_last_row() {
  Chunk& chunk = chunks_.back();
  --chunk.rows;
  spool_.truncate(chunk.rows > 0 ? chunk.place_of(chunk.rows) : chunk.start);
  if (chunk.rows == 0) {
    chunks_.pop_back();
    chunk_checked_ = false;
  }
  last_time_.reset();
  if (!chunks_.empty()) {
    spool_.read(chunks_.back().place_of(chunks_.back().rows - 1), {&last_time_.emplace(), 1});
  }
}

std::vector<std::size_t> History::columns_in_use() const {
  std::vector<std::size_t> columns;
  std::vector<bool> seen(names_.size());
  const auto add = [&](const std::vector<double>& numbers) {
    for (const double each : numbers) {
      if (const auto number = static_cast<std::size_t>(each); !seen[number]) {
        seen[number] = true;
        columns.push_back(number);
      }
    }
  };
  add(present_);
  for (const Chunk& chunk : chunks_) {
    add(columns_of(chunk));
  }
  std::ranges::stable_partition(
      columns, [&](std::size_t number) { return is_leading_column(names_[number]); });
  return columns;
}

std::vector<std::string> History::headings() const {
  std::vector<std::string> headings;
  for (const std::size_t number : columns_in_use()) {
    headings.push_back(names_[number]);
  }
  return headings;
}

std::size_t History::rows() const {
  return std::transform_reduce(chunks_.begin(), chunks_.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Chunk::rows));
}

void History::read(std::size_t first,
                   const std::function<void(std::span<const double>)>& visit) const {
  const std::vector<std::size_t> in_use = columns_in_use();
  std::vector<std::size_t> place_in_row(names_.size());
  for (std::size_t i = 0; i < in_use.size(); ++i) {
    place_in_row[in_use[i]] = i + 1;
  }
  for (const Chunk& chunk : chunks_) {
    const std::vector<double> columns = columns_of(chunk);
    std::vector<double> stored(chunk.columns + 1);
    std::vector<double> row(in_use.size() + 1, kNoValue);
    for (std::size_t index = first; index < chunk.rows; ++index) {
      spool_.read(chunk.place_of(index), stored);
      row[0] = stored[0];
      for (std::size_t i = 0; i < columns.size(); ++i) {
        row[place_in_row[static_cast<std::size_t>(columns[i])]] = stored[i + 1];
      }
      visit(row);
    }
    first -= std::min(first, chunk.rows);
  }
}

std::size_t History::saved_bytes() const {
  std::size_t bytes = sizeof(std::uint64_t) * (1 + names_.size() + (2 * chunks_.size()));
  for (const std::string& name : names_) {
    bytes += name.size();
  }
  return bytes + (sizeof(double) * spool_.size());
}

void History::save(const std::function<void(std::span<const std::byte>)>& write) const {
  const auto write_count = [&](std::uint64_t count) { write(std::as_bytes(std::span(&count, 1))); };
  write_count(names_.size());
  for (const std::string& name : names_) {
    write_count(name.size());
    write(std::as_bytes(std::span(name)));
  }
  std::vector<double> piece;
  for (const Chunk& chunk : chunks_) {
    write_count(chunk.columns);
    write_count(chunk.rows);
    for (std::size_t at = chunk.start; at < chunk.place_of(chunk.rows); at += piece.size()) {
      piece.resize(std::min(Spool::kHeld, chunk.place_of(chunk.rows) - at));
      spool_.read(at, piece);
      write(std::as_bytes(std::span(piece)));
    }
  }
}

void History::load(std::size_t bytes, const std::function<void(std::span<std::byte>)>& read) {
  clear();
  if (!on_ || bytes == 0) {
    return;
  }
  const auto read_bytes = [&](std::span<std::byte> out) {
    require_sense(out.size() <= bytes);
    read(out);
    bytes -= out.size();
  };
  // Reads a count of the items that follow, each of which takes at least `each` bytes.
  const auto read_count = [&](std::size_t each) {
    std::uint64_t count = 0;
    read_bytes(std::as_writable_bytes(std::span(&count, 1)));
    require_sense(count <= bytes / each);
    return count;
  };
  for (std::size_t left = read_count(sizeof(std::uint64_t)); left > 0; --left) {
    std::string name(read_count(1), ' ');
    read_bytes(std::as_writable_bytes(std::span(name)));
    number_of(name);
  }
  while (bytes > 0) {
    std::vector<double> numbers(read_count(sizeof(double)));
    const Chunk chunk{spool_.size(), numbers.size(),
                      read_count(sizeof(double) * (numbers.size() + 1))};
    read_bytes(std::as_writable_bytes(std::span(numbers)));
    require_sense(chunk.rows > 0 && std::ranges::all_of(numbers, [&](double number) {
                    return number >= 0 && number < double(names_.size());
                  }));
    spool_.add(numbers);
    numbers.resize(chunk.columns + 1);
    for (std::size_t row = 0; row < chunk.rows; ++row) {
      read_bytes(std::as_writable_bytes(std::span(numbers)));
      spool_.add(numbers);
    }
    chunks_.push_back(chunk);
    last_time_ = numbers[0];
  }
}

} // namespace eddyline
