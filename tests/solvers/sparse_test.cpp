#include "sim/core/error.hpp"
#include "sim/formats/matrix/matrix_market.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

#include <numeric>

namespace eddyline::test {
namespace {

/// Diagonally dominant, with rows of every length from none to dense.
CsrMatrix random_matrix(Dice& dice, int rows, bool symmetric) {
  std::vector<Entry> entries;
  for (int row = 0; row < rows; ++row) {
    entries.push_back({row, row, dice.between(1, 2)});
    for (int count = row % 97 == 50 ? rows / 2 : dice.below(4); count > 0; --count) {
      const Entry entry{row, dice.below(rows), dice.between(-1, 1)};
      entries.insert(entries.end(), {entry, {row, row, 2}});
      if (symmetric) {
        entries.insert(entries.end(),
                       {{entry.column, row, entry.value}, {entry.column, entry.column, 2}});
      }
    }
  }
  return compress(rows, entries);
}

/// Each row waits for the one before it, or for the one after.
CsrMatrix chain(int rows, int step) {
  std::vector<Entry> entries;
  for (int row = 0; row < rows; ++row) {
    entries.insert(entries.end(), {{row, row, 2}, {row, std::clamp(row + step, 0, rows - 1), 1.9}});
  }
  return compress(rows, entries);
}

std::vector<double> random_vector(Dice& dice, int rows) {
  std::vector<double> values(rows);
  std::ranges::generate(values, [&] { return dice.between(-1, 1); });
  return values;
}

template <class Real>
std::vector<double> serial_sweeps(const CsrMatrix& a, const std::vector<double>& b,
                                  std::vector<double> x, std::vector<int> order, int sweeps) {
  for (int half = 0; half < 2 * sweeps; ++half) {
    for (const int row : order) {
      auto rest = Real(b[row]);
      Real diagonal = 0;
      for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) {
        if (a.columns[k] == row) {
          diagonal = Real(a.values[k]);
        } else {
          rest -= Real(a.values[k]) * Real(x[a.columns[k]]);
        }
      }
      x[row] = rest / diagonal;
    }
    std::ranges::reverse(order);
  }
  return x;
}

using Sparse = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Sparse, each_device(), device_name);

TEST_P(Sparse, ASweepHasTheBitsOfASerialOne) {
  Dice dice(1);
  for (const CsrMatrix& matrix : {random_matrix(dice, 1, false), random_matrix(dice, 33, false),
                                  random_matrix(dice, 1500, false), random_matrix(dice, 700, true),
                                  five_point_matrix(131), chain(20000, -1), chain(20000, 1)}) {
    const std::vector<double> source = random_vector(dice, matrix.rows());
    const std::vector<double> guess = random_vector(dice, matrix.rows());
    for (const Precision precision : {Precision::fp64, Precision::fp32}) {
      for (const Order order : {Order::natural, Order::color}) {
        const auto solver = make_sparse_solver(*device(), matrix, order, precision);
        std::vector<int> rows = solver->sweep_order();
        if (order == Order::natural) {
          std::iota(rows.begin(), rows.end(), 0);
        }
        const auto serial =
            precision == Precision::fp64 ? serial_sweeps<double> : serial_sweeps<float>;
        const std::vector<double> expected = serial(matrix, source, guess, rows, 2);
        solver->set_source(source);
        for (int repeat = 0; repeat < 2; ++repeat) {
          solver->set_solution(guess);
          solver->sweep(2);
          ASSERT_TRUE(solver->solution() == expected)
              << matrix.rows() << " rows, " << name_of(order) << ", " << name_of(precision);
        }
      }
    }
  }
}

TEST_P(Sparse, ASweepIsSymmetric) {
  Dice dice(2);
  const CsrMatrix matrix = random_matrix(dice, 300, true);
  const std::array<std::vector<double>, 2> vectors{random_vector(dice, 300),
                                                   random_vector(dice, 300)};
  for (const Order order : {Order::natural, Order::color}) {
    const auto solver = make_sparse_solver(*device(), matrix, order, Precision::fp64);
    const auto form = [&](int i) {
      solver->set_source(vectors[i]);
      solver->set_solution(std::vector<double>(300));
      solver->sweep(1);
      const std::vector<double> swept = solver->solution();
      return std::inner_product(swept.begin(), swept.end(), vectors[1 - i].begin(), 0.0);
    };
    EXPECT_NEAR(form(0), form(1), 1e-13);
  }
}

