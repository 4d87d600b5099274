// Everything that the user set or drew, as a plain value in SI units. docs/scenes.md describes
// each field under its key in the scene file.
#pragma once

#include "sim/scene/body.hpp"
#include "sim/scene/edge.hpp"
#include "sim/scene/field_registry.hpp"
#include "sim/scene/materials.hpp"

namespace eddyline {

/// Fluid that starts with a temperature or a dye of its own, or as one of two fluids.
struct Region {
  std::string name;
  Shape shape;
  std::optional<double> temperature{}, dye{};
  std::optional<bool> second_fluid{};

  [[nodiscard]] bool sets_anything() const { return temperature || dye || second_fluid; }
  bool operator==(const Region&) const = default;
};

/// A box of finer cells, between two opposite corners.
struct Refinement {
  std::string name;
  Vec2 from, to;
  int levels = 1; ///< Each level halves the cell.
  bool operator==(const Refinement&) const = default;
};

struct Probe {
  std::string name;
  Vec2 at;
  bool operator==(const Probe&) const = default;
};

/// Evenly spaced probes from one point to another, both included.
struct LineProbe {
  std::string name;
  Vec2 from, to;
  int samples = 100;
  bool operator==(const LineProbe&) const = default;
};

/// A line that releases tracers.
struct Rake {
  std::string name;
  Vec2 from, to;
  bool operator==(const Rake&) const = default;
};

struct SmokeStroke {
  std::string name;
  std::vector<Vec2> points;
  double radius = 0;
  double hue = 0.1;    ///< Round the colour circle, from red at 0 to red at 1.
  bool steady = false; ///< It releases smoke all the time, and not only once.
  bool operator==(const SmokeStroke&) const = default;
};

/// Rakes and smoke strokes work with every choice except `off`.
enum class TracerRelease : std::uint8_t { off, inlet, everywhere, rakes };
enum class SmokeRelease : std::uint8_t { off, inlet, painted };

enum class Look : std::uint8_t { classic, neon, ink, smoke, schlieren };
/// Each is a file in assets/colormaps.
enum class Colormap : std::uint8_t { tide, ember, viridis, inferno, magma, coolwarm, blues, grey };
inline constexpr int kMostSmokeDetail = 4;

enum class Surroundings : std::uint8_t { closed, open };

enum class Start : std::uint8_t { rest, uniform, taylor_green, potential, shear_layers };

/// Methods for a linear system.
enum class Method : std::uint8_t {
  jacobi,
  gauss_seidel,
  sor,
  symgs,
  v_cycle,
  cg,
  cg_jacobi,
  cg_symgs,
  multigrid
};
constexpr bool is_conjugate(Method method) { return method >= Method::cg; }
constexpr bool needs_grid(Method method) {
  return method == Method::v_cycle || method == Method::multigrid;
}
constexpr bool is_relaxed(Method method) {
  return method == Method::jacobi || method == Method::sor;
}
enum class Smoother : std::uint8_t { symgs, jacobi };
inline constexpr int kUsualMostIterations = 20000;
inline constexpr double kUsualSmagorinsky = 0.14;

/// `heat_of` and `dye_diffusivity` fill in what these two leave out.
struct Heat {
  std::optional<double> prandtl{}, diffusivity{}, conductivity{}, expansion{};
  double start = 20;
  bool operator==(const Heat&) const = default;
};
struct Dye {
  std::optional<double> schmidt{}, diffusivity{};
  bool operator==(const Dye&) const = default;
};

/// `fluids_of` fills in what it leaves out.
struct SecondFluid {
  std::optional<Material> material{};
  std::optional<double> density{}, viscosity{}, surface_tension{};
  double contact_angle = 90; ///< In degrees, through the second fluid.
  bool operator==(const SecondFluid&) const = default;

