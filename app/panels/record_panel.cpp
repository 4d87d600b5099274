#include "app/cli/options.hpp"
#include "app/panels/key_editor.hpp"
#include "app/panels/panels.hpp"

namespace eddyline {

void draw_record_panel(Ui& ui) {
  using namespace widgets;
  std::array<std::string_view, kRecordings.size()> formats;
  std::ranges::transform(kRecordings, formats.begin(), &Recording::label);
  Controls& controls = ui.controls;
  ImGui::BeginDisabled(ui.recorded_seconds.has_value());
  controls.recording =
      choice("Format", controls.recording, formats,
             "The first three need ffmpeg. A series holds every cell of every frame")
          .value_or(controls.recording);
  const auto number = [](const char* name, int& setting, int least, int most, const char* help) {
    setting = std::clamp(whole(name, setting, help).value_or(setting), least, most);
  };
  const char* const size_help = "In pixels, whatever the window's size. For screenshots too";
  number("Width", controls.video_size.x, 16, kLargestPicture, size_help);
  number("Height", controls.video_size.y, 16, kLargestPicture, size_help);
  number("Frame rate", controls.frame_rate, 1, 240,
         "Frames for each second of video. A GIF has at most 50");
  ImGui::EndDisabled();
  label("");
  tick("With the panels", controls.with_panels, "Record the whole window, not only the flow");
  const KeyEditor keys(ui, &Scene::view);
  label("");
  keys.control("Colour bar", "view.color_bar");
  ImGui::SameLine();
  keys.control("Time", "view.clock");
  keys.control("Caption", "view.caption");
}

} // namespace eddyline
