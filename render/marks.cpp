#include "render/marks.hpp"

namespace eddyline {
namespace {

/// Seeds about `pixels` apart. The spacing changes in steps, so that seeds stay still in a zoom.
SeedGrid seeds_in(const Simulation& simulation, const Framing& framing, double pixels) {
  const Scene& scene = simulation.scene();
  const double cell = scene.cell_size();
  const double spacing =
      std::exp2(std::round(4 * std::log2(pixels * framing.metres_per_pixel() / cell)) / 4);
  const auto index = [&](double metres, int margin, int cells) {
    return static_cast<int>(
        std::clamp((metres / cell / spacing) + margin, 0.0, std::min(cells / spacing, 1e9)));
  };
  const int column = index(framing.low.x, -3, scene.domain.nx);
  const int row = index(framing.low.y, -3, scene.domain.ny);
  const int columns = index(framing.high.x, 3, scene.domain.nx) - column + 1;
  const int rows = index(framing.high.y, 3, scene.domain.ny) - row + 1;
  const double speed = scene.reference.speed / simulation.units().speed();
  return {column, row, columns, rows, float(spacing), float(speed)};
}

/// An arrow from each body's pivot. A coefficient of 1 is drawn one reference length long.
std::vector<LineVertex> force_arrows(const Simulation& simulation, double head) {
  const Scene& scene = simulation.scene();
  const std::vector<Load> loads = simulation.fields().loads();
  const double scale = 2 / std::pow(scene.reference.speed / simulation.units().speed(), 2);
  const Scene now = posed(scene, simulation.poses());
  const double longest = 0.4 * std::min(scene.domain.nx, scene.domain.ny);
  std::vector<LineVertex> vertices;
  const auto line = [&](std::initializer_list<Vec2> points) {
    for (const Vec2 point : points) {
      vertices.push_back({{float(point.x), float(point.y)}, 1, 0.14F});
    }
    vertices.push_back(no_vertex());
  };
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Load& load = loads[simulation.geometry().slot_of(i)];
    const Vec2 force = Vec2{load.fx, load.fy} * scale;
    if (const double size = length(force); size > head / 4 && !scene.bodies[i].inverted) {
      const Vec2 from = to_cells(pivot_of(now.bodies[i]), scene.cell_size());
      const Vec2 tip = from + (force * std::min(longest / size, 1.0));
      const Vec2 back = force * (-std::min(head, size / 2) / size);
      line({from, tip});
      line({tip + rotated(back, 25), tip, tip + rotated(back, -25)});
    }
  }
  return vertices;
}

std::vector<LineVertex> level_outlines(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  std::vector<LineVertex> vertices;
  for (const LevelLayout& level : simulation.levels().layout()) {
    const auto [low, high] = level.box(scene);
    for (const Vec2 corner : {low, {high.x, low.y}, high, {low.x, high.y}, low}) {
      const Vec2 at = to_cells(corner, scene.cell_size());
      vertices.push_back({{float(at.x), float(at.y)}, 1, -1});
    }
    vertices.push_back(no_vertex());
  }
  return vertices;
}

} // namespace

float tracers_a_pixel(const Simulation& simulation, const Framing& framing) {
  const Vec2 pixels = simulation.scene().domain.size / framing.metres_per_pixel();
  return float(simulation.fields().markers().state().tracer_count / (pixels.x * pixels.y));
}

void set_hues(const gl::Program& program, const Appearance& look) {
  program.set("hue_tone", glm::vec2(look.hue_lightness, look.hue_swing));
  program.set("mark_color", glm::vec4(look.marks, look.plain_tracers ? 1 : 0));
}

void LinePainter::aim(const Scene& scene, const Framing& framing) {
  look_ = appearance_of(scene.view);
  const Vec2 scale{scene.cell_size() / framing.pixel_size().x,
                   scene.cell_size() / framing.pixel_size().y};
  const Vec2 corner = to_cells(framing.low, scene.cell_size());
  to_pixel_ = {scale.x, scale.y, -corner.x * scale.x, -corner.y * scale.y};
  viewport_ = framing.pixels;
}