  /// With none given it is water, or air if the first fluid is a liquid.
  [[nodiscard]] Material material_beside(double first_density) const {
    return material.value_or(is_gas(density.value_or(is_gas(first_density) ? 1e3 : 1))
                                 ? Material::air
                                 : Material::water);
  }
  [[nodiscard]] double density_beside(double first_density) const {
    return density.value_or(properties_of(material_beside(first_density)).density);
  }
};

struct Scene {
  struct Domain {
    Vec2 size{2, 1};
    int nx = 512, ny = 256;
    /// The program chose the grid, and may choose again for another device.
    bool automatic = false;
    Surroundings surroundings = Surroundings::closed;
    double depth = 1; ///< Forces are for this length along the third axis.
    bool operator==(const Domain&) const = default;
  };
  struct Fluid {
    std::optional<double> viscosity; ///< Kinematic. Without it, `reynolds` sets it.
    double reynolds = 100;
    double density = 1;
    SignalPair acceleration;
    /// The reader takes the density and the viscosity from it, if the file leaves them out.
    std::optional<Material> material{};
    Vec2 gravity{}; ///< It acts only through differences of density.
    bool operator==(const Fluid&) const = default;
  };
  struct Reference {
    double length = 1, speed = 1;
    /// A value that the user left out is worked out again each time that the scene is opened.
    bool length_given = true, speed_given = true;
    bool operator==(const Reference&) const = default;
  };
  /// The program chooses what is left out.
  struct Lattice {
    std::optional<double> speed; ///< The reference speed in cells per step.
    std::optional<Collision> collision;
    std::optional<double> smagorinsky;
    std::optional<Precision> precision;
    bool operator==(const Lattice&) const = default;
  };
  struct Poisson {
    bool pressure = false, stream_function = false;
    bool projection = true; ///< After each change of the bodies.
    Method method = Method::multigrid;
    double tolerance = 1e-6;
    int max_iterations = kUsualMostIterations;
    int sweeps = 1;
    std::optional<double> omega{}; ///< The relaxation factor of Jacobi and SOR.
    int smoothing = 0;             ///< Sweeps on the pressure, ahead of any solve.
    Smoother smoother = Smoother::symgs;
    std::optional<double> interval; ///< Simulated seconds between solves.
    bool operator==(const Poisson&) const = default;

    /// What last worked on the pressure: the solve or, without one, the smoothing.
    [[nodiscard]] Method last_method() const { return pressure ? method : smoothing_method(); }
    [[nodiscard]] Method smoothing_method() const {
      return smoother == Smoother::jacobi ? Method::jacobi : Method::symgs;
    }
  };
  struct Run {
    std::optional<double> until, average_from;
    std::optional<Start> start;
    double disturbance = 0; ///< A starting eddy that breaks symmetry, over the reference speed.
    std::optional<bool> stop_when_settled;
    bool average_fields = false;
    bool operator==(const Run&) const = default;
  };
  struct View {
    Field field = field_named("vorticity");
    int cycle_level = 0; ///< The level of the V-cycle whose residual or error is shown.
    Look look = Look::classic;
    // These replace the look's own. A colour is "#rrggbb", or empty.
    std::optional<Colormap> colormap{};
    std::string background_color{}, low_color{}, high_color{};
    std::string body_color{}, smoke_color{}, tracer_color{}, liquid_color{};
    std::optional<double> glow{};
    std::optional<double> range; ///< The value at the end of the colour bar.
    std::optional<double> pace;  ///< Simulated seconds per second shown.
    TracerRelease tracers = TracerRelease::off;
    std::optional<int> tracer_count{};
    std::optional<double> trail{}; ///< Seconds.
    SmokeRelease smoke = SmokeRelease::off;
    std::optional<int> smoke_detail{}; ///< Smoke cells along a lattice cell.
    /// The pixels of the largest picture that will be made, or zero. It is not a key.
    Vec2 picture{};
    bool streamlines = false, arrows = false, texture = false, forces = false, levels = false;
    bool isotherms = true; ///< While the field is the temperature.
    bool stretch = false;  ///< The domain fills the picture, whatever its shape.
    // Labels, in pictures and video.
    bool color_bar = false, clock = false;
    std::string caption{};
    bool operator==(const View&) const = default;
  };

  Domain domain;
  Fluid fluid;
  std::optional<Heat> heat;
  std::optional<Dye> dye;
  std::optional<SecondFluid> second_fluid;
  Reference reference;
  Lattice lattice;
  std::array<Edge, kSides> edges;
  std::vector<Opening> openings;
  std::vector<Body> bodies; ///< Later bodies cover, or erase, earlier ones.
  std::vector<Group> groups;
  std::vector<Region> regions; ///< Later regions cover earlier ones.
  std::vector<Refinement> refinements;
  std::vector<Probe> probes;
  std::vector<LineProbe> lines;
  std::vector<Rake> rakes;
  std::vector<SmokeStroke> smoke;
  Poisson poisson;
  Run run;
  View view;

  bool operator==(const Scene&) const = default;

