#include "sim/core/error.hpp"
#include "sim/formats/matrix/matrix_market.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

constexpr std::string_view kGeneral = "%%MatrixMarket matrix coordinate real general\n";

TEST(MatrixFile, ReadsAsPeopleWriteIt) {
  const Folder folder;
  const std::vector<std::string> forms{
      std::string(kGeneral) + "% note\n2 2 4\n1 1 4.5\n1 2 -1\n2 1 -1\n2 2 3\n",
      "%%matrixmarket MATRIX Coordinate Real Symmetric\n\n2 2 3\n2 2 3\n\n2 1 -1\n1 1 .45D1",
      "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real symmetric\r\n" +
          std::string("2\t2\t3\r\n1 1 +4.5\r\n1 2 -1\r\n2 2 3\r\n\r\n"),
      "My matrix\r2,2,5\r2,2,1\r2,1,-1\r1,2,-1\r1, 1, 4.5\r2,2,2\r",
      "2;2;4\n;;\n1;1;4,5\n1;2;-1\n2;1;-1\n2;2;3\n",
      "2 2 4\n1 1 4,5\n1 2 -1,0\n2 1 -1\n2 2 3\n",
      "2 2 4\n1,1,\"4,5\"\n\"1\",\"2\",\"-1,0\"\n2,1,-1\n2,2,3\n",
      "%% MatrixMarket,matrix,coordinate,real,symmetric\n2,2,3,,\n1,1,4.5,,\n2,1,-1,,\n2,2,3,,\n"};
  for (const std::string& form : forms) {
    const auto [matrix, warning] = read_matrix(folder.write("a.mtx", form), 1 << 20);
    EXPECT_EQ(matrix.columns, (std::vector{0, 1, 0, 1})) << form;
    EXPECT_EQ(matrix.values, (std::vector{4.5, -1.0, -1.0, 3.0})) << form;
    EXPECT_EQ(warning, "");
  }
  const std::string pattern =
      "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 3\n1 1\n2 1\n2 2\n";
  EXPECT_EQ(read_matrix(folder.write("a", pattern), 1 << 20).matrix.values, std::vector(4, 1.0));
  const MatrixFile half = read_matrix(folder.write("a", "2 2 3\n1 1 2\n2 1 1\n2 2 2\n"), 1 << 20);
  EXPECT_EQ(half.matrix.values.size(), 3);
  EXPECT_TRUE(has(half.warning, "only its lower triangle"));
}

TEST(MatrixFile, FaultsAreNamedWithTheirRowOrLine) {
  const Folder folder;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"2 2 2\n1 1 1\n2 2 0\n", "row 2 has a zero on the diagonal"},
      {"9000 9000 1\n1 1 1\n", "row 2 has a zero on the diagonal"},
      {"2 2 Z\n1 1 1\n2 2 1\n", "a:2: expected the rows, the columns and the count"},
      {"2 2 3\n1 1 0.5\n1 2 0,5\n2 2 0.5\n", "a:4: expected a row"},
      {"2 3 2\n", "a:2: the matrix is not square"},
      {"2 2 2\n1 1 1\n3 2 1\n", "a:4: row 3 is out of range"},
      {"2 2 2\n1 0 1\n", "a:3: column 0 is out of range"},
      {"2 2 3\n1 1 1\n2 2 1\n", "a:4: the file ends after 2 of its 3 entries"},
      {"1 1 1\n1 1 1\n1 1 1\n", "a:4: there is more here"},
      {"1 1 1\n1 1 nan\n", "a:3: expected a row, a column and a finite value"},
      {"1 1 1\n1,1,0,05\n", "a:3: expected a row"},
      {"5 5 99999999999999\n", "a:2: 5 rows and 99999999999999 entries need"},
      {std::string("1\0", 2), "a:2: this is not plain text"},
      {"", "no line of numbers"}};
  for (const auto& [text, message] : faults) {
    const auto file = folder.write("a", std::string(kGeneral) + text);
    EXPECT_TRUE(has(message_of<InputError>([&] { read_matrix(file, 1 << 20); }), message));
  }
  const auto complex = folder.write("a", "%%MatrixMarket matrix coordinate complex general\n");
  EXPECT_TRUE(has(message_of([&] { read_matrix(complex, 1 << 20); }), "\"complex\""));
}

