// Seeded abuse. scripts/rough runs it for longer, under the sanitizers.
#include "app/panels/state/plots.hpp"
#include "app/window/keys.hpp"
#include "app/window/pointer.hpp"
#include "app/window/runner.hpp"
#include "render/flow_renderer.hpp"
#include "render/headless_context.hpp"
#include "sim/scene/validate.hpp"
#include "tests/support/parsers.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <imgui.h>

namespace eddyline::test {
namespace {

/// The window states the precision when it opens a scene.
Scene first_scene(unsigned seed) {
  Scene scene = tunnel(64, 32);
  if (seed % 4 == 1) {
    Dice(seed).motion(scene);
  }
  if (seed % 4 == 3) {
    Dice(seed).fluids(scene);
  }
  scene.lattice.precision = Precision::fp32;
  return scene;
}

/// A window without its panels, and a user who does anything.
class Monkey {
public:
  Monkey(unsigned seed, const std::shared_ptr<Device>& device)
      : dice_(seed), state_(Simulation(first_scene(seed), device)),
        session_({first_scene(seed), "rough", {}}, [this](const Scene& scene) {
          state_.simulation.apply(scene);
          ++accepted;
          state_.monitor.follow();
        }) {
    state_.simulation.keep_last_good_state();
    resize_window();
  }

  int accepted = 0, refused = 0; ///< Edits.

  void act() {
    try {
      const int choice = dice_.below(20);
      if (choice < 8) {
        drag();
      } else if (choice < 13) {
        set_a_key();
      } else if (choice < 16) {
        press_a_key();
      } else if (choice < 18) {
        edit([&](Scene& next) {
          choice == 16 ? dice_.edges(next) : set_columns(next, 1 + dice_.below(96));
        });
      } else {
        choice == 18 ? resize_window() : look();
      }
    } catch (const InputError&) {
      pointer_.cancel();
      ++refused;
    }
    session_.end_gesture();
    Schedule(state_.monitor).advance(dice_.below(24));
    if (state_.simulation.divergence()) {
      dice_.below(2) == 0 ? state_.simulation.rewind() : state_.simulation.reset();
      state_.monitor.follow();
    }
  }

  void check() const {
    const Scene& scene = session_.scene();
    ASSERT_EQ(state_.simulation.scene(), scene);
    Geometry fresh(grid_of(scene), scene.cell_size());
    fresh.update(scene);
    ASSERT_EQ(state_.simulation.geometry().solid_cells(), fresh.solid_cells());
    ASSERT_EQ(state_.simulation.geometry().wall_cells(), fresh.wall_cells());
    Scene reopened = parse_scene(format_scene(scene), "saved");
    ASSERT_EQ(format_scene(reopened), format_scene(scene));
    reopened.edges = scene.edges; // An edge keeps the settings of its other types, unsaved.
    ASSERT_EQ(reopened, scene) << format_scene(scene);
  }

private:
  void edit(const Edit& change) {
    if (change) {
      session_.edit(change);
    }
  }

  void drag() {
    controls_.tool = static_cast<Tool>(dice_.below(kTools.size()));
    InputEvent event;
    event.code = dice_.below(5) == 0 ? dice_.below(3) : 0;
    event.scroll = dice_.between(-3, 3);
    const int moves = dice_.below(4);
    for (int i = -1; i <= moves + 1; ++i) {
      using Kind = InputEvent::Kind;
      const Kind between = dice_.below(8) == 0 ? Kind::scroll : Kind::move;
      event.kind = i == 0 ? Kind::press : (i > moves ? Kind::release : between);
      if (event.kind == Kind::move) {
        event.at = {dice_.between(-0.1, 1.1) * canvas_.size.x,
                    dice_.between(-0.1, 1.1) * canvas_.size.y};
      }
      canvas_.framing = controls_.camera.frame(session_.scene(), canvas_.framing.pixels);
      edit(pointer_.handle(event, canvas_, session_.scene(), state_.simulation.poses(), controls_,
                           true));
      stirrer_.update(state_.simulation, pointer_.grip(),
                      brush_radius(controls_, session_.scene()));
      stirrer_.color(state_.simulation, pointer_.grip(), brush_radius(controls_, session_.scene()));
      Schedule(state_.monitor).advance(1);
    }
  }

