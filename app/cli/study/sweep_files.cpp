#include "app/cli/study/sweep_files.hpp"

#include "app/cli/study/sweep_table.hpp"
#include "app/figures/chart.hpp"
#include "app/results/result_files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/system/clock.hpp"
#include "sim/system/destinations.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <set>

namespace eddyline {
namespace {

namespace fs = std::filesystem;

/// Drawing processes every result, so the plots are not redrawn after each quick case. They are
/// redrawn when the results have grown by a quarter, or after this many seconds.
constexpr double kSecondsBetweenPlots = 2;

bool is_table(const fs::path& file) { return lowercase(file.extension()) == ".csv"; }

fs::path journal_of(const fs::path& table) { return table.string() + ".resume"; }

std::string line_of(const Json& json) { return json_text(json) + "\n"; }

Destinations claim_all(const ParameterSweep& sweep, const fs::path& scene_file,
                       const std::vector<std::string>& files,
                       const std::vector<std::string>& own_files) {
  std::vector inputs{scene_file};
  for (const Case& which : sweep.cases()) {
    if (which.scene) {
      inputs = inputs_of(*which.scene, std::move(inputs));
    }
  }
  Destinations destinations(std::move(inputs));
  for (const fs::path file : files) {
    if (const std::string ending = lowercase(file.extension());
        !is_table(file) && ending != ".png" && ending != ".svg") {
      throw InputError(fmt::format("cannot save {}: a sweep writes a .csv table, or a .png or .svg "
                                   "plot; --each saves a file for each case",
                                   file.string()));
    }
    destinations.claim(file);
  }
  destinations.claim(journal_of(files[0]));
  for (const std::string& file : own_files) {
    destinations.claim(series_of(file));
  }
  return destinations;
}

} // namespace

SavedSweep::SavedSweep(ParameterSweep sweep, const NamedScene& origin, SweepOutputs outputs,
                       std::optional<std::int64_t> most_steps)
    : sweep_(std::move(sweep)), files_(std::move(outputs.files)), plots_(std::move(outputs.plots)),
      own_files_(std::move(outputs.own_files)) {
  std::ignore = plots_of(sweep_, plots_); // A choice that cannot be plotted is refused now.
  std::set<std::string> seen;
  std::erase_if(files_, [&](const std::string& file) { return !seen.insert(file).second; });
  if (files_.empty()) {
    files_ = {origin.name + "-sweep.csv", origin.name + "-sweep.png"};
  }
  const Destinations destinations = claim_all(sweep_, origin.file, files_, own_files_);
  journal_ = journal_of(files_[0]);
  // A result's key is a hash of all its inputs, so that a changed scene is run again.
  for (const Case& which : sweep_.cases()) {
    const std::string inputs = fmt::format(
        "{}{} {} {} {}", fmt::join(which.values, " "),
        own_files_.empty()
            ? ""
            : file_of_case(fmt::to_string(fmt::join(own_files_, " ")), marks_.size()).string(),
        most_steps.value_or(-1), which.scene ? which.scene->domain.nx : 0,
        which.scene ? format_scene(*which.scene) : "");
    marks_.push_back(fmt::format("{:016x}", std::hash<std::string>{}(inputs)));
  }

  const Json own = read_journal();
  std::vector<fs::path> others;
  std::ranges::copy_if(files_, std::back_inserter(others), [&](const std::string& file) {
    return std::count(own.begin(), own.end(), Json(file)) == 0;
  });
  std::vector<std::string> moves;
  for (const auto& [file, aside] : destinations.set_aside(others)) {
    moves.push_back(fmt::format("{} is now {}", file.string(), aside.string()));
    if (file == files_[0] && exists(journal_)) { // That sweep can resume under its new name.
      rename(journal_, journal_of(aside));
    }
  }
  for (const std::string& file : own_files_) {
    std::vector<fs::path> earlier;
    for (const auto& [number, path] : series_of(file).existing()) {
      if (number >= std::ssize(marks_) || sweep_.result(number).is_null()) {
        earlier.push_back(path);
      }
    }
    if (!earlier.empty()) {
      moves.push_back(fmt::format("files like {} are now in {}", earlier[0].string(),
                                  destinations.set_aside(series_of(file), earlier).string()));
    }
  }
  if (!moves.empty()) {
    set_aside_ = fmt::format("the earlier {}", fmt::join(moves, ", and "));
  }
}

// Each line is an object, with `files` or with results by their marks.
Json SavedSweep::read_journal() {
  std::unordered_map<std::string, Json> entries;
  std::ifstream lines(journal_);
  for (std::string line; std::getline(lines, line);) {
    if (const Json json = Json::parse(line, nullptr, false); json.is_object()) {
      for (const auto& [mark, value] : json.items()) {
        entries[mark] = value;
      }
    }
  }
  const Json files = entries["files"];
  entries.erase("files");
  std::set<std::string> used;
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    if (const auto found = entries.find(marks_[i]);
        found != entries.end() && found->second.is_object()) {
      sweep_.adopt(i, found->second);
      used.insert(marks_[i]);
    }
  }
  return used.size() == entries.size() ? files : Json();
}

std::string SavedSweep::journal_line(std::size_t index) const {
  const Json& result = sweep_.result(index);
  return result.is_object() && succeeded(result) ? line_of({{marks_[index], result}}) : "";
}

void SavedSweep::draw(const Listener& listener) const {
  const std::vector<Plot> plots = plots_of(sweep_, plots_);
  for (const std::string& file : files_) {
    if (!is_table(file)) {
      save_chart(plots, file);
    }
  }
  if (listener.plots) {
    listener.plots(plots);
  }
}

bool SavedSweep::run(CaseRunner runner, const Listener& listener) {
  runner.own_files = own_files_;
  std::string known = line_of({{"files", files_}});
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    known += journal_line(i);
  }
  write_file(journal_, known);
  GrowingFile journal(journal_);
  std::vector<SweepTable> tables;
  for (const std::string& file : files_) {
    if (is_table(file)) {
      tables.emplace_back(file, sweep_.keys());
    }
  }
  draw({});

  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    missing.insert(missing.end(), sweep_.result(i).is_null() ? 1 : 0, i);
  }
  std::size_t tabled = 0; // The rows keep the order of the cases.
  const auto add_rows = [&](bool past_gaps) {
    for (; tabled < marks_.size() && (past_gaps || !sweep_.result(tabled).is_null()); ++tabled) {
      for (SweepTable& table : tables) {
        sweep_.result(tabled).is_null() ? void() : table.add(sweep_.result(tabled));
      }
    }
  };
  add_rows(false);
  std::size_t drawn = 0;
  Clock::time_point drawn_at = Clock::now();
  const bool going =
      runner.run_some(sweep_.cases(), missing, [&](std::size_t i, const Json& result) {
        sweep_.adopt(i, result);
        journal.add(journal_line(i));
        add_rows(false);
        if (listener.result) {
          listener.result(sweep_.result(i));
        }
        if (4 * tabled >= 5 * drawn || seconds_since(drawn_at) > kSecondsBetweenPlots) {
          draw(listener);
          drawn = tabled + 1;
          drawn_at = Clock::now();
        }
      });
  add_rows(true);
  draw(listener);
  if (going) {
    fs::remove(journal_);
  }
  return going;
}

} // namespace eddyline
