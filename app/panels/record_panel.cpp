#include "app/cli/options.hpp"
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/results/recorder.hpp"

namespace eddyline {
namespace {

using namespace widgets;

void draw_presets(Recording& recording) {
  std::array<std::string_view, kRecordingPresets.size()> names;
  std::ranges::transform(kRecordingPresets, names.begin(), &RecordingPreset::name);
  const std::size_t now =
      std::ranges::find(kRecordingPresets, recording.size, &RecordingPreset::size) -
      kRecordingPresets.begin();
  if (const auto chosen =
          buttons({"preset", "Sets the format, the size and the frame rate"}, now, names, 3)) {
    const RecordingPreset& preset = kRecordingPresets[*chosen];
    recording.format = preset.format;
    recording.size = preset.size;
    recording.frame_rate = preset.frame_rate;
  }
}

void draw_format(Recording& recording) {
  std::array<std::string_view, kRecordingFormats.size()> formats;
  std::ranges::transform(kRecordingFormats, formats.begin(), &RecordingFormat::label);
  recording.format =
      choice({"Format", "Videos and GIFs need ffmpeg. A series holds every cell of every frame"},
             recording.format, formats)
          .value_or(recording.format);
  const auto side = [](double pixels) {
    return static_cast<int>(std::clamp<double>(pixels, Recording::kSmallestSide, kLargestPicture));
  };
  if (const auto size = pair({"Size", "Whatever the window's size. For screenshots too", "px"},
                             {double(recording.size.x), double(recording.size.y)})) {
    recording.size = {side(size->x), side(size->y)};
  }
  if (const auto rate =
          number({"Frame rate", "Frames for each second of video. A GIF has at most 50", "/s"},
                 recording.frame_rate)) {
    recording.frame_rate =
        static_cast<int>(std::clamp<double>(*rate, 1, Recording::kMostFrameRate));
  }
  About about("Length", "Seconds of video. Without a length, it records until you stop it", "s");
  about.may_be_empty = true;
  about.empty = "until stopped";
  if (const auto length = number(about, recording.length > 0 ? recording.length : kNoValue)) {
    recording.length = *length > 0 ? *length : 0;
  }
}

} // namespace

void draw_record_panel(Ui& ui) {
  Recording& recording = ui.controls.recording;
  ImGui::BeginDisabled(ui.recorded_seconds.has_value());
  draw_presets(recording);
  draw_format(recording);
  ImGui::EndDisabled();
  label("Show");
  tick({"Pointer", "Draw the pointer in the video"}, recording.with_pointer);
  ImGui::SameLine();
  tick({"Panels", "Record the whole window, not only the flow"}, recording.with_panels);
  heading("Labels");
  KeyEditor keys(ui, &Scene::view);
  keys.draw("caption");
  label("");
  keys.draw("color_bar", {"Colour bar"});
  ImGui::SameLine();
  keys.draw("clock");
  ImGui::Spacing();
  ui.command_if(button(ui.recorded_seconds ? "Stop recording" : "Start recording", "R"),
                Command::record);
  wrapped("Pan and zoom to place the frame. Recordings and screenshots go to the working folder.",
          kFaintText);
}

} // namespace eddyline