  void set_a_key() {
    const auto one_of = [&](const auto& list) { return list[dice_.below(list.size())]; };
    const double magnitude = std::pow(10, dice_.between(-3, 3) * (dice_.below(10) == 0 ? 5 : 1));
    const std::string body =
        "body." + (session_.scene().bodies.empty() ? "none" : one_of(session_.scene().bodies).name);
    const std::string assignment = one_of(std::vector{
        fmt::format(
            "{}={}",
            one_of(words("fluid.reynolds", "fluid.density", "edges.left.speed", "reference.length",
                         "view.trail", "poisson.interval", "heat.prandtl", "dye.schmidt",
                         "edges.left.dye", "edges.top.temperature", "run.average_from",
                         "second_fluid.density", "second_fluid.surface_tension",
                         "second_fluid.viscosity")),
            magnitude),
        fmt::format("{}.{}={}", body,
                    one_of(words("spin", "radius", "attack", "deflection", "solid_fraction",
                                 "temperature", "heat_flux", "conductivity", "heat_power",
                                 "heat_capacity", "contact_angle")),
                    magnitude),
        fmt::format("{}={}",
                    one_of(words("poisson.pressure", "poisson.stream_function",
                                 "poisson.projection", "run.average_fields", "view.streamlines",
                                 "view.arrows", "view.texture", "view.forces", "view.stretch")),
                    dice_.below(2) == 0),
        fmt::format("edges.left.speed='{} * (1 + sin(t))'", dice_.between(0, 1)),
        fmt::format("fluid.gravity=[0,{}]", -magnitude),
        fmt::format("{}.{}={}", body,
                    one_of(words("density", "spring.y", "damping.angle", "move.x")), magnitude),
        fmt::format("{}.{}", body,
                    one_of(words("free=['x','y','angle']", "free='angle'", "free=[]",
                                 "move.angle='90 * t'"))),
        fmt::format("view.field={}", one_of(kNames<Field>)),
        fmt::format("view.look={}", one_of(kNames<Look>)),
        fmt::format("view.smoke_detail={}", 1 + dice_.below(kMostSmokeDetail)),
        fmt::format("view.tracers={}", one_of(kNames<TracerRelease>)),
        fmt::format("view.smoke={}", one_of(kNames<SmokeRelease>)),
        fmt::format("run.start={}", one_of(kNames<Start>)),
        fmt::format("{}={}", one_of(words("view.cycle_level", "poisson.smoothing")),
                    dice_.below(4)),
        fmt::format("poisson.method={}", one_of(kNames<Method>)),
        fmt::format("lattice.collision={}", one_of(kNames<Collision>)),
        fmt::format("lattice.precision={}", one_of(kNames<Precision>))});
    edit([&](Scene& next) {
      next = parse_scene(format_scene(next), "scene",
                         Words{assignment, "poisson.max_iterations=20", "view.tracer_count=100"});
    });
  }

  void press_a_key() {
    constexpr int kEnter = 257, kDelete = 261, kRight = 262, kUp = 265;
    constexpr std::array kPlain{int{'F'}, int{'['}, int{'Q'}, kEnter, kDelete, kRight, kUp};
    constexpr std::string_view kWithControl = "ZZZYDACVXG";
    InputEvent event;
    event.control = dice_.below(5) < 3;
    event.code = event.control ? kWithControl[dice_.below(kWithControl.size())]
                               : kPlain[dice_.below(kPlain.size())];
    prune(controls_.selection, session_.scene());
    Ui ui{session_, session_.scene(), session_.scene(), readout_, controls_};
    handle_key(event, ui, canvas_);
    std::ranges::for_each(ui.edits, [&](const Edit& change) { edit(change); });
    for (const Request& request : ui.requests) {
      request.command == Command::undo ? session_.undo() : session_.redo();
    }
  }

