#include "app/panels/file_dialog.hpp"

#include "app/panels/widgets.hpp"
#include "sim/core/text.hpp"

#include <imgui_stdlib.h>

namespace eddyline {

namespace fs = std::filesystem;

void FileDialog::ask_to_open(std::string title, const fs::path& near,
                             std::vector<std::string> endings) {
  endings_ = std::move(endings);
  ask(std::move(title), near.parent_path() / "", false);
}

void FileDialog::ask_to_save(std::string title, const fs::path& stem, std::string ending) {
  endings_ = {std::move(ending)};
  ask(std::move(title), stem.string() + endings_.front(), true);
}

void FileDialog::ask(std::string title, const fs::path& path, bool saving) {
  title_ = std::move(title);
  open_ = true;
  saving_ = saving;
  enter(path.has_parent_path() ? path.parent_path() : ".");
  name_ = path.filename().string();
}

bool FileDialog::wanted(const std::string& name) const {
  return std::ranges::any_of(
      endings_, [&](const std::string& ending) { return lowercase(name).ends_with(ending); });
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error; // A folder that cannot be read shows as empty.
  folder_ = fs::weakly_canonical(folder, error);
  to_replace_.clear();
  entries_ = {"../"};
  for (fs::directory_iterator each(folder_, error); each != fs::directory_iterator();
       each.increment(error)) {
    const std::string name = each->path().filename().string();
    if (const bool is_folder = each->is_directory(error);
        !name.starts_with('.') && (is_folder || wanted(name))) {
      entries_.push_back(is_folder ? name + "/" : name);
    }
  }
  std::ranges::sort(entries_, {},
                    [](const std::string& name) { return std::pair{!name.ends_with('/'), name}; });
}

void FileDialog::choose(Ui& ui) {
  std::error_code error;
  fs::path file = folder_ / name_;
  if (fs::is_directory(file, error)) {
    enter(file);
    name_.clear();
    return;
  }
  if (saving_ && !wanted(file.filename())) {
    file += endings_.front();
  }
  if (saving_ && fs::exists(file, error) && file != to_replace_) {
    to_replace_ = file;
    return;
  }
  (saving_ ? ui.to_save : ui.to_open) = file.string();
  open_ = false;
}

void FileDialog::draw(Ui& ui) {
  using namespace widgets;
  if (!begin_modal((title_ + "###file").c_str(), open_)) {
    return;
  }
  wrapped(folder_.string(), kFaintText);
  bool chosen = false;
  if (ImGui::BeginListBox("##entries", {em(30), em(15)})) {
    for (const std::string& name : entries_) {
      if (entry(name, name == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
        name_ = name;
        chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
      }
    }
    ImGui::EndListBox();
  }
  if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      !ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(em(30));
  chosen = ImGui::InputTextWithHint("##name", "a name, or a whole path", &name_,
                                    ImGuiInputTextFlags_EnterReturnsTrue |
                                        ImGuiInputTextFlags_AutoSelectAll) ||
           chosen;
  if (!to_replace_.empty()) {
    wrapped(to_replace_.filename().string() + " exists. Save again to replace it.", kCaution);
  }
  if (button(saving_ ? "Save" : "Open", "Enter", !name_.empty()) || chosen) {
    choose(ui);
  }
  ImGui::SameLine();
  if (button("Cancel", "Escape") || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    open_ = false;
  }
  if (!open_) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

} // namespace eddyline
