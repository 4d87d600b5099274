#include "app/panels/state/session.hpp"

namespace eddyline {
namespace {

/// If the shown field is no longer solved for or averaged, shows a lattice field instead.
void give_up_unmade_field(Scene& scene) {
  Scene fed;
  fed.poisson = scene.poisson;
  fed.run = scene.run;
  fed.view.field = scene.view.field;
  feed_view(fed);
  if (fed.poisson != scene.poisson || fed.run != scene.run) {
    scene.view.field =
        is_averaged(source_of(scene.view.field)) ? field_named("speed") : field_named("pressure");
    scene.view.range.reset();
  }
}

} // namespace

void Session::edit(const Edit& change) {
  Scene next = current_.scene;
  change(next);
  give_up_unmade_field(next);
  if (next == current_.scene) {
    return;
  }
  accept_(next);
  current_.scene.view = next.view;
  if (saved_) {
    saved_->view = next.view;
  }
  if (!in_gesture_ && next != current_.scene) {
    remember();
    in_gesture_ = true;
  }
  current_.scene = std::move(next);
}

void Session::open(NamedScene document) {
  accept_(document.scene);
  remember();
  current_ = std::move(document);
  saved_ = current_.scene;
  in_gesture_ = false;
}

void Session::save_as(const std::filesystem::path& file) {
  const auto text = std::make_shared<const std::string>(
      save_scene(current_.scene, file, current_.text ? *current_.text : ""));
  saved_ = current_.scene;
  // The undo and redo states of this document also take the new file name.
  for (std::deque<NamedScene>* history : {&past_, &future_}) {
    for (NamedScene& state : *history) {
      if (state.name == current_.name && state.file == current_.file) {
        state.name = file.stem().string();
        state.file = file;
        state.text = text;
      }
    }
  }
  current_.name = file.stem().string();
  current_.file = file;
  current_.text = text;
}

void Session::remember() {
  past_.push_back(current_);
  if (past_.size() > kUndoSteps) {
    past_.pop_front();
  }
  future_.clear();
}

void Session::travel(std::deque<NamedScene>& from, std::deque<NamedScene>& to) {
  if (from.empty()) {
    return;
  }
  NamedScene& next = from.back();
  if (next.name == current_.name) {
    next.scene.view = current_.scene.view;
    give_up_unmade_field(next.scene);
  }
  accept_(next.scene);
  if (saved_ && next.name == current_.name) {
    saved_->view = next.scene.view;
  }
  to.push_back(std::exchange(current_, std::move(next)));
  from.pop_back();
  in_gesture_ = false;
}

} // namespace eddyline
