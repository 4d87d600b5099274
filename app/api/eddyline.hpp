// Eddyline as a library. This is the one installed header, and what it declares keeps working in
// every later release. Values are in SI units. A call that fails throws std::runtime_error, with
// a message that names the cause. An object serves one thread at a time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace eddyline {

/// `automatic` takes CUDA where it works.
enum class Processor : std::uint8_t { automatic, cuda, cpu };

/// The flow has blown up.
class [[gnu::visibility("default")]] Diverged : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Whether a call has refused what it was given. It has then changed nothing.
[[gnu::visibility("default")]] bool is_bad_input(const std::exception& error);

/// The contents of a scene file.
struct SceneText {
  std::string toml;
};

/// It is called about ten times a second, with the share of the work that is done. False stops the
/// work.
using Watch = std::function<bool(double share)>;

/// A running simulation of a scene, with its measurements.
class [[gnu::visibility("default")]] Tunnel {
public:
  /// Statistics over the time since `run.average_from`, or over the second half of the time since
  /// the start or the last edit.
  struct Figure {
    double last, mean, min, max;
  };
  struct Forces {
    Figure cd, cl, cm;
    std::optional<double> strouhal; ///< None without shedding.
    Figure fx, fy, moment; ///< In N and N m, for `domain.depth`. The moment is counter-clockwise.
    Figure cd_pressure, cd_friction;
  };
  /// NaN inside a body.
  struct Flow {
    double ux, uy, pressure;
  };
  struct Column {
    std::string name;
    std::vector<double> values;
  };
  /// A field in the processor's own memory. It outlives the tunnel.
  struct Array {
    std::shared_ptr<float> values;
    int components;
    int gpu; ///< The number of the GPU in CUDA, or -1 for the host's memory.
  };
  /// Arrays that are laid out as those of `field`. Each may be empty.
  struct Start {
    std::vector<double> velocity{};
    std::vector<double> pressure{}; ///< Without it, the velocity loses its divergence, and gets the
                                    ///< pressure that suits it.
    std::vector<double> temperature{}, dye{};
  };
  /// A copy of the flow and its scene, in the processor's memory.
  struct Snapshot;

  /// `scene` is a scene file, a checkpoint or a built-in scene's name. Each override is KEY=VALUE.
  explicit Tunnel(const std::string& scene, const std::vector<std::string>& overrides = {},
                  Processor processor = Processor::automatic);
  explicit Tunnel(const SceneText& scene, const std::vector<std::string>& overrides = {},
                  Processor processor = Processor::automatic);
  Tunnel(const Tunnel&) = delete;
  Tunnel(Tunnel&&) noexcept;
  Tunnel& operator=(const Tunnel&) = delete;
  Tunnel& operator=(Tunnel&&) noexcept;
  ~Tunnel();

  // These three throw Diverged if the flow blows up.
  void advance(std::int64_t steps, const Watch& watch = {});
  void advance_to(double time, const Watch& watch = {});
  /// Goes on until `eddyline run` would end: at `run.until` or, without that, once it has settled.
  void run(const Watch& watch = {});

  /// Changes keys while the flow goes on. New speeds and pressures take `ramp` seconds to arrive,
  /// or by default two and a half convective times. A new grid starts the flow again.
  void set(const std::vector<std::string>& overrides, std::optional<double> ramp = {});
  /// `keys` are the lines of a `[[body]]` table.
  void add_body(const std::string& keys);
  void remove_body(const std::string& name);

  /// These two start the present scene again at the time 0.
  void reset();
  void start_from(const Start& start);
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  /// The snapshot may be of any tunnel with the same grid, on the same processor.
  void restore(const Snapshot& snapshot);

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps() const;
  /// Whether the flow is steady, or its averages have settled.
  [[nodiscard]] bool settled() const;
  /// Where, when and why the flow blew up, if it did.
  [[nodiscard]] std::optional<std::string> divergence() const;
  /// Reasons not to trust the figures.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Those that this call has not given before.
  std::vector<std::string> new_warnings();

  /// Those of a body or a group.
  [[nodiscard]] Forces forces(const std::string& body) const;
  [[nodiscard]] Flow flow_at(double x, double y) const;
  /// The flow at each of the scene's probes, in their order.
  [[nodiscard]] std::vector<Flow> probes() const;
  /// The JSON that `eddyline run --json` prints, with what `--surface` adds if that is asked for.
  [[nodiscard]] std::string report(bool surfaces = false) const;
  /// The columns of the history's CSV file. NaN stands for an empty cell.
  [[nodiscard]] std::vector<Column> history() const;

