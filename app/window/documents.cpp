#include "app/window/documents.hpp"

#include "app/cli/results.hpp"
#include "app/panels/state/body_edits.hpp"
#include "app/panels/widgets.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/run/capacity.hpp"

namespace eddyline {

using namespace widgets;

std::string introduction(const NamedScene& document) {
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (scene.name == document.name && document.file.empty()) {
      return std::string(scene.summary);
    }
  }
  return {};
}

void Documents::leaving(std::function<void()> work) {
  pending_ = std::move(work);
  asked_to_quit_ = false;
  question_ = Question::unsaved;
  if (!host_.session.unsaved()) {
    go_on();
  }
}

void Documents::go_on() {
  question_ = Question::none;
  if (const auto work = std::exchange(pending_, {})) {
    work();
  }
}

void Documents::execute(Command command) {
  const NamedScene& document = host_.session.document();
  switch (command) {
  case Command::open:
    opening_ = true;
    dialog_.ask_to_open("Open a scene or a checkpoint", document.file, {".toml", ".ckpt"});
    return;
  case Command::import_body:
    dialog_.ask_to_open("Import a body", document.file,
                        {".dat", ".csv", ".txt", ".png", ".jpg", ".jpeg", ".svg"});
    return;
  case Command::save:
  case Command::save_anyway:
  case Command::save_as:
    exporting_ = false;
    question_ = Question::none;
    if (command == Command::save_as || document.file.empty()) {
      dialog_.ask_to_save("Save the scene", document.file.parent_path() / document.name, ".toml");
    } else if (command == Command::save && changed_on_disk(document)) {
      question_ = Question::changed_on_disk;
    } else {
      save(std::filesystem::path(document.file));
    }
    return;
  case Command::save_checkpoint:
    ask_to_export(".ckpt");
    return;
  case Command::discard:
    go_on();
    return;
  case Command::recover:
    if (!recovery_.offer()) {
      return;
    }
    leaving([this] {
      host_.open(recovery_.offer().value());
      host_.session.mark_unsaved();
      recovery_.close_offer();
    });
    return;
  case Command::quit:
    // A second request quits at once. The next start offers to recover the drawing.
    if (question_ == Question::unsaved && asked_to_quit_) {
      host_.quit();
      return;
    }
    leaving([this] {
      recovery_.forget();
      host_.quit();
    });
    asked_to_quit_ = true;
    return;
  default:
    return;
  }
}

void Documents::open_file(const std::filesystem::path& file) {
  const bool scene = std::exchange(opening_, false) || lowercase(file.extension()) == ".toml";
  if (is_checkpoint(file)) {
    leaving([this, file] { resume(file); });
  } else if (scene) {
    leaving([this, document = load_scene(file)] { host_.open(document); });
  } else {
    const Body body = import_body(host_.session.scene(), file);
    host_.session.edit([&](Scene& next) {
      // The first body sets the reference length, as it does in a scene file.
      if (next.bodies.empty()) {
        next.reference.length = natural_length(body.shape, runs_along_y(next));
      }
      next.bodies.push_back(body);
    });
    host_.session.end_gesture();
    host_.controls.selected = body.name;
    host_.controls.tool = Tool::select;
    host_.controls.show_bodies = true;
    host_.tell("Imported " + file.filename().string());
  }
}

void Documents::open_built_in(const std::string& name) {
  leaving([this, document = load_built_in(name)] { host_.open(document); });
}

void Documents::resume(const std::filesystem::path& checkpoint,
                       std::span<const std::string> overrides) {
  Checkpoint saved(checkpoint);
  const Scene scene = saved.scene(overrides);
  {
    const Runner::Access state = host_.runner.access();
    require_room(saved.scene(), state->simulation.device(), double(state->simulation.bytes()));
  }
  saved.verify();
  host_.open({saved.scene(), checkpoint.stem(), {}});
  {
    const Runner::Access state = host_.runner.access();
    state->simulation.reset();
    saved.restore(state->simulation, state->monitor, saved.scene());
    state->paused = host_.controls.paused = true;
    host_.tell(fmt::format("Opened {} at step {}, paused", checkpoint.filename().string(),
                           state->simulation.steps()));
  }
  host_.session.edit([&](Scene& next) { next = scene; });
}

void Documents::ask_to_export(std::string_view ending) {
  const NamedScene& document = host_.session.document();
  exporting_ = true;
  dialog_.ask_to_save(ending == ".ckpt" ? "Save a checkpoint" : "Export",
                      document.file.parent_path() / document.name, std::string(ending));
}

void Documents::save(const std::filesystem::path& file) {
  const auto next = std::exchange(pending_, {});
  if (exporting_) {
    Destinations(inputs_of(host_.session.scene(), {host_.session.document().file})).claim(file);
    const Runner::Access state = host_.runner.access();
    state->simulation.fields().poisson().set_time_limit({});
    save_result(state->monitor, file);
  } else {
    host_.session.save_as(file);
  }
  host_.tell("Saved " + file.string());
  if (next) {
    next();
  }
}

void Documents::draw(Ui& ui, const Canvas& canvas) {
  recovery_.keep(host_.session.document(), host_.session.unsaved());
  const bool was_open = dialog_.is_open();
  dialog_.draw(ui);
  if (was_open && !dialog_.is_open() && !ui.to_save && !ui.to_open) {
    opening_ = false;
    pending_ = {};
  }
  draw_question(ui);
  if (recovery_.offer()) {
    draw_offer(ui, canvas);
  }
}

void Documents::draw_question(Ui& ui) {
  const bool changed = question_ == Question::changed_on_disk;
  const char* title = changed ? "The file has changed###question" : "Unsaved changes###question";
  if (!begin_modal(title, question_ != Question::none)) {
    return;
  }
  const NamedScene& document = host_.session.document();
  text(changed ? fmt::format("Another program has changed {}. Saving would replace those changes.",
                             document.file.filename().string())
               : fmt::format("Save the changes to {}?", document.name));
  ImGui::Spacing();
  const auto answer = [&](const char* name, const char* help, ImGuiKey key) {
    const bool given =
        button(name, help) || (ImGui::IsKeyPressed(key, false) && !ImGui::IsWindowAppearing());
    ImGui::SameLine();
    question_ = given ? Question::none : question_;
    return given;
  };
  ui.command_if(answer(changed ? "Save as…" : "Save", "Enter", ImGuiKey_Enter),
                changed ? Command::save_as : Command::save);
  if (changed ? answer("Replace", "Let the other program's changes go (Y)", ImGuiKey_Y)
              : answer("Don't save", "Let the changes go (N)", ImGuiKey_N)) {
    ui.commands.push_back(changed ? Command::save_anyway : Command::discard);
  }
  if (answer("Cancel", "Escape", ImGuiKey_Escape)) {
    pending_ = {};
  }
  if (question_ == Question::none) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void Documents::draw_offer(Ui& ui, const Canvas& canvas) {
  ImGui::SetNextWindowPos(to_im(canvas.corner + canvas.size - Vec2{em(0.7F), em(3.6F)}),
                          ImGuiCond_Always, {1, 1});
  ImGui::Begin("recover", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::AlignTextToFramePadding();
  text(fmt::format("Changes to {} were never saved.", recovery_.offer()->name));
  ImGui::SameLine();
  ui.command_if(button("Recover", "Open that drawing (Ctrl+R)"), Command::recover);
  ImGui::SameLine();
  if (button("Discard", "Remove it for good")) {
    recovery_.close_offer();
  }
  ImGui::End();
}

} // namespace eddyline