void LinePainter::begin(const gl::Program& program, const Style& style) const {
  program.use();
  set_hues(program, style.classic ? appearance_of({}) : look_);
  program.set("to_pixel", to_pixel_);
  program.set("viewport", viewport_);
  program.set("style",
              glm::vec4(style.width, style.opacity, style.brightness, style.capped ? 1 : 0));
  glBindVertexArray(vertices_.get());

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void LinePainter::lines(GLuint buffer, std::size_t vertices, const Style& style) const {
  if (vertices < 2) {
    return;
  }
  begin(lines_, style);
  glBindTexture(GL_TEXTURE_BUFFER, vertex_texture_.get());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer);
  glDisableVertexAttribArray(0);
  // A GPU is several times slower with one instance for each piece.
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * (vertices - 1)));
  glDisable(GL_BLEND);
}

void LinePainter::dots(GLuint buffer, std::size_t vertices, int stride, const Style& style) const {
  if (vertices == 0) {
    return;
  }
  begin(dots_, style);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glEnableVertexAttribArray(0);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride * GLsizei{sizeof(LineVertex)}, nullptr);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices / stride));
  glDisable(GL_BLEND);
}

void Marks::sample(Delivery& delivery, const Simulation& simulation, const Framing& framing) {
  const Scene& scene = simulation.scene();
  painter_.aim(scene, framing);
  unit_ = mark_unit(framing);

  const SeedGrid sparse = seeds_in(simulation, framing, 26 * unit_);
  const bool streamlines = scene.view.streamlines && simulation.device().communicator().size() == 1;
  streamlines_.set(delivery, streamlines ? sparse.count() * FieldKernels::kStreamlineVertices : 0,
                   [=, &simulation](LineVertex* out, Memory where) {
                     simulation.fields().draw_streamlines(sparse, out, where);
                   });
  arrows_.set(delivery, scene.view.arrows ? sparse.count() * FieldKernels::kArrowVertices : 0,
              [=, &simulation](LineVertex* out, Memory where) {
                simulation.fields().draw_arrows(sparse, out, where);
              });

  const Markers& markers = simulation.fields().markers();
  const std::size_t count =
      markers.state().tracer_count <= Markers::kCrowd ? markers.state().tracer_count : 0;
  tracer_stride_ = markers.trail_length() + 1;
  tracers_a_pixel_ = tracers_a_pixel(simulation, framing);
  tracers_.set(delivery, count * tracer_stride_, [=, &simulation](LineVertex* out, Memory where) {
    simulation.fields().draw_tracers(out, where);
  });

  const std::vector<LineVertex> arrows =
      scene.view.forces && !simulation.divergence()
          ? force_arrows(simulation, 11 * unit_ * framing.metres_per_pixel() / scene.cell_size())
          : std::vector<LineVertex>{};
  forces_.set(delivery, simulation.device(), arrows);
  outlines_.set(delivery, simulation.device(),
                scene.view.levels ? level_outlines(simulation) : std::vector<LineVertex>{});
}

void Marks::draw() const {
  painter_.lines(outlines_.get(), outlines_.count, {unit_, 0.7F, 1, false, true});
  painter_.lines(streamlines_.get(), streamlines_.count, {0.9F * unit_});
  painter_.lines(arrows_.get(), arrows_.count, {1.1F * unit_});

  // The more tracers share a pixel, the fainter each is drawn.
  const float crowding = tracers_a_pixel_ * unit_ * unit_;
  if (tracer_stride_ > 1) {
    painter_.lines(tracers_.get(), tracers_.count, {unit_, 0.6F / (1 + (25 * crowding))});
  }
  painter_.dots(tracers_.get(), tracers_.count, tracer_stride_,
                {crowding < 0.1F ? 1.9F * unit_ : 1, 0.9F / (1 + (2 * crowding))});

  painter_.lines(forces_.get(), forces_.count, {4.6F * unit_, 1, 0.1F, true, true});
  painter_.lines(forces_.get(), forces_.count, {2.4F * unit_, 1, 1.15F, true, true});
}

} // namespace eddyline
