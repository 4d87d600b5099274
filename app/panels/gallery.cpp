#include "app/panels/gallery.hpp"

#include "app/panels/widgets.hpp"
#include "render/target.hpp"
#include "sim/core/embedded.hpp"

namespace eddyline {

std::span<const EmbeddedFile> gallery_files();

namespace {

using namespace widgets;

/// These come first. Any other subject follows.
constexpr auto kFirstSubjects =
    words("Wakes", "Wings", "Channels", "Heat and dye", "Two fluids", "Vortices");

} // namespace

std::string_view gallery_picture(std::string_view scene) {
  const auto found =
      std::ranges::find(gallery_files(), std::string(scene) + ".png", &EmbeddedFile::name);
  return found != gallery_files().end() ? found->bytes : "";
}

bool Gallery::draw_tile(const BuiltInScene& scene, float width) {
  if (!textures_.contains(scene.name)) {
    textures_.emplace(scene.name, texture_of(decode_png(gallery_picture(scene.name))));
  }
  const Vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const Vec2 end = corner + Vec2{width, width / 2};
  const bool clicked =
      ImGui::InvisibleButton(std::string(scene.name).c_str(), {width, (width / 2) + em(1.5F)});
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddImageRounded(textures_.at(scene.name).get(), to_im(corner), to_im(end), {0, 0}, {1, 1},
                       IM_COL32_WHITE, em(0.3F));
  const bool hovered = ImGui::IsItemHovered();
  if (hovered) {
    draw.AddRect(to_im(corner), to_im(end), ImGui::GetColorU32(kAccent), em(0.3F), 0, em(0.14F));
  }
  draw.AddText(to_im({corner.x, end.y + em(0.2F)}),
               ImGui::GetColorU32(hovered ? kAccent : kPlainText), scene.title.data(),
               scene.title.data() + scene.title.size());
  describe(fmt::format("gallery.{}", scene.name), scene.summary);
  return clicked;
}

void Gallery::draw(Ui& ui) {
  bool& open = ui.controls.show_gallery;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowSize(
      {std::min(window.x - em(2), em(86)), std::min(window.y - em(2), em(52))});
  if (!begin_modal("Gallery", open, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
    return;
  }
  std::vector<BuiltInScene> scenes = built_in_scenes();
  std::ranges::sort(scenes, {}, [](const BuiltInScene& scene) {
    return std::tuple{std::ranges::find(kFirstSubjects, scene.subject), scene.subject, scene.title};
  });
  if (ImGui::BeginChild("scenes", {0, -ImGui::GetFrameHeightWithSpacing()})) {
    const float width = em(11.2F);
    for (std::string_view subject; const BuiltInScene& scene : scenes) {
      if (std::exchange(subject, scene.subject) != scene.subject) {
        heading(std::string(subject).c_str());
      } else if (ImGui::SameLine(0, em(0.8F)); ImGui::GetContentRegionAvail().x < width) {
        ImGui::NewLine();
      }
      const bool chosen = draw_tile(scene, width);
      ui.command_if(chosen, Command::open_built_in, std::string(scene.name));
      open = open && !chosen;
    }
  }
  ImGui::EndChild();
  if (button("Close", "Escape") || ImGui::IsKeyPressed(ImGuiKey_Escape) || !open) {
    open = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

} // namespace eddyline