TEST_P(Sparse, NotANumberEndsASweepLikeAnyValue) {
  const auto solver =
      make_sparse_solver(*device(), chain(100, -1), Order::natural, Precision::fp64);
  const std::vector<double> all_bits(100, std::bit_cast<double>(~std::uint64_t{0}));
  solver->set_source(all_bits);
  solver->set_solution(all_bits);
  solver->sweep(2);
  EXPECT_TRUE(std::isnan(solver->solution().back()));
}

TEST_P(Sparse, EveryMethodSolvesInEitherOrder) {
  const CsrMatrix matrix = five_point_matrix(12);
  Dice dice(3);
  const std::vector<double> exact = random_vector(dice, matrix.rows());
  for (const Order order : {Order::natural, Order::color}) {
    for (int method = 0; method < std::ssize(kNames<Method>); ++method) {
      if (needs_grid(Method(method))) {
        continue;
      }
      const auto solver = make_sparse_solver(*device(), matrix, order, Precision::fp64);
      solver->set_source(matrix.times(exact));
      EXPECT_TRUE(solver->solve({Method(method), 1e-11, 2000, 1, {}, {}}).converged()) << method;
      const std::vector<double> solution = solver->solution();
      for (std::size_t i = 0; i < exact.size(); ++i) {
        ASSERT_NEAR(solution[i], exact[i], 1e-8) << method;
      }
    }
  }
}

TEST_P(Sparse, AMalformedMatrixIsRefusedWithItsRow) {
  const auto refusal = [&](const CsrMatrix& matrix) {
    return message_of<InputError>([&] {
      auto unused = make_sparse_solver(*device(), matrix, Order::color, Precision::fp64);
    });
  };
  EXPECT_TRUE(has(refusal({{0, 1, 2}, {0, 0}, {1, 1}}), "row 2 has a zero on the diagonal"));
  EXPECT_TRUE(has(refusal({{0, 1, 2}, {0, 2}, {1, 1}}), "row 2 has an entry outside"));
  EXPECT_TRUE(has(refusal({{0, 1, 3}, {0, 1}, {1, 1}}), "do not match"));
}

/// A bar whose ends are held by a penalty. Those two rows make up nearly all of |b|.
CsrMatrix held_bar(int rows) {
  std::vector<Entry> entries{{0, 0, 1e10}, {rows - 1, rows - 1, 1e10}};
  for (int row = 1; row < rows; ++row) {
    entries.insert(entries.end(),
                   {{row, row, 1}, {row - 1, row - 1, 1}, {row, row - 1, -1}, {row - 1, row, -1}});
  }
  return compress(rows, entries);
}

TEST_P(Sparse, LargeRowsDoNotHideTheOthers) {
  const CsrMatrix matrix = held_bar(20);
  for (const Order order : {Order::natural, Order::color}) {
    for (int method = 0; method < std::ssize(kNames<Method>); ++method) {
      if (needs_grid(Method(method))) {
        continue;
      }
      const auto solver = make_sparse_solver(*device(), matrix, order, Precision::fp64);
      solver->set_source(matrix.times(std::vector(20, 1.0)));
      EXPECT_TRUE(solver->solve({Method(method), 1e-6, 5000, 1, {}, {}}).converged()) << method;
      EXPECT_LE(solver->scaled_residual(), 1e-6) << method;
      for (const double value : solver->solution()) {
        ASSERT_NEAR(value, 1, 1e-4) << method;
      }
    }
  }
}