  [[nodiscard]] int columns() const;
  [[nodiscard]] int rows() const;
  /// The domain's width and height.
  [[nodiscard]] std::array<double, 2> size() const;
  /// An array of a .vti file, such as "pressure", row by row from the bottom left. A velocity has
  /// two values for each cell.
  [[nodiscard]] std::vector<float> field(const std::string& name) const;
  [[nodiscard]] Array field_on_device(const std::string& name) const;

  /// Takes a scene's .toml, or any ending that `eddyline run --save` takes but a video's. `pixels`
  /// are a picture's width and height. Throws if `file` is the scene file or an imported file.
  void save(const std::string& file, std::optional<std::array<int, 2>> pixels = {}) const;
  /// The checkpoint holds every sample so far. Throws as `save` does, or if the flow has blown up.
  void save_checkpoint(const std::string& file) const;

private:
  friend class Batch;
  struct State;
  explicit Tunnel(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Tunnels that are stepped side by side. Each has the bits that it has alone. One that blows up
/// stops, and the others go on: see `Tunnel::divergence`.
class [[gnu::visibility("default")]] Batch {
public:
  /// Each case is a list of overrides.
  using Cases = std::vector<std::vector<std::string>>;
  Batch(const std::string& scene, const Cases& cases, Processor processor = Processor::automatic);
  Batch(const SceneText& scene, const Cases& cases, Processor processor = Processor::automatic);
  Batch(const Batch&) = delete;
  Batch(Batch&&) noexcept;
  Batch& operator=(const Batch&) = delete;
  Batch& operator=(Batch&&) noexcept;
  ~Batch();

  void advance(std::int64_t steps, const Watch& watch = {});
  void advance_to(double time, const Watch& watch = {});
  void run(const Watch& watch = {});

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Tunnel& operator[](std::size_t index);

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Cells that are solid where they are not 0, row by row from the bottom left.
struct Mask {
  int columns = 0, rows = 0;
  std::vector<std::uint8_t> solid{};
};

/// The keys of a body with the shape of a mask that covers a domain of this size.
[[gnu::visibility("default")]] std::string keys_of_mask(const Mask& mask,
                                                        std::array<double, 2> size);

struct SolveOptions {
  std::string method;      ///< As in `poisson.method`.
  double tolerance = 1e-6; ///< Of the relative residual.
  int max_iterations = 20000;
  std::optional<double> omega{}; ///< The relaxation factor of `jacobi` and `sor`.
};

struct Solution {
  std::vector<double> values;
  std::vector<double> residuals; ///< The relative one, after each iteration.
  bool converged;
  std::string summary;
};

/// The Laplacian of u equals the source, on square cells. No flux passes into a solid cell.
struct PoissonProblem {
  enum class Side : std::uint8_t { zero_value, zero_slope, periodic };

  Mask cells; ///< With no solid cell, its array may be empty.
  /// Row by row from the bottom left. Where no side holds the value, it loses its mean.
  std::vector<double> source;
  double spacing = 1;
  std::array<Side, 4> sides{}; ///< Left, right, bottom and top.
};

[[gnu::visibility("default")]] Solution solve_poisson(const PoissonProblem& problem,
                                                      const SolveOptions& options = {"multigrid"},
                                                      Processor processor = Processor::automatic);

/// Symmetric Gauss-Seidel sweeps on A x = b, in FP64. The matrix and the vectors stay on the
/// processor between calls.
class [[gnu::visibility("default")]] GaussSeidel {
public:
  enum class Order : std::uint8_t {
    natural, ///< Bit-identical to a serial sweep down the rows and back, also on a GPU.
    color,   ///< Faster, and symmetric as well.
  };

  /// A square matrix in compressed rows, counted from 0, with no zero on its diagonal.
  GaussSeidel(std::vector<int> row_starts, std::vector<int> columns, std::vector<double> values,
              Order order = Order::natural, Processor processor = Processor::automatic);
  GaussSeidel(const GaussSeidel&) = delete;
  GaussSeidel(GaussSeidel&&) noexcept;
  GaussSeidel& operator=(const GaussSeidel&) = delete;
  GaussSeidel& operator=(GaussSeidel&&) noexcept;
  ~GaussSeidel();

  // The source b and the solution x both start as zero.
  void set_source(const std::vector<double>& b);
  void set_solution(const std::vector<double>& x);
  [[nodiscard]] std::vector<double> solution() const;

  /// Each sweep runs forward and then backward.
  void sweep(int count = 1);
  /// Goes on from the present solution, by any method that needs no grid.
  Solution solve(const SolveOptions& options = {"symgs"});

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace eddyline
