// The calls of the installed header. The package beside it gives Python its own manners.
#include <eddyline/eddyline.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace nb = nanobind;
using namespace eddyline;

namespace {

template <class T> using Given = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
using Words = std::vector<std::string>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

/// Does the work while other Python threads run.
template <class Work> auto unlocked(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

template <class T> std::vector<T> copy_of(const Given<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T> nb::capsule owner_of(T* held) {
  return {held, [](void* owned) noexcept { delete static_cast<T*>(owned); }};
}

template <class T> nb::ndarray<nb::numpy, T> to_numpy(std::vector<T> values) {
  auto* held = new std::vector<T>(std::move(values));
  return {held->data(), {held->size()}, owner_of(held)};
}

Mask mask_of(const Given<std::uint8_t>& solid) {
  return {static_cast<int>(solid.shape(1)), static_cast<int>(solid.shape(0)), copy_of(solid)};
}

/// An exception that Python raises, as for Ctrl+C, passes through the stepping and ends it.
Watch watch_of(const nb::callable& show) {
  return [&show](double share) {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
    show(share);
    return true;
  };
}

template <class Flows> nb::class_<Flows> bind_stepping(nb::module_& module, const char* name) {
  return nb::class_<Flows>(module, name)
      .def(
          "advance",
          [](Flows& flows, std::int64_t steps, const nb::callable& show) {
            flows.advance(steps, watch_of(show));
          },
          Unlocked())
      .def(
          "advance_to",
          [](Flows& flows, double time, const nb::callable& show) {
            flows.advance_to(time, watch_of(show));
          },
          Unlocked())
      .def(
          "run", [](Flows& flows, const nb::callable& show) { flows.run(watch_of(show)); },
          Unlocked());
}

struct Snapshot {
  std::shared_ptr<const Tunnel::Snapshot> copy;
};

nb::object device_field(const Tunnel& tunnel, const std::string& name) {
  auto* array = new Tunnel::Array(unlocked([&] { return tunnel.field_on_device(name); }));
  const std::array<std::size_t, 3> shape{std::size_t(tunnel.rows()), std::size_t(tunnel.columns()),
                                         2};
  return nb::cast(nb::ndarray<nb::array_api, float>(
                      array->values.get(), array->components + 1, shape.data(), owner_of(array),
                      nullptr, nb::dtype<float>(),
                      array->gpu < 0 ? nb::device::cpu::value : nb::device::cuda::value,
                      std::max(array->gpu, 0)),
                  nb::rv_policy::reference);
}

auto forces_of(const Tunnel& tunnel, const std::string& body) {
  const Tunnel::Forces forces = tunnel.forces(body);
  std::vector<std::tuple<double, double, double, double>> figures;
  for (const auto& [last, mean, min, max] :
       {forces.cd, forces.cl, forces.cm, forces.fx, forces.fy, forces.moment, forces.cd_pressure,
        forces.cd_friction}) {
    figures.emplace_back(last, mean, min, max);
  }
  return std::pair{figures, forces.strouhal};
}

auto to_numpy(const std::vector<Tunnel::Flow>& flows) {
  std::vector<double> values;
  for (const auto& [ux, uy, pressure] : flows) {
    values.insert(values.end(), {ux, uy, pressure});
  }
  return to_numpy(std::move(values));
}

void bind_tunnel(nb::module_& module) {
  const nb::class_<Snapshot> snapshot(module, "Snapshot",
                                      "A copy of a tunnel's flow and its scene.");
  bind_stepping<Tunnel>(module, "Tunnel")
      .def(
          "__init__",
          [](Tunnel* self, const std::string& scene, bool is_text, const Words& overrides,
             int processor) {
            is_text ? new (self) Tunnel(SceneText{scene}, overrides, Processor(processor))
                    : new (self) Tunnel(scene, overrides, Processor(processor));
          },
          Unlocked())
      .def("set", &Tunnel::set, nb::arg(), nb::arg().none(), Unlocked())
      .def("add_body", &Tunnel::add_body, Unlocked())
      .def("remove_body", &Tunnel::remove_body, Unlocked())
      .def(
          "start_from",
          [](Tunnel& tunnel, const Given<double>& velocity, const Given<double>& pressure,
             const Given<double>& temperature, const Given<double>& dye) {
            tunnel.start_from(
                {copy_of(velocity), copy_of(pressure), copy_of(temperature), copy_of(dye)});
          },
          Unlocked())
      .def(
          "snapshot", [](const Tunnel& tunnel) { return Snapshot{tunnel.snapshot()}; }, Unlocked())
      .def(
          "restore", [](Tunnel& tunnel, const Snapshot& from) { tunnel.restore(*from.copy); },
          Unlocked())
      .def("time", &Tunnel::time)
      .def("steps", &Tunnel::steps)
      .def("rows", &Tunnel::rows)
      .def("columns", &Tunnel::columns)
      .def("size", &Tunnel::size)
      .def("settled", &Tunnel::settled)
      .def("divergence", &Tunnel::divergence)
      .def("new_warnings", &Tunnel::new_warnings)
      .def("forces", forces_of)
      .def("flow_at", [](const Tunnel& tunnel, double x,
                         double y) { return to_numpy(std::vector{tunnel.flow_at(x, y)}); })
      .def("probes", [](const Tunnel& tunnel) { return to_numpy(tunnel.probes()); })
      .def("report", &Tunnel::report, Unlocked())
      .def("history",
           [](const Tunnel& tunnel) {
             nb::dict columns;
             for (auto& [name, values] : unlocked([&] { return tunnel.history(); })) {
               columns[nb::cast(name)] = to_numpy(std::move(values));
             }
             return columns;
           })
      .def("field",
           [](const Tunnel& tunnel, const std::string& name) {
             return to_numpy(unlocked([&] { return tunnel.field(name); }));
           })
      .def("field_on_device", device_field)
      .def("save", &Tunnel::save, nb::arg(), nb::arg().none(), Unlocked());

  bind_stepping<Batch>(module, "Batch")
      .def(
          "__init__",
          [](Batch* self, const std::string& scene, bool is_text, const Batch::Cases& cases,
             int processor) {
            is_text ? new (self) Batch(SceneText{scene}, cases, Processor(processor))
                    : new (self) Batch(scene, cases, Processor(processor));
          },
          Unlocked())
      .def("tunnel", &Batch::operator[], nb::rv_policy::reference_internal);

  module.def("keys_of_mask", [](const Given<std::uint8_t>& solid, std::array<double, 2> size) {
    return keys_of_mask(mask_of(solid), size);
  });
}

auto to_python(Solution solution) {
  return std::tuple{to_numpy(std::move(solution.values)), to_numpy(std::move(solution.residuals)),
                    solution.converged, solution.summary};
}

void bind_solvers(nb::module_& module) {
  nb::class_<SolveOptions>(module, "SolveOptions")
      .def(nb::init<std::string, double, int, std::optional<double>>(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none());
  module.def("solve_poisson",
             [](const Given<double>& source, const Given<std::uint8_t>& solid, double spacing,
                std::array<int, 4> sides, const SolveOptions& options, int processor) {
               PoissonProblem problem{mask_of(solid), copy_of(source), spacing};
               std::ranges::transform(sides, problem.sides.begin(),
                                      [](int side) { return PoissonProblem::Side(side); });
               return to_python(
                   unlocked([&] { return solve_poisson(problem, options, Processor(processor)); }));
             });
  nb::class_<GaussSeidel>(module, "GaussSeidel")
      .def(
          "__init__",
          [](GaussSeidel* self, const Given<int>& starts, const Given<int>& columns,
             const Given<double>& values, int order, int processor) {
            new (self) GaussSeidel(copy_of(starts), copy_of(columns), copy_of(values),
                                   GaussSeidel::Order(order), Processor(processor));
          },
          Unlocked())
      .def(
          "load",
          [](GaussSeidel& system, const Given<double>& b, const Given<double>& x) {
            system.set_source(copy_of(b));
            system.set_solution(copy_of(x));
          },
          Unlocked())
      .def("sweep", &GaussSeidel::sweep, Unlocked())
      .def("solution", [](const GaussSeidel& system) { return to_numpy(system.solution()); })
      .def("solve", [](GaussSeidel& system, const SolveOptions& options) {
        return to_python(unlocked([&] { return system.solve(options); }));
      });
}

void raise_ours(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& error) {
    const nb::object text =
        nb::bytes(error.what()).attr("decode")("utf-8", "replace").attr("replace")("--set ", "");
    PyErr_SetObject(nb::module_::import_("eddyline.errors").attr(type).ptr(), text.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Diverged& error) {
    raise("Diverged", error);
  } catch (const std::exception& error) {
    if (!is_bad_input(error)) {
      throw;
    }
    raise("InputError", error);
  }
}

} // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false); // A notebook keeps its objects until the process ends.
  nb::register_exception_translator(raise_ours);
  module.attr("version") = EDDYLINE_VERSION;
  bind_tunnel(module);
  bind_solvers(module);
}