TEST(SolveCommand, ConvergesOnlyWhenTheScaledResidualDoes) {
  const Folder folder;
  folder.write("a.mtx", "3 3 7\n1 1 1e10\n2 2 2\n3 3 2\n1 2 -1\n2 1 -1\n2 3 -1\n3 2 -1\n");
  const nlohmann::json once =
      eddyline({"solve", "a.mtx", "--sweeps", "1", "--json"}, folder.path()).json();
  EXPECT_LT(once["relative_residual"], 1e-9);
  // By hand: x = (1, 0.875, 0.75), so r over the diagonal is (0, 0, 0.1875).
  EXPECT_NEAR(once["scaled_residual"], 0.1875 / std::hypot(1, 0.5), 1e-9);
  EXPECT_EQ(once["converged"], false);
  EXPECT_EQ(eddyline({"solve", "a.mtx", "--max-iterations", "2"}, folder.path()).status, 1);
  EXPECT_EQ(eddyline({"solve", "a.mtx", "--save", "x"}, folder.path()).status, 0);
  EXPECT_NEAR(read_vector(folder / "x", 3)[2], 1, 1e-5);
}

TEST(SolveCommand, SweepsSolvesAndSaves) {
  const Folder folder;
  folder.write("a.mtx", "2 2 4\n1 1 2\n1 2 1\n2 1 1\n2 2 2\n");
  // By hand: x = (1.125, 0.75), which leaves a residual of (0, 0.375).
  const nlohmann::json once =
      eddyline({"solve", "a.mtx", "--sweeps", "1", "--json"}, folder.path()).json();
  EXPECT_EQ(once["rows"], 2);
  EXPECT_EQ(once["nonzeros"], 4);
  EXPECT_EQ(once["iterations"], 1);
  EXPECT_EQ(once["converged"], false);
  EXPECT_DOUBLE_EQ(once["relative_residual"], 0.375 / std::sqrt(18));

  folder.write("b.txt", "b\n4\n5\n");
  EXPECT_EQ(eddyline({"solve", "a.mtx", "--rhs", "b.txt", "--method", "cg-symgs", "--order",
                      "color", "--tolerance", "1e-13", "--save", "x.mtx"},
                     folder.path())
                .status,
            0);
  EXPECT_NEAR(read_vector(folder / "x.mtx", 2)[1], 2, 1e-12);
  EXPECT_EQ(
      eddyline({"solve", "a.mtx", "--rhs", "b.txt", "--initial", "x.mtx", "--json"}, folder.path())
          .json()["iterations"],
      0);
}

TEST(SolveCommand, SaysHowItFailed) {
  const Folder folder;
  folder.write("a.mtx", "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 1\n");
  const Outcome diverged = eddyline({"solve", "a.mtx", "--json", "--save", "x"}, folder.path());
  EXPECT_EQ(diverged.status, 1);
  EXPECT_EQ(diverged.json()["converged"], false);
  EXPECT_TRUE(has(diverged.err, "diverged"));
  EXPECT_FALSE(exists(folder / "x"));
  const Outcome capped = eddyline({"solve", "a.mtx", "--max-iterations", "2"}, folder.path());
  EXPECT_EQ(capped.status, 1);
  EXPECT_TRUE(has(capped.err, "not converged"));
  EXPECT_EQ(eddyline({"solve", "a.mtx", "--sweeps", "2000"}, folder.path()).status, 0);
  EXPECT_EQ(eddyline({"solve", "missing.mtx"}, folder.path()).status, 2);
}

TEST(RunCommand, ReportsThePoissonSolve) {
  Words words{"run", "schaefer-turek-1", "--steps=64", "--set=domain.cells=[220,41]", "--json"};
  EXPECT_FALSE(eddyline(words).json().contains("poisson"));
  words.emplace_back("--set=poisson.pressure=true");
  const nlohmann::json solved = eddyline(words).json();
  EXPECT_EQ(solved["poisson"]["converged"], true);
  EXPECT_LE(solved["poisson"]["relative_residual"], 1e-6);
  EXPECT_GT(solved["probes"]["front"]["p_poisson"]["last"],
            solved["probes"]["back"]["p_poisson"]["last"]);
  words.emplace_back("--set=poisson.max_iterations=2");
  const Outcome capped = eddyline(words);
  EXPECT_EQ(capped.status, 1);
  EXPECT_EQ(capped.json()["poisson"]["converged"], false);
  EXPECT_TRUE(has(capped.err, "not converged"));
}

} // namespace
} // namespace eddyline::test
