#include "app/window/preferences.hpp"

#include "app/cli/options.hpp"
#include "app/results/json.hpp"
#include "app/results/recorder.hpp"
#include "sim/system/files.hpp"

#include <glib.h>

namespace eddyline {
namespace {

std::filesystem::path preferences_file() { return state_folder() / "window.json"; }

/// Calls `visit(name in the file, member)`.
template <class AnyPreferences, class Visit> void for_each_kept(AnyPreferences& kept, Visit visit) {
  visit("folder", kept.folder);
  visit("recent", kept.recent);
  visit("panels", kept.controls.panels);
  visit("tab", kept.controls.tab);
  visit("plots", kept.controls.watch.plots);
  visit("plot_height", kept.controls.plot_height);
  auto& recording = kept.controls.recording;
  visit("format", recording.format);
  visit("video_width", recording.size.x);
  visit("video_height", recording.size.y);
  visit("frame_rate", recording.frame_rate);
  visit("length", recording.length);
  visit("with_panels", recording.with_panels);
  visit("with_pointer", recording.with_pointer);
}

bool is_usable(const Controls& controls) {
  const Recording& recording = controls.recording;
  const auto [least, most] = std::minmax(recording.size.x, recording.size.y);
  return controls.tab <= Tab::study && controls.plot_height > 0 &&
         recording.format < kRecordingFormats.size() && least >= Recording::kSmallestSide &&
         most <= kLargestPicture && recording.frame_rate >= 1 &&
         recording.frame_rate <= Recording::kMostFrameRate;
}

} // namespace

std::filesystem::path state_folder() {
  return std::filesystem::path(g_get_user_state_dir()) / "eddyline";
}

Preferences Preferences::load() {
  try {
    const Json json = Json::parse(read_file(preferences_file(), 1 << 20));
    Preferences kept;
    for_each_kept(kept, [&](const char* name, auto& member) { member = json.value(name, member); });
    if (const glm::ivec2 size{json.value("width", 0), json.value("height", 0)};
        size.x >= 320 && size.y >= 200) {
      kept.size = size;
    }
    return is_usable(kept.controls) ? kept : Preferences{};
  } catch (const std::exception&) {
    return {};
  }
}

void Preferences::save() const {
  try {
    g_mkdir_with_parents(state_folder().c_str(), 0700);
    AtomicFile out(preferences_file(), AtomicFile::Readers::owner);
    Json json{{"width", size ? size->x : 0}, {"height", size ? size->y : 0}};
    for_each_kept(*this, [&](const char* name, const auto& member) { json[name] = member; });
    out.write(json_text(json));
    out.commit();
  } catch (const std::exception&) {
    return;
  }
}

void Preferences::add_recent(const std::filesystem::path& file) {
  constexpr std::size_t kMostRecent = 10;
  std::error_code ignored;
  const std::string path = weakly_canonical(absolute(file, ignored), ignored);
  recent = load().recent; // Another window may have added to them.
  std::erase_if(recent, [&](const std::string& each) {
    return each == path || !std::filesystem::exists(each, ignored);
  });
  recent.insert(recent.begin(), path);
  recent.resize(std::min(recent.size(), kMostRecent));
  save();
}

} // namespace eddyline
