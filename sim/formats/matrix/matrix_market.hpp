// Matrices and vectors in files. docs/poisson.md describes the forms.
#pragma once

#include "sim/solvers/sparse/csr.hpp"

#include <filesystem>

namespace eddyline {

/// The limit includes the mirrored entries of a symmetric file.
inline constexpr double kMostMatrixEntries = 2e9;

struct MatrixFile {
  CsrMatrix matrix;
  std::string warning; ///< Empty if there is none.
};

/// Throws InputError for a bad line or row, or if the matrix needs more than `free_bytes`.
MatrixFile read_matrix(const std::filesystem::path& file, std::size_t free_bytes);

/// Throws InputError unless the file holds `count` values.
std::vector<double> read_vector(const std::filesystem::path& file, int count);

/// Writes a Matrix Market array if the ending is .mtx, and otherwise one number per line.
void write_vector(std::span<const double> values, const std::filesystem::path& file);

} // namespace eddyline