  void resize_window() {
    const glm::ivec2 pixels{1 + dice_.below(200), 1 + dice_.below(120)};
    canvas_ = {
        {}, {double(pixels.x), double(pixels.y)}, controls_.camera.frame(session_.scene(), pixels)};
  }

  void look() {
    state_.monitor.sample_poisson();
    readout_.read_clock(state_.simulation);
    Watch watch{true, {}, {"mass"}};
    readout_.patch = read_patch(state_.simulation, canvas_, 4, Stage(dice_.below(3)));
    for (const PlotKind& kind : plot_kinds()) {
      watch.show(kind.id);
    }
    readout_.read_measurements(state_.monitor, watch, controls_.selection);
    renderer_.render(state_.simulation,
                     controls_.camera.frame(session_.scene(), canvas_.framing.pixels),
                     Target(canvas_.framing.pixels));
  }

  Dice dice_;
  Runner::State state_;
  Session session_;
  Controls controls_;
  Canvas canvas_;
  Pointer pointer_;
  Stirrer stirrer_;
  Readout readout_;
  DisplayPath path_;
  FlowRenderer renderer_{path_};
};

using Rough = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Rough, each_device(), device_name);

TEST_P(Rough, AnyEditsLeaveTheSceneTheLatticeAndTheFileAgreed) {
  if (const std::string why = lacks_opengl(); !why.empty()) {
    GTEST_SKIP() << why;
  }
  const HeadlessContext context;
  // A selected body's handles are sized by the font.
  const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> gui(ImGui::CreateContext(),
                                                                   ImGui::DestroyContext);
  constexpr int kEditsEach = 100;
  const char* asked = secure_getenv("EDDYLINE_ROUGH_EDITS");
  for (int seed = 0; seed * kEditsEach < (asked != nullptr ? std::stoi(asked) : 400); ++seed) {
    Monkey monkey(seed, device());
    for (int i = 0; i < kEditsEach; ++i) {
      SCOPED_TRACE(fmt::format("seed {}, edit {}", seed, i));
      ASSERT_NO_THROW(monkey.act());
      ASSERT_NO_FATAL_FAILURE(monkey.check());
    }
    EXPECT_GT(monkey.accepted, kEditsEach / 3) << "seed " << seed;
    EXPECT_LT(monkey.refused, kEditsEach / 5) << "seed " << seed;
  }
}

TEST(RoughInput, WhatTheTomlParserTakesToBeImpossibleIsRefused) {
  for (const char* text : {"a=[}", "a=5µ", "aё=1"}) {
    EXPECT_TRUE(has(message_of([&] { parse_scene(text, "scene"); }), "not valid TOML"));
  }
}

TEST(RoughInput, EachParserReadsOrRefusesAMangledInput) {
  const Folder folder;
  for (const Parser& parser : parsers()) {
    const std::string sample = parser.sample(folder.path());
    ASSERT_NO_THROW(parser.read(sample, folder.path())) << parser.name;
    Dice dice(7);
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
      std::string bytes = sample;
      const auto place = [&] { return dice.below(static_cast<int>(bytes.size())); };
      const std::string piece = bytes.substr(place(), dice.below(4));
      const int from = place();
      bytes.replace(from, dice.below(4), piece);
      try {
        parser.read(bytes, folder.path());
      } catch (const InputError&) {
        ++refused;
      } catch (const std::exception& error) {
        FAIL() << parser.name << " " << i << ": " << error.what();
      }
    }
    EXPECT_GT(refused, 0) << parser.name;
  }
}

} // namespace
} // namespace eddyline::test
