// The installed program and library, moved away from where they were put.
#include "app/api/eddyline.hpp"
#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

namespace eddyline::test {
namespace {

void expect_licences(const std::filesystem::path& folder) {
  for (const char* package : {"nlohmann_json", "cli11", "glm", "font-ttf-ubuntu", "librsvg"}) {
    EXPECT_FALSE(is_empty(folder / package)) << package;
  }
  EXPECT_TRUE(has(contents(folder / "libfreetype6/docs/FTL.TXT"), "The FreeType Project"));
  for (const char* package : {"libgcc", "libgomp", "libstdcxx"}) {
    EXPECT_TRUE(has(contents(folder / package / "COPYING3"), "GENERAL PUBLIC LICENSE"));
    EXPECT_TRUE(exists(folder / package / "RUNTIME.LIBRARY.EXCEPTION"));
  }
  std::istringstream table(contents(folder / "README.md"));
  int copyleft = 0;
  for (std::string row; std::getline(table, row);) {
    if (row.starts_with("| ") && has(row, "GPL")) {
      ++copyleft;
      EXPECT_TRUE(has(row, "://"));
      EXPECT_TRUE(exists(folder / row.substr(2, row.find(' ', 2) - 2) / "recipe")) << row;
    }
  }
  EXPECT_GT(copyleft, 5);
}

TEST(Install, FailsIfALicenceIsMissing) {
  const Folder folder;
  create_directory(folder / "conda-meta");
  folder.write("conda-meta/zlib.json", R"({"name": "zlib", "version": "1", "license": "Zlib",
      "link": {"source": "gone"}, "files": ["lib/libz.so.1"]})");
  folder.write("install.cmake", R"(cmake_policy(VERSION 3.25)
      set(source .)
      set(font a.ttf)
      set(environments .)
      set(environment .)
      include("${script}")
      install_licences(lib/libz.so.1))");
  const Outcome outcome =
      run({EDDYLINE_CMAKE, "-Dscript=" + (source_folder() / "cmake/licences.cmake").string(),
           "-DCMAKE_INSTALL_PREFIX=out", "-P", "install.cmake"},
          folder.path());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(has(outcome.err, "The licence of zlib"));
}

TEST(Build, LooksForNoLibraryInTheWorkingFolder) {
  const Folder folder;
  for (const char* name : {"libz.so.1", "libc.so.6", "libstdc++.so.6", "libmpi.so.40"}) {
    folder.write(name, "This is not a library.");
  }
  const std::filesystem::path built = std::filesystem::path(program()).parent_path();
  for (const char* name : {"eddyline", "libeddyline.so", "libeddyline_mpi.so"}) {
    if (exists(built / name)) {
      const Outcome outcome = run({"-u", "LD_LIBRARY_PATH", "ldd", built / name}, folder.path());
      EXPECT_EQ(outcome.status, 0) << name << outcome.out << outcome.err;
    }
  }
}

TEST(Install, CanBeMovedAndLinkedAgainst) {
  const Folder folder;
  const auto succeed = [&](const Words& command) {
    const Outcome outcome = run(command, folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome;
  };
  succeed({EDDYLINE_CMAKE, "--install", std::filesystem::path(program()).parent_path(), "--prefix",
           folder / "first"});
  const std::filesystem::path home = folder / "moved here";
  std::filesystem::rename(folder / "first", home);

  const Words cavity{"run", "cavity", "--steps", "16", "--json"};
  Words installed = cavity;
  installed.insert(installed.begin(), home / "bin/eddyline");
  EXPECT_EQ(succeed(installed).json()["state_hash"], eddyline(cavity).json()["state_hash"]);
  std::istringstream libraries(succeed({"ldd", home / "bin/eddyline"}).out);
  for (std::string line; std::getline(libraries, line);) {
    EXPECT_TRUE(!has(line, "=>") || has(line, home.string()) || has(line, "=> /lib") ||
                has(line, "=> /usr/"))
        << line;
  }
  EXPECT_TRUE(has(contents(home / "share/applications/eddyline.desktop"), "Icon=eddyline\n"));
  EXPECT_TRUE(exists(home / "share/icons/hicolor/scalable/apps/eddyline.svg"));
  EXPECT_TRUE(has(contents(home / "share/applications/eddyline.desktop"), "NonDefaultGPU=true\n"));
  if (exists(home / "lib/eddyline/libstdc++.so.6")) { // It was built in a conda environment.
    expect_licences(home / "share/doc/eddyline/licences");
  }

  // One task of Slurm's needs no MPI.
  remove(home / "lib/eddyline/libeddyline_mpi.so");
  installed.insert(installed.begin(), {"PMIX_RANK=0", "SLURM_STEP_NUM_TASKS=1"});
  EXPECT_EQ(succeed(installed).json()["ranks"], 1);

  succeed({EDDYLINE_CMAKE, "-S", home / "share/doc/eddyline/examples/drag", "-B", "example", "-G",
           EDDYLINE_GENERATOR, std::string("-DCMAKE_MAKE_PROGRAM=") + EDDYLINE_MAKE,
           std::string("-DCMAKE_CXX_COMPILER=") + EDDYLINE_COMPILER,
           "-DCMAKE_PREFIX_PATH=" + home.string()});
  succeed({EDDYLINE_CMAKE, "--build", "example"});
  EXPECT_NEAR(std::stod(succeed({"example/drag"}).out), 5.58, 0.25);
}

class Library : public OnEachDevice {
protected:
  static Processor processor() {
    return GetParam() == DeviceKind::cuda ? Processor::cuda : Processor::cpu;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Library, each_device(), device_name);

TEST_P(Library, ATunnelMeasuresSavesAndGoesOn) {
  const Folder folder;
  Tunnel tunnel("schaefer-turek-1", {"domain.cells=[220,41]", "poisson.pressure=true"},
                processor());
  tunnel.advance_to(0.5);
  EXPECT_NEAR(tunnel.time(), 0.5, 0.002);
  EXPECT_FALSE(tunnel.settled());
  EXPECT_TRUE(has(Tunnel("cylinder", {"domain.surroundings=closed"}, processor()).warnings().at(0),
                  "Blockage"));
  EXPECT_GT(tunnel.forces("cylinder").cd.mean, 4);
  EXPECT_TRUE(std::isnan(tunnel.flow_at(0.2, 0.2).ux));
  const std::size_t cell = (20 * tunnel.columns()) + 100;
  EXPECT_NEAR(tunnel.field("velocity").at(2 * cell), tunnel.flow_at(1.005, 0.205).ux, 1e-6);
  EXPECT_EQ(tunnel.field("poisson_pressure").size(), 220U * tunnel.rows());

  tunnel.save_checkpoint(folder / "flow.ckpt");
  Tunnel resumed(folder / "flow.ckpt", {}, processor());
  tunnel.advance(100);
  resumed.advance(100);
  EXPECT_EQ(resumed.field("pressure"), tunnel.field("pressure"));

  EXPECT_TRUE(has(message_of([&] { std::ignore = tunnel.forces("wing"); }), "no body named"));
  EXPECT_TRUE(has(message_of([&] { std::ignore = tunnel.field("heat"); }), "no field named"));
  EXPECT_TRUE(has(message_of([&] { std::ignore = tunnel.flow_at(9, 0); }), "outside"));
  Tunnel unstable("cylinder", {"domain.cells=[64,32]", "lattice.speed=0.9"}, processor());
  EXPECT_TRUE(has(message_of([&] { unstable.advance(5000); }), "diverged"));
}

TEST_P(Library, ASweepGoesForwardAndBack) {
  GaussSeidel system({0, 2, 4}, {0, 1, 0, 1}, {2, -1, -1, 2}, GaussSeidel::Order::natural,
                     processor());
  system.set_source({1, 1});
  system.sweep();
  EXPECT_EQ(system.solution(), (std::vector{0.875, 0.75}));
  system.set_solution({1, 1});
  system.sweep(3);
  EXPECT_EQ(system.solution(), (std::vector{1.0, 1.0}));
  EXPECT_TRUE(has(message_of([] { GaussSeidel({0, 1}, {0}, {0}); }), "zero on the diagonal"));
}

} // namespace
} // namespace eddyline::test
