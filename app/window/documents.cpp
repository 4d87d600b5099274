#include "app/window/documents.hpp"

#include "app/figures/chart.hpp"
#include "app/panels/state/imports.hpp"
#include "app/panels/widgets.hpp"
#include "app/results/result_files.hpp"
#include "sim/core/error.hpp"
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

void Documents::ask(FileDialog::Question question, std::function<void(Files)> answer) {
  if (question.folder.empty()) {
    const std::string& last = host_.preferences.folder;
    question.folder =
        last.empty() ? host_.session.document().file.parent_path() : std::filesystem::path(last);
  }
  dialog_.ask(std::move(question));
  answer_ = std::move(answer);
}

void Documents::execute(const Request& request) {
  const NamedScene& document = host_.session.document();
  const Command command = request.command;
  const std::vector<std::string> body_endings{".dat", ".csv",  ".txt", ".png",
                                              ".jpg", ".jpeg", ".svg", ".dxf"};
  switch (command) {
  case Command::open:
    ask({"Open", "Scenes and checkpoints", {".toml", ".ckpt"}, {}},
        [this](Files files) { open_scene(files[0]); });
    return;
  case Command::open_file:
    open_scene(request.text);
    return;
  case Command::open_built_in:
    leaving([this, built_in = load_built_in(request.text)] { host_.open(built_in); });
    return;
  case Command::import_body:
    ask({"Import bodies", "Airfoils, drawings and pictures", body_endings, {}, {}, true},
        [this](Files files) { import(files); });
    return;
  case Command::import_drawing:
    ask({"Import a drawing to scale",
         "Closed outlines, in the file's own units",
         {".dxf", ".svg"},
         {},
         {},
         true},
        [this](Files files) { import(files, true); });
    return;
  case Command::choose_table:
    ask({"Choose a table", "Rows of time and value", {".csv", ".tsv", ".txt", ".dat"}, {}},
        [this, target = host_.controls.table_wanted.value()](Files files) {
          take_table(target, files[0]);
        });
    return;
  case Command::replace_files:
    ask({"Choose the body's files", "Airfoils, a drawing or a picture", body_endings, {}, {}, true},
        [this, name = request.text](Files files) {
          host_.session.edit(
              edit_item(&Scene::bodies, name, [&](Body& body) { replace_files(body, files); }));
        });
    return;
  case Command::save:
  case Command::save_anyway:
  case Command::save_as:
    question_ = Question::none;
    if (command == Command::save_as || document.file.empty()) {
      const std::filesystem::path folder =
          document.file.empty() ? "" : absolute(document.file).parent_path();
      ask({"Save the scene", "A scene", {".toml"}, folder, document.name},
          [this](Files files) { save_scene(files[0]); });
    } else if (command == Command::save && changed_on_disk(document)) {
      question_ = Question::changed_on_disk;
    } else {
      save_scene(std::filesystem::path(document.file));
    }
    return;
  case Command::export_file:
    ask_to_export(request.text);
    return;
  case Command::files_chosen:
    host_.preferences.folder = chosen_[0].parent_path();
    host_.preferences.save();
    std::exchange(answer_, {})(chosen_);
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

void Documents::take_table(const TableTarget& target, const std::filesystem::path& file) {
  TimeTable table;
  table.file = weakly_canonical(absolute(file));
  try {
    table = with_rows_of_file(std::move(table), target.key);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", target.key, error.what()));
  }
  host_.tell(fmt::format("Read {} from {}", counted(std::ssize(table.rows), "row"),
                         file.filename().string()));
  host_.session.edit(target.edit(Signal::from_table(std::move(table))));
  host_.session.end_gesture();
}

void Documents::open_files(Files files, Vec2 at) {
  for (const TableTarget& target : std::vector(host_.controls.table_targets)) {
    if (files.size() == 1 && target.place.overlaps({at, at})) {
      return take_table(target, files[0]);
    }
  }
  const auto is_scene = [](const std::filesystem::path& file) {
    return is_checkpoint(file) || lowercase(file.extension()) == ".toml";
  };
  if (std::ranges::none_of(files, is_scene)) {
    import(files);
  } else if (files.size() == 1) {
    open_scene(files[0]);
  } else {
    throw InputError("a scene or a checkpoint can only be opened alone");
  }
}

void Documents::open_scene(const std::filesystem::path& file) {
  if (is_checkpoint(file)) {
    leaving([this, file] { resume(file); });
  } else {
    leaving([this, document = load_scene(file)] { host_.open(document); });
  }
  host_.preferences.add_recent(file);
}

void Documents::import(Files files, bool to_scale) {
  Selection added;
  host_.session.edit([&](Scene& next) {
    added = to_scale ? import_drawings(next, files) : import_bodies(next, files);
  });
  host_.session.end_gesture();
  host_.controls.select(std::move(added));
  host_.controls.tool = Tool::select;
  host_.controls.tab = Tab::objects;
  host_.tell("Imported " + (files.size() == 1 ? files[0].filename().string()
                                              : counted(std::ssize(files), "file")));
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

void Documents::claim(const std::filesystem::path& file) const {
  Destinations(inputs_of(host_.session.scene(), {host_.session.document().file})).claim(file);
}

void Documents::ask_to_export(const std::string& ending) {
  const bool checkpoint = ending == ".ckpt";
  ask({checkpoint ? "Save a checkpoint" : "Export",
       checkpoint ? "The scene and its flow" : "Results",
       {ending},
       {},
       host_.session.document().name},
      [this](Files files) {
        claim(files[0]);
        const Runner::Access state = host_.runner.access();
        state->simulation.fields().poisson().set_time_limit({});
        save_result(state->monitor, files[0]);
        host_.tell("Saved " + files[0].string());
      });
}

void Documents::ask_to_save_plots(std::vector<Plot> plots) {
  std::vector<std::string> endings{".png", ".svg"};
  std::string name = host_.session.document().name + "-plots";
  if (plots.size() == 1) {
    endings.emplace_back(".csv");
    name = host_.session.document().name + "-" + plots[0].id.substr(plots[0].id.rfind(' ') + 1);
  }
  ask({"Save the plot",
       plots.size() == 1 ? "A picture, or the numbers" : "A picture",
       endings,
       {},
       name},
      [this, plots = std::move(plots)](Files files) {
        claim(files[0]);
        lowercase(files[0].extension()) == ".csv" ? write_file(files[0], csv_of(plots[0]))
                                                  : save_chart(plots, files[0]);
        host_.tell("Saved " + files[0].string());
      });
}

void Documents::save_scene(const std::filesystem::path& file) {
  const auto next = std::exchange(pending_, {});
  host_.session.save_as(file);
  host_.preferences.add_recent(file);
  host_.tell("Saved " + file.string());
  if (next) {
    next();
  }
}

void Documents::draw(Ui& ui, const Canvas& canvas) {
  recovery_.keep(host_.session.document(), host_.session.unsaved());
  const bool was_open = dialog_.is_open();
  chosen_ = dialog_.draw();
  ui.command_if(!chosen_.empty(), Command::files_chosen);
  if (was_open && !dialog_.is_open() && chosen_.empty()) {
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
    ui.requests.push_back({changed ? Command::save_anyway : Command::discard});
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
  ImGui::SetNextWindowPos(to_im(canvas.corner + canvas.size - Vec2{em(2.1F), em(5.2F)}),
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
