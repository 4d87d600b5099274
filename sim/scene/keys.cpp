#include "sim/scene/keys.hpp"

#include "sim/scene/heat.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {
namespace {

/// `Field` is T or std::optional<T>. The argument only serves to deduce `Owner` and `Field`.
template <auto Pointer, class Owner, class Field>
constexpr Key::Member describe_member(Field Owner::* /*pointer*/) {
  using T = decltype(std::optional(Field()))::value_type;
  using Stored = std::conditional_t<std::is_enum_v<T>, std::size_t, T>;
  constexpr bool kTimed = kKeyType<T> >= KeyType::signal;
  return {&typeid(Owner),
          kKeyType<T>,
          kNames<T>,
          [](const void* owner) {
            const std::optional<T> value = static_cast<const Owner*>(owner)->*Pointer;
            if constexpr (kTimed) {
              return value ? to_key_value(*value) : KeyValue();
            } else {
              return value ? KeyValue(static_cast<Stored>(*value)) : KeyValue();
            }
          },
          [](void* owner, const KeyValue& value) {
            Field& field = static_cast<Owner*>(owner)->*Pointer;
            if constexpr (kTimed) {
              if constexpr (std::is_same_v<Field, T>) {
                field = timed_from<T>(value).value_or(T());
              } else {
                field = timed_from<T>(value);
              }
            } else {
              const auto* given = std::get_if<Stored>(&value);
              field = given != nullptr ? Field(static_cast<T>(*given)) : Field();
            }
          },
          !std::is_same_v<Field, T>};
}

template <auto Pointer> constexpr Key::Member kMember = describe_member<Pointer>(Pointer);
template <class Owner>
constexpr Key::Member kCustom{&typeid(Owner), KeyType::custom, {}, nullptr, nullptr};

namespace key_table {

using enum Key::Presence;
constexpr Key::Range kAny, kPositive{1 / kLargestNumber}, kNotNegative{0}, kFraction{0, 1},
    kContactAngle{0, 180}, kInDomain{.in_domain = true}, kColor{.color = true};
constexpr Key::Range from_to(double least, double most) { return {least, most}; }

constexpr const char* kNameHelp = "The name that reports and --set use";
constexpr const char* kHashHelp = "Shows whether the file has changed since the scene was saved";
constexpr const char* kOutlineHelp = "The points that were read from the file";

/// The rows of one struct must be adjacent. Every row also needs a line in docs/scenes.md.
constexpr auto kRows = std::to_array<Key>({
    {"domain.size", kMember<&Scene::Domain::size>, "Width and height", "m", kPositive, saved},
    {"domain.cells", kCustom<Scene::Domain>,
     "The number of cells. A change keeps the drawing and restarts the flow", "", kAny, derived},

    {"domain.surroundings", kMember<&Scene::Domain::surroundings>,
     "In open air the fluid goes on far past the domain. A change restarts the flow", "", kAny,
     derived},

    {"domain.depth", kMember<&Scene::Domain::depth>,
     "The length along the third axis that forces and flow rates are given for", "m", kPositive},

    {"fluid.material", kMember<&Scene::Fluid::material>,
     "A fluid at 20 °C. It supplies the density and the viscosity"},
    {"fluid.viscosity", kMember<&Scene::Fluid::viscosity>, "Kinematic viscosity", "m²/s",
     kPositive},
    {"fluid.reynolds", kMember<&Scene::Fluid::reynolds>, "Speed times length over viscosity", "",
     kPositive, saved},
    {"fluid.density", kMember<&Scene::Fluid::density>, "The density", "kg/m³", kPositive},
    {"fluid.acceleration", kMember<&Scene::Fluid::acceleration>, "Force per unit mass", "m/s²"},
    {"fluid.gravity", kMember<&Scene::Fluid::gravity>,
     "It acts on warm fluid, and between two fluids. On Earth it is 0 and -9.81", "m/s²"},

    {"heat.start", kMember<&Heat::start>,
     "The temperature at the start, at which the fluid neither rises nor sinks", kDegrees, kAny,
     saved},
    {"heat.prandtl", kMember<&Heat::prandtl>, "The viscosity over the thermal diffusivity", "",
     kPositive},
    {"heat.diffusivity", kMember<&Heat::diffusivity>, "It takes the place of the Prandtl number",
     "m²/s", kPositive},
    {"heat.conductivity", kMember<&Heat::conductivity>, "The fluid's thermal conductivity",
     "W/(m K)", kPositive},
    {"heat.expansion", kMember<&Heat::expansion>,
     "The share by which the density falls for each kelvin", "1/K"},

    {"dye.schmidt", kMember<&Dye::schmidt>, "The viscosity over the dye's diffusivity", "",
     kPositive},
    {"dye.diffusivity", kMember<&Dye::diffusivity>, "It takes the place of the Schmidt number",
     "m²/s", kPositive},

    {"second_fluid.material", kMember<&SecondFluid::material>,
     "A fluid at 20 °C. It supplies what the next three leave out"},
    {"second_fluid.density", kMember<&SecondFluid::density>, "The second fluid's density", "kg/m³",
     kPositive},
    {"second_fluid.viscosity", kMember<&SecondFluid::viscosity>, "Its kinematic viscosity", "m²/s",
     kPositive},
    {"second_fluid.surface_tension", kMember<&SecondFluid::surface_tension>,
     "Between the two fluids", "N/m", kNotNegative},
    {"second_fluid.contact_angle", kMember<&SecondFluid::contact_angle>,
     "At a wall, through the second fluid. Below 90 it wets the wall", "°", kContactAngle},

    {"reference.length", kMember<&Scene::Reference::length>,
     "The length in the Reynolds number and the coefficients", "m", kPositive, derived},
    {"reference.speed", kMember<&Scene::Reference::speed>,
     "The reference speed. In the window, inlets, sliding walls and the Reynolds number follow it",
     "m/s", kPositive, derived},

    {"lattice.speed", kMember<&Scene::Lattice::speed>,
     "The reference speed on the lattice. Lower is more exact, and slower", "", kPositive},
    {"lattice.collision", kMember<&Scene::Lattice::collision>,
     "Regularized is the most stable, TRT the most exact in slow flow, and BGK the fastest"},
    {"lattice.smagorinsky", kMember<&Scene::Lattice::smagorinsky>,
     "An eddy viscosity that keeps a flow stable where the grid is too coarse", "", kNotNegative},
    {"lattice.precision", kMember<&Scene::Lattice::precision>, "Changing it restarts the flow"},

    {"edge.type", kMember<&Edge::type>, "What this edge or opening is", "", kAny, derived},
    {"edge.speed", kMember<&Edge::speed>, "An inlet's mean inflow speed, or a wall's sliding speed",
     "m/s", kAny, optional, "inlet wall"},
    {"edge.flow_rate", kMember<&Edge::flow_rate>,
     "The flow into the domain, over its whole depth. It takes the place of the speed", "m³/s",
     kAny, optional, "inlet"},
    {"edge.profile", kMember<&Edge::profile>, "How the speed varies across the inlet", "", kAny,
     optional, "inlet"},
    {"edge.pressure", kMember<&Edge::pressure>, "The pressure that is held at its middle", "Pa",
     kAny, optional, "pressure"},
    {"edge.far", kMember<&Edge::far>,
     "In open air, move this edge far away. A mirror plane must stay", "", kAny, optional,
     "inlet outlet slip"},
    {"edge.temperature", kMember<&Edge::temperature>,
     "That of the wall, or of the fluid that comes in", kDegrees, kAny, optional,
     "wall slip inlet outlet pressure"},
    {"edge.heat_flux", kMember<&Edge::heat_flux>,
     "Into the fluid. With neither this nor a temperature, a wall is insulated", "W/m²", kAny,
     optional, "wall slip"},
    {"edge.dye", kMember<&Edge::dye>, "The concentration in the fluid that comes in", "",
     kNotNegative, optional, "inlet outlet pressure"},
    {"edge.second_fluid", kMember<&Edge::second_fluid>, "What comes in is the second fluid", "",
     kAny, optional, "inlet outlet pressure"},
    {"edge.contact_angle", kMember<&Edge::contact_angle>,
     "That of this wall, through the second fluid", "°", kContactAngle, optional, "wall slip"},

    {"opening.name", kMember<&Opening::name>, kNameHelp, "", kAny, derived},
    {"opening.from", kMember<&Opening::from>, "One end, on an edge or on a body's outline", "m",
     kAny, required},
    {"opening.to", kMember<&Opening::to>, "The other end, on the same edge or outline", "m", kAny,
     required},

    {"body.name", kMember<&Body::name>, kNameHelp, "", kAny, derived},
    {"body.shape", kCustom<Body>, "The kind of shape", "", kAny, required},
    {"body.group", kMember<&Body::group>,
     "Bodies with the same group turn as one, and their forces are summed"},
    {"body.pivot", kMember<&Body::pivot>,
     "The point that its moment is taken about, and that it spins and is deflected about", "m"},
    {"body.spin", kMember<&Body::spin>,
     "Counter-clockwise. The surface moves and the shape stays, which suits a round body", "rad/s"},
    {"body.inverted", kMember<&Body::inverted>, "Make the outside of the shape solid"},
    {"body.solid_fraction", kMember<&Body::solid_fraction>,
     "Below 1 the body is porous: a bed of grains", "", kFraction},
    {"body.grain", kMember<&Body::grain>, "The grains' diameter", "m", kPositive},
    {"body.refine", kMember<&Body::refine>, "Finer levels round the body. Each halves the cell", "",
     from_to(0, kMostRefinement)},
    {"body.temperature", kMember<&Body::temperature>, "Holds its surface at this temperature",
     kDegrees},
    {"body.heat_flux", kMember<&Body::heat_flux>, "From its surface into the fluid", "W/m²"},
    {"body.conductivity", kMember<&Body::conductivity>,
     "Lets heat pass through it. Copper has 400, aluminium 200, steel 15 to 50, and plastic 0.2",
     "W/(m K)", kPositive},
    {"body.heat_power", kMember<&Body::heat_power>,
     "What a body that conducts gives off, evenly and over the whole depth", "W"},
    {"body.heat_capacity", kMember<&Body::heat_capacity>,
     "With it, a body that conducts warms at its true rate. Without it, as quickly as possible",
     "J/(m³ K)", kPositive},
    {"body.contact_angle", kMember<&Body::contact_angle>,
     "That of its surface, through the second fluid", "°", kContactAngle},
    {"body.cuts", kCustom<Body>, "The eraser's paths through this body. They move with it"},

    {"cut.points", kMember<&Cut::points>, "The eraser's path", "m", {1}, required},
    {"cut.radius", kMember<&Cut::radius>, "The eraser's radius", "m", kPositive, required},

    {"group.name", kMember<&Group::name>, kNameHelp, "", kAny, derived},
    {"group.pivot", kMember<&Group::pivot>,
     "The point that the group turns about, and that its moment is taken about", "m"},
    {"group.attack", kMember<&Group::attack>, "Turns all its bodies, nose up", "°", kAny, saved},

    {"motion.move", kCustom<Mobility>, "A set path, from where it is drawn"},
    {"motion.free", kCustom<Mobility>, "The axes along which the fluid moves it"},
    {"motion.density", kMember<&Mobility::density>, "That of a free body", "kg/m³", kPositive},
    {"motion.mass", kMember<&Mobility::mass>, "For the domain's depth, in place of the density",
     "kg", kPositive},
    {"motion.inertia", kMember<&Mobility::inertia>, "The moment of inertia about its centroid",
     "kg m²", kPositive},
    {"motion.spring", kCustom<Mobility>, "Springs that pull it to where it is drawn"},
    {"motion.damping", kCustom<Mobility>, "Dampers that slow it"},

    {"move.x", kMember<&SetPath::x>, "Its pivot's x, from where it is drawn", "m"},
    {"move.y", kMember<&SetPath::y>, "Its pivot's y, from where it is drawn", "m"},
    {"move.angle", kMember<&SetPath::angle>, "Its turn about the pivot, counter-clockwise", "°"},

    {"spring.x", kMember<&Springs::x>, "The spring's stiffness along x", "N/m", kNotNegative},
    {"spring.y", kMember<&Springs::y>, "The spring's stiffness along y", "N/m", kNotNegative},
    {"spring.angle", kMember<&Springs::angle>, "The spring's stiffness about the pivot", "N m/rad",
     kNotNegative},

    {"damping.x", kMember<&Dampers::x>, "The damping along x", "N s/m", kNotNegative},
    {"damping.y", kMember<&Dampers::y>, "The damping along y", "N s/m", kNotNegative},
    {"damping.angle", kMember<&Dampers::angle>,
     "The damping about the pivot, such as a generator's", "N m s/rad", kNotNegative},

    {"region.name", kMember<&Region::name>, kNameHelp, "", kAny, derived},
    {"region.shape", kCustom<Region>, "The kind of shape", "", kAny, required},
    {"region.temperature", kMember<&Region::temperature>, "The temperature that it starts with",
     kDegrees},
    {"region.dye", kMember<&Region::dye>, "The concentration that it starts with", "",
     kNotNegative},
    {"region.second_fluid", kMember<&Region::second_fluid>,
     "It starts as the second fluid, or else as the first"},

    {"circle.center", kMember<&Circle::center>, "The centre's x and y", "m", kAny, required},
    {"circle.radius", kMember<&Circle::radius>, "The radius", "m", kPositive, required},
    {"rectangle.center", kMember<&Rectangle::center>, "The centre's x and y", "m", kAny, required},
    {"rectangle.size", kMember<&Rectangle::size>, "Width and height", "m", kPositive, required},
    {"rectangle.angle", kMember<&Rectangle::angle>, "Counter-clockwise", "°"},
    {"polygon.points", kMember<&Polygon::points>, "The corners", "m", {3}, required},
    {"stroke.radius", kMember<&Stroke::radius>, "The brush's radius", "m", kPositive, required},
    {"stroke.erase", kMember<&Stroke::erase>, "Remove what earlier bodies put there"},
    {"stroke.points", kMember<&Stroke::points>, "The brush's path", "m", {1}, required},

    {"airfoil.naca", kMember<&Airfoil::naca>,
     "Four digits: camber, where it is greatest, and thickness", "", kAny, saved},
    {"airfoil.file", kCustom<Airfoil>, "One or more files of coordinates"},
    {"airfoil.chord", kMember<&Airfoil::chord>, "From nose to tail", "m", kPositive, required},
    {"airfoil.leading_edge", kMember<&Airfoil::leading_edge>, "The nose", "m", kAny, required},
    {"airfoil.attack", kMember<&Airfoil::attack>, "The angle of attack, nose up", "°", kAny, saved},
    {"airfoil.element", kMember<&Airfoil::element>,
     "Keep only this element of the files, counted from 1", "", from_to(1, kMostOutlinePoints)},
    {"airfoil.deflection", kMember<&Airfoil::deflection>, "Turns it about its pivot, tail down",
     "°"},
    {"airfoil.file_hash", kCustom<Airfoil>, kHashHelp},
    {"airfoil.outline", kCustom<Airfoil>, kOutlineHelp},

    {"image.file", kCustom<Picture>, "A PNG, JPEG or SVG file", "", kAny, required},
    {"image.center", kMember<&Picture::center>, "The centre's x and y", "m", kAny, required},
    {"image.width", kMember<&Picture::width>, "The width", "m", kPositive, required},
    {"image.angle", kMember<&Picture::angle>, "Counter-clockwise", "°"},
    {"image.threshold", kMember<&Picture::threshold>,
     "From 0 to 1. Whatever is darker than this fraction of white is solid", "", kFraction},
    {"image.invert", kMember<&Picture::invert>, "Make the light parts solid instead"},
    {"image.file_hash", kCustom<Picture>, kHashHelp},
    {"image.outline", kCustom<Picture>, kOutlineHelp},

    {"text.text", kMember<&Text::text>, "The words", "", from_to(0, kLongestText), required},
    {"text.center", kMember<&Text::center>, "The centre's x and y", "m", kAny, required},
    {"text.height", kMember<&Text::height>, "The height of a capital", "m", kPositive, required},
    {"text.angle", kMember<&Text::angle>, "Counter-clockwise", "°"},

    {"drawing.file", kCustom<Drawing>, "A DXF or SVG file"},
    {"drawing.scale", kMember<&Drawing::scale>, "Multiplies the file's own lengths", "", kPositive},
    {"drawing.offset", kMember<&Drawing::offset>, "Where the file's origin lies", "m"},
    {"drawing.angle", kMember<&Drawing::angle>, "Counter-clockwise, about the file's origin", "°"},
    {"drawing.file_hash", kCustom<Drawing>, kHashHelp},
    {"drawing.outline", kCustom<Drawing>, kOutlineHelp},

    {"refine.name", kMember<&Refinement::name>, kNameHelp, "", kAny, derived},
    {"refine.from", kMember<&Refinement::from>, "One corner of the box", "m", kInDomain, required},
    {"refine.to", kMember<&Refinement::to>, "The opposite corner", "m", kInDomain, required},
    {"refine.levels", kMember<&Refinement::levels>, "Each level halves the cell", "",
     from_to(0, kMostRefinement), saved},

    {"probe.name", kMember<&Probe::name>, kNameHelp, "", kAny, derived},
    {"probe.at", kMember<&Probe::at>, "Where the probe measures", "m", kInDomain, required},
    {"line.name", kMember<&LineProbe::name>, kNameHelp, "", kAny, derived},
    {"line.from", kMember<&LineProbe::from>, "The first sample's place", "m", kInDomain, required},
    {"line.to", kMember<&LineProbe::to>, "The last sample's place", "m", kInDomain, required},
    {"line.samples", kMember<&LineProbe::samples>, "Evenly spaced", "", from_to(2, 10000), saved},
    {"rake.name", kMember<&Rake::name>, kNameHelp, "", kAny, derived},
    {"rake.from", kMember<&Rake::from>, "One end of the rake", "m", kInDomain, required},
    {"rake.to", kMember<&Rake::to>, "The other end of the rake", "m", kInDomain, derived},
    {"smoke.name", kMember<&SmokeStroke::name>, kNameHelp, "", kAny, derived},
    {"smoke.hue", kMember<&SmokeStroke::hue>, "The colour. 0 and 1 are red", "", kFraction, saved},
    {"smoke.steady", kMember<&SmokeStroke::steady>, "Keep releasing smoke"},
    {"smoke.radius", kMember<&SmokeStroke::radius>, "The brush's radius", "m", kPositive, required},
    {"smoke.points", kMember<&SmokeStroke::points>, "The brush's path", "m", {1}, required},

    {"poisson.pressure", kMember<&Scene::Poisson::pressure>,
     "Solve for the pressure from the velocity alone, without sound waves", "", kAny, saved},
    {"poisson.stream_function", kMember<&Scene::Poisson::stream_function>,
     "Draw its contours: the same flow passes between each two"},
    {"poisson.projection", kMember<&Scene::Poisson::projection>,
     "Let the flow go round a new obstacle at once, without pressure waves"},
    {"poisson.method", kMember<&Scene::Poisson::method>,
     "Four relaxations and the V-cycle; then conjugate gradients, alone or with Jacobi, symmetric "
     "Gauss-Seidel or the V-cycle",
     "", kAny, saved},
    {"poisson.tolerance", kMember<&Scene::Poisson::tolerance>,
     "The relative residual at which a solve stops", "", kPositive, saved},
    {"poisson.max_iterations", kMember<&Scene::Poisson::max_iterations>,
     "A solve stops after this many iterations", "", from_to(1, kMostIterations)},
    {"poisson.sweeps", kMember<&Scene::Poisson::sweeps>,
     "Symmetric sweeps each time that they precondition or smooth", "", from_to(1, 100)},
    {"poisson.omega", kMember<&Scene::Poisson::omega>, "The relaxation factor of Jacobi and SOR",
     "", from_to(1e-6, 2)},
    {"poisson.smoothing", kMember<&Scene::Poisson::smoothing>,
     "Sweeps on the pressure before each solve. With Pressure off they run "
     "alone, slowly enough to watch",
     "", from_to(0, 100)},
    {"poisson.smoother", kMember<&Scene::Poisson::smoother>, "The method of those sweeps"},
    {"poisson.interval", kMember<&Scene::Poisson::interval>,
     "Simulated time between solves. Without it, the window solves every frame", "s", kNotNegative},

    {"run.until", kMember<&Scene::Run::until>, "When the run stops", "s", kNotNegative},
    {"run.average_from", kMember<&Scene::Run::average_from>, "Start of averages", "s",
     kNotNegative},
    {"run.start", kMember<&Scene::Run::start>, "The flow at the start"},
    {"run.disturbance", kMember<&Scene::Run::disturbance>, "A starting eddy's relative speed"},
    {"run.stop_when_settled", kMember<&Scene::Run::stop_when_settled>, "Stop a settled flow"},
    {"run.average_fields", kMember<&Scene::Run::average_fields>, "Keep each cell's mean and RMS"},

    {"view.field", kMember<&Scene::View::field>,
     "What the colours show. It switches on the averages or solves that it needs", "", kAny, saved},
    {"view.range", kMember<&Scene::View::range>, "The colour bar's last value", "", kPositive},
    {"view.cycle_level", kMember<&Scene::View::cycle_level>,
     "Show the residual or the error as this level of the V-cycle has it. Level 0 is the grid", "",
     from_to(0, 30)},
    {"view.look", kMember<&Scene::View::look>,
     "A set of colours and effects for all that is drawn"},
    {"view.colormap", kMember<&Scene::View::colormap>,
     "The field's colours, in place of the look's"},
    {"view.background_color", kMember<&Scene::View::background_color>,
     "The colour where the field is zero", "", kColor},
    {"view.low_color", kMember<&Scene::View::low_color>, "The colour of negative values", "",
     kColor},
    {"view.high_color", kMember<&Scene::View::high_color>, "The colour of positive values", "",
     kColor},
    {"view.body_color", kMember<&Scene::View::body_color>, "The bodies' colour", "", kColor},
    {"view.smoke_color", kMember<&Scene::View::smoke_color>, "One colour for all smoke", "",
     kColor},
    {"view.tracer_color", kMember<&Scene::View::tracer_color>,
     "One colour for all tracers, streamlines and arrows", "", kColor},
    {"view.liquid_color", kMember<&Scene::View::liquid_color>,
     "The colour of the heavier of two fluids", "", kColor},
    {"view.glow", kMember<&Scene::View::glow>, "How much light the bright parts give off", "",
     from_to(0, 4)},
    {"view.pace", kMember<&Scene::View::pace>,
     "Simulated seconds for each second shown, if the device can keep up", "", kPositive},
    {"view.tracers", kMember<&Scene::View::tracers>, "Where tracers are released, besides rakes"},
    {"view.tracer_count", kMember<&Scene::View::tracer_count>,
     "The number of tracers. Beyond 250,000 they have no trails", "", from_to(1, 1 << 26)},
    {"view.trail", kMember<&Scene::View::trail>, "How much of its path each tracer shows", "s",
     kNotNegative},
    {"view.smoke", kMember<&Scene::View::smoke>, "Streaks from the inlet, or only painted smoke"},
    {"view.smoke_detail", kMember<&Scene::View::smoke_detail>,
     "Smoke cells for each lattice cell, each way", "", from_to(1, kMostSmokeDetail)},
    {"view.streamlines", kMember<&Scene::View::streamlines>, "Lines along the present flow"},
    {"view.arrows", kMember<&Scene::View::arrows>, "The velocity, on a grid"},
    {"view.texture", kMember<&Scene::View::texture>,
     "Noise that is smeared along the flow: line integral convolution"},
    {"view.forces", kMember<&Scene::View::forces>,
     "An arrow on each body. A coefficient of 1 is one reference length"},
    {"view.levels", kMember<&Scene::View::levels>, "Outline the finer and the coarser grids"},
    {"view.isotherms", kMember<&Scene::View::isotherms>,
     "Lines of equal temperature, over that field"},
    {"view.stretch", kMember<&Scene::View::stretch>,
     "Stretch the domain to fill the view. Use it for a long channel"},
    {"view.color_bar", kMember<&Scene::View::color_bar>, "Show it in pictures and video"},
    {"view.clock", kMember<&Scene::View::clock>, "Show the time in pictures and video"},
    {"view.caption", kMember<&Scene::View::caption>,
     "Text for pictures and video. {reynolds}, {time}, {cd} and {cl} are filled in", "",
     from_to(0, 500)},
});

} // namespace key_table
} // namespace

std::span<const Key> all_keys() { return key_table::kRows; }

const Key& key_at(std::string_view path) {
  const auto found = std::ranges::find(all_keys(), path, &Key::path);
  if (found == all_keys().end()) {
    throw std::logic_error("no scene key is named " + std::string(path));
  }
  return *found;
}

std::span<const Key> keys_of(const std::type_info& owner) {
  const auto owned = [&](const Key& key) { return *key.member.owner == owner; };
  const auto first = std::ranges::find_if(all_keys(), owned);
  return {first, std::find_if_not(first, all_keys().end(), owned)};
}

} // namespace eddyline
