#pragma once

#include "render/line_painter.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {

/// Tracers per pixel, if they were spread evenly over the domain.
float tracers_a_pixel(const Simulation& simulation, const Framing& framing);

/// The lines that lie over the flow: streamlines, arrows, tracers and forces.
class Marks {
public:
  explicit Marks(DisplayPath& path)
      : streamlines_(path), arrows_(path), tracers_(path), forces_(path) {}

  void sample(const Simulation& simulation, const Framing& framing);
  void draw() const;

private:
  struct Vertices : DeviceBuffer {
    using DeviceBuffer::DeviceBuffer;
    std::size_t count = 0;
    template <class Write>
    void set(const Simulation& simulation, std::size_t vertices, const Write& write) {
      count = 0;
      fill(simulation.device(), vertices * sizeof(LineVertex),
           [&](void* out, Memory where) { write(static_cast<LineVertex*>(out), where); });
      count = vertices;
    }
  };

  LinePainter painter_;
  Vertices streamlines_, arrows_, tracers_, forces_;
  int tracer_stride_ = 1;
  float unit_ = 1; ///< The picture's `mark_unit`, in pixels.
  float tracers_a_pixel_ = 0;
};

} // namespace eddyline