TEST(VectorFile, ReadsAsPeopleWriteIt) {
  const Folder folder;
  const std::string general(kGeneral);
  for (const std::string& form : std::vector<std::string>{
           general + "% sparse\n3 1 3\n3 1 -2\n1 1 1500.5\n3 1 -0.25\n",
           general + "1 3 2\n1 1 1500.5\n1 3 -2.25\n",
           "%%MatrixMarket vector coordinate real general\n3 2\n1 1500.5\n3 -2.25\n",
           "%%MatrixMarket matrix array real general\n3 1\n1500.5\n0\n-2.25\n",
           "node,load\nA,1500.5\nB 2,0\n7,-2.25\n",
           "Exported by,me\nRows,3\n\nnode,load,note\nA,1500.5,\nB,0,free\nC,-2.25,\n",
           ",0\n0,1500.5\n1,0\n2,-2.25\n", ",b\n1,1500.5\n3,0\n5,-2.25\n",
           "1 1500.5\n2 0\n3 -2.25\n", "load\n1500,5\n0\n-2,25\n", "b\n\"1,500.50\"\n0\n-2.25\n",
           "A;1.500,5\nB;0\nC;-2,25\n", "1500.5, 0, -2.25\n"}) {
    EXPECT_EQ(read_vector(folder.write("b", form), 3), (std::vector{1500.5, 0.0, -2.25})) << form;
  }
}

TEST(VectorFile, ValuesInOrderAreNotTakenForRowNumbers) {
  const Folder folder;
  for (const std::string heading : {"", "b\n", "(V)\n", "# loads\n"}) {
    EXPECT_EQ(read_vector(folder.write("b", heading + "1\n1\n1\n"), 3), std::vector(3, 1.0));
    EXPECT_EQ(read_vector(folder.write("b", heading + "1\n2\n3\n"), 3),
              (std::vector{1.0, 2.0, 3.0}));
  }
  EXPECT_EQ(read_vector(folder.write("b", ",0\n0,1\n1,1\n2,1\n"), 3), std::vector(3, 1.0));
  EXPECT_EQ(read_vector(folder.write("b", "I\n0\n0\n0.5\n"), 3), (std::vector{0.0, 0.0, 0.5}));
}

TEST(VectorFile, FaultsAreNamedWithTheirLine) {
  const Folder folder;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"load\n#N/A\n2\n3\n", "b:2: expected one finite number, not \"#N/A\""},
      {"O.5\n2\n3\n4\n", "b:1: expected one finite number"},
      {"load\none\n2\n3\n", "line 2, \"one\", is not a number"},
      {"1\ntwo\n3\n4\n", "b:2: expected one finite number"},
      {"A,1\nB,\nC,3\nD,4\n", "b:2: expected one finite number"},
      {"0.5\n0,05\n1.5\n", "b:2: expected one finite number"},
      {"1,5\n2,25\n3,5\n", "b:1: a comma in \"1,5\" may be a decimal mark"},
      {"1,500\n2\n3\n", "b:1: a comma in \"1,500\" may be a decimal mark"},
      {"0.5 1\n0.7 4\n0.9 2\n", "b:1: there are 2 columns of numbers"},
      {"node,b\n2,0.5\n1,0.7\n3,0.9\n", "b:2: there are 2 columns of numbers"},
      {"node\n1\n2\n3\n", "b:1: the heading \"node\" says"},
      {"1\n", "after 1 values"},
      {"1\n2\n3\n4\n", "b:4: there are more values"},
      {std::string(kGeneral) + "4 1 1\n1 1 1\n", "b:2: the size must be 3 1"},
      {std::string(kGeneral) + "3 1 1\n1 2 1\n", "b:3: column 2 is out of range"}};
  for (const auto& [text, message] : faults) {
    const auto file = folder.write("b", text);
    EXPECT_TRUE(has(message_of<InputError>([&] { read_vector(file, 3); }), message)) << text;
  }
}

} // namespace
} // namespace eddyline::test
