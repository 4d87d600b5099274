#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/scene/names.hpp"
#include "sim/run/choices/reference.hpp"

#include "sim/formats/scene/toml.hpp"
#include <fmt/format.h>

#include <sstream>

namespace eddyline {
namespace {

// Numbers take the fewest digits that read back exactly, in every locale.
std::string spell(double value) {
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}
std::string spell(int value) { return std::to_string(value); }
std::string spell(bool value) { return value ? "true" : "false"; }
std::string spell(Vec2 value) { return fmt::format("[{}, {}]", spell(value.x), spell(value.y)); }

std::string spell(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

template <class Enum>
  requires std::is_enum_v<Enum>
std::string spell(Enum value) {
  return spell(name_of(value));
}

std::string spell(const std::vector<Vec2>& points) {
  std::string text = "[";
  for (std::size_t i = 0; i < points.size(); ++i) {
    text += (i % 4 == 0 ? "\n  " : " ") + spell(points[i]) + ",";
  }
  return text + "\n]";
}

std::string spell(const Edge& edge) {
  std::string text = "{ type = " + spell(edge.type);
  if (edge.type == EdgeType::inlet) {
    text += ", speed = " + spell(edge.speed) + ", profile = " + spell(edge.profile);
  } else if (edge.type == EdgeType::wall && edge.speed != 0) {
    text += ", speed = " + spell(edge.speed);
  } else if (edge.type == EdgeType::pressure) {
    text += ", pressure = " + spell(edge.pressure);
  }
  return text + " }";
}

template <class T> std::string spell(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) {
    text += (text.empty() ? "" : ", ") + spell(item);
  }
  return "[" + text + "]";
}

class Writer {
public:
  explicit Writer(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void heading(std::string_view line) { text_ += fmt::format("\n{}\n", line); }
  void line(std::string_view key, std::string_view value) {
    text_ += fmt::format("{} = {}\n", key, value);
  }
  template <class T> void key(std::string_view name, const T& value) { line(name, spell(value)); }
  template <class T> void key(std::string_view name, const std::optional<T>& value) {
    if (value) {
      key(name, *value);
    }
  }
  /// Leaves out the default.
  template <class T> void key_if_set(std::string_view name, const T& value, const T& usual = {}) {
    if (value != usual) {
      key(name, value);
    }
  }

  void shape(const Circle& circle) {
    key("center", circle.center);
    key("radius", circle.radius);
  }
  void shape(const Rectangle& rectangle) {
    key("center", rectangle.center);
    key("size", rectangle.size);
    key_if_set("angle", rectangle.angle);
  }
  void shape(const Polygon& polygon) { key("points", polygon.points); }
  void shape(const Stroke& stroke) {
    key("radius", stroke.radius);
    key_if_set("erase", stroke.erase);
    key("points", stroke.points);
  }
  void shape(const Airfoil& airfoil) {
    std::vector<std::string> files;
    std::ranges::transform(airfoil.files, std::back_inserter(files),
                           [&](const std::string& file) { return named(file); });
    if (files.empty()) {
      key("naca", airfoil.naca);
    } else {
      line("file", files.size() == 1 ? spell(files[0]) : spell(files));
    }
    key("chord", airfoil.chord);
    key("leading_edge", airfoil.leading_edge);
    key("attack", airfoil.attack);
    outline(airfoil.section, airfoil.files);
  }
  void shape(const Picture& picture) {
    key("file", named(picture.file));
    key("center", picture.center);
    key("width", picture.width);
    key_if_set("angle", picture.angle);
    key_if_set("threshold", picture.threshold, Picture{}.threshold);
    key_if_set("invert", picture.invert);
    outline(picture.silhouette, {picture.file});
  }

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  [[nodiscard]] std::string named(const std::filesystem::path& file) const {
    return folder_.empty() ? file : shareable_name(file, folder_);
  }
  /// With the outline, the scene needs no other file. The hash tells a reader that finds the files
  /// whether they have been changed since.
  void outline(const Imported& imported, std::vector<std::string> files) {
    if (!imported.empty()) {
      std::ranges::transform(files, files.begin(),
                             [&](const std::string& file) { return folder_ / named(file); });
      key("file_hash", folder_.empty() ? std::nullopt : hash_of_files(files));
      key("outline", imported.rings());
    }
  }

  std::filesystem::path folder_;
  std::string text_;
};

void write_poisson(Writer& out, const Scene::Poisson& poisson) {
  const Scene::Poisson usual;
  if (poisson == usual) {
    return;
  }
  out.heading("[poisson]");
  out.key("pressure", poisson.pressure);
  out.key_if_set("stream_function", poisson.stream_function);
  out.key_if_set("projection", poisson.projection, usual.projection);
  out.key("method", poisson.method);
  out.key("tolerance", poisson.tolerance);
  out.key_if_set("max_iterations", poisson.max_iterations, usual.max_iterations);
  out.key_if_set("sweeps", poisson.sweeps, usual.sweeps);
  out.key_if_set("smoothing", poisson.smoothing);
  out.key("interval", poisson.interval);
}

void write_lists(Writer& out, const Scene& scene) {
  for (const Body& body : scene.bodies) {
    out.heading("[[body]]");
    out.key("name", body.name);
    out.key("shape", kShapeNames[body.shape.index()]);
    std::visit([&](const auto& shape) { out.shape(shape); }, body.shape);
    out.key_if_set("spin", body.spin);
    out.key_if_set("inverted", body.inverted);
    out.key_if_set("solid_fraction", body.solid_fraction, 1.0);
    out.key("grain", body.grain);
  }
  for (const Probe& probe : scene.probes) {
    out.heading("[[probe]]");
    out.key("name", probe.name);
    out.key("at", probe.at);
  }
  for (const LineProbe& line : scene.lines) {
    out.heading("[[line]]");
    out.key("name", line.name);
    out.key("from", line.from);
    out.key("to", line.to);
    out.key("samples", line.samples);
  }
  for (const Rake& rake : scene.rakes) {
    out.heading("[[rake]]");
    out.key("name", rake.name);
    out.key("from", rake.from);
    out.key("to", rake.to);
  }
  for (const SmokeStroke& stroke : scene.smoke) {
    out.heading("[[smoke]]");
    out.key("name", stroke.name);
    out.key("hue", stroke.hue);
    out.key_if_set("steady", stroke.steady);
    out.shape(Stroke{stroke.points, stroke.radius});
  }
}

void write_view(Writer& out, const Scene& scene) {
  const Scene::View& view = scene.view;
  out.heading("[view]");
  out.key("field", view.field);
  out.key("range", view.range);
  out.key("pace", view.pace);
  out.key_if_set("tracers", view.tracers,
                 scene.rakes.empty() ? TracerRelease::off : TracerRelease::rakes);
  out.key("tracer_count", view.tracer_count);
  out.key("trail", view.trail);
  out.key_if_set("smoke", view.smoke,
                 scene.smoke.empty() ? SmokeRelease::off : SmokeRelease::painted);
  out.key_if_set("streamlines", view.streamlines);
  out.key_if_set("arrows", view.arrows);
  out.key_if_set("texture", view.texture);
  out.key_if_set("forces", view.forces);
  out.key_if_set("color_bar", view.color_bar);
  out.key_if_set("clock", view.clock);
  out.key_if_set("caption", view.caption);
}

} // namespace

std::string format_scene(const Scene& scene, const std::filesystem::path& folder) {
  Writer out(folder);
  out.key("format", kSceneFormat);
  out.heading("[domain]");
  out.key("size", scene.domain.size);
  if (!scene.domain.automatic) {
    out.line("cells", fmt::format("[{}, {}]", scene.domain.nx, scene.domain.ny));
  }
  out.heading("[fluid]");
  out.key(scene.fluid.viscosity ? "viscosity" : "reynolds",
          scene.fluid.viscosity.value_or(scene.fluid.reynolds));
  out.key("density", scene.fluid.density);
  out.key_if_set("acceleration", scene.fluid.acceleration);
  if (const auto [length, speed] = reference_to_state(scene); length || speed) {
    out.heading("[reference]");
    out.key("length", length);
    out.key("speed", speed);
  }
  out.heading("[lattice]");
  out.key("speed", scene.lattice.speed);
  out.key("collision", scene.lattice.collision);
  out.key("smagorinsky", scene.lattice.smagorinsky);
  out.key("precision", scene.lattice.precision);
  out.heading("[edges]");
  for (int side = 0; side < kSides; ++side) {
    out.key(kSideNames[side], scene.edges[side]);
  }
  write_poisson(out, scene.poisson);
  if (scene.run != Scene::Run{}) {
    out.heading("[run]");
    out.key("until", scene.run.until);
    out.key("average_from", scene.run.average_from);
    out.key("start", scene.run.start);
    out.key_if_set("disturbance", scene.run.disturbance);
    out.key("stop_when_settled", scene.run.stop_when_settled);
    out.key_if_set("average_fields", scene.run.average_fields);
  }
  write_view(out, scene);
  write_lists(out, scene);
  return out.text();
}

} // namespace eddyline