  [[nodiscard]] double cell_size() const { return domain.size.x / domain.nx; }
  [[nodiscard]] ScalarSet scalars() const {
    return {heat.has_value(), dye.has_value(), second_fluid.has_value(),
            second_fluid && heaviest_density() == fluid.density};
  }
  [[nodiscard]] double heaviest_density() const {
    return std::max(fluid.density, second_fluid ? second_fluid->density_beside(fluid.density) : 0);
  }
  [[nodiscard]] bool in_open_air() const { return domain.surroundings == Surroundings::open; }
  [[nodiscard]] bool has_opening(int side) const {
    return std::ranges::any_of(
        openings, [&](const Opening& opening) { return side_under(opening, domain.size) == side; });
  }
  /// Whether this edge is far away, so that the fluid goes on past the domain's border.
  [[nodiscard]] bool is_far(int side) const {
    return in_open_air() && edges[side].far && can_be_far(edges[side].type) && !has_opening(side);
  }
  [[nodiscard]] bool has_far_edge() const {
    return is_far(kLeft) || is_far(kRight) || is_far(kBottom) || is_far(kTop);
  }
  [[nodiscard]] Precision precision() const { return lattice.precision.value_or(Precision::fp32); }
  [[nodiscard]] double viscosity() const {
    return fluid.viscosity.value_or(reference.speed * reference.length / fluid.reynolds);
  }
  [[nodiscard]] double reynolds() const {
    return fluid.viscosity ? reference.speed * reference.length / *fluid.viscosity : fluid.reynolds;
  }
  /// Density times the reference speed squared: twice the dynamic pressure.
  [[nodiscard]] double pressure_scale() const {
    return fluid.density * reference.speed * reference.speed;
  }
  /// The force, in N, that has a coefficient of 1.
  [[nodiscard]] double force_scale() const {
    return pressure_scale() / 2 * reference.length * domain.depth;
  }
  /// The time that the reference speed takes over the reference length.
  [[nodiscard]] double convective_time() const { return reference.length / reference.speed; }
  [[nodiscard]] double end_time() const { return run.until.value_or(100 * convective_time()); }
  [[nodiscard]] double pace() const { return view.pace.value_or(5 * convective_time()); }
  [[nodiscard]] double horizon() const { return run.until.value_or(100); }
  /// What a value does up to `run.until` or, without that, in the first 100 seconds.
  [[nodiscard]] SignalSummary summary(const Signal& signal) const {
    return signal.summary(horizon());
  }
  [[nodiscard]] double peak(const Signal& signal) const { return summary(signal).peak(); }
};

/// Switches on the averages, the solve or the scalar that the view's field needs.
inline void feed_view(Scene& scene) {
  const Source source = source_of(scene.view.field);
  scene.run.average_fields = scene.run.average_fields || is_averaged(source);
  if (source == Source::temperature && !scene.heat) {
    scene.heat.emplace();
  } else if (source == Source::dye && !scene.dye) {
    scene.dye.emplace();
  } else if (source == Source::stream_function) {
    scene.poisson.stream_function = true;
  } else if (is_solved_for(source) && scene.poisson.smoothing == 0) {
    scene.poisson.pressure = true;
  }
}

/// Makes the grid that the program has chosen a part of the scene, as if the user had given it.
inline void fix_grid(Scene& scene) {
  scene.domain.automatic = false;
  for (Body& body : scene.bodies) {
    body.refine_chosen = false;
  }
}

/// The number of times that the domain's cell is halved where the cells are finest.
inline int most_refinement(const Scene& scene) {
  int most = 0;
  for (const Body& body : scene.bodies) {
    most = std::max(most, body.refine.value_or(0));
  }
  for (const Refinement& box : scene.refinements) {
    most = std::max(most, box.levels);
  }
  return most;
}

inline double finest_cell_size(const Scene& scene) {
  return std::ldexp(scene.cell_size(), -most_refinement(scene));
}

inline double grain_of(const Scene& scene, const Body& body) {
  return body.grain.value_or(scene.reference.length / 4);
}

/// A bed's pressure gradient over the density is viscous nu u + inertial u^2.
struct BedResistance {
  double viscous;  ///< One over the permeability, in 1/m^2.
  double inertial; ///< In 1/m.
};

/// Ergun's law, with Macdonald's constants.
inline BedResistance resistance_of(const Scene& scene, const Body& body) {
  const double packing = body.solid_fraction / grain_of(scene, body);
  const double inertial = 1.8 * packing / std::pow(1 - body.solid_fraction, 3);
  return {100 * packing * inertial, inertial};
}

} // namespace eddyline
