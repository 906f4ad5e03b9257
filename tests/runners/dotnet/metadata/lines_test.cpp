#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "runners/storage/text_file.h"
#include "tests/runners/dotnet/metadata/specimen.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

std::string place_of(const std::optional<SourcePosition>& position) {
  return position ? fmt::format("{}:{}:{}", position->file, position->line, position->column) : "nowhere";
}

struct OraclePoint {
  std::uint32_t offset = 0;
  std::string place;
};

std::map<Token, std::vector<OraclePoint>> oracle_points(const std::filesystem::path& assembly) {
  std::map<Token, std::vector<OraclePoint>> points;
  for (const std::string& line : ask_oracle("points", assembly).lines) {
    std::istringstream fields(line);
    std::uint32_t method = 0;
    OraclePoint point;
    std::getline(fields >> method >> point.offset >> std::ws, point.place);
    points[Token{method}].push_back(point);
  }
  return points;
}

/// Hidden code belongs to the statement before it, or else to the first.
void check_points(const Assembly& assembly, Token method, const std::vector<OraclePoint>& points) {
  const auto first = std::ranges::find_if(points, [](const OraclePoint& point) { return point.place != "hidden"; });
  std::string place = first == points.end() ? "nowhere" : first->place;
  for (const OraclePoint& point : points) {
    if (point.offset > 0) {
      EXPECT_EQ(place_of(assembly.position_at(method, point.offset - 1)), place);
    }
    if (point.place != "hidden") place = point.place;
    EXPECT_EQ(place_of(assembly.position_at(method, point.offset)), place);
  }
}

TEST(DotnetLines, AreThoseOfSystemReflectionMetadata) {
  REQUIRE_TOOL("dotnet");
  for (const char* configuration : {"Release", "Debug"}) {
    const auto assembly = Assembly::open(specimen(configuration));
    const auto methods = oracle_points(specimen(configuration));
    EXPECT_GT(methods.size(), 40);
    for (const auto& [method, points] : methods) {
      SCOPED_TRACE(assembly->method_name(method).value().full_name);
      check_points(*assembly, method, points);
    }
    EXPECT_THAT(assembly->source_files(),
                testing::IsSupersetOf({testing::EndsWith("/Shop.cs"), testing::EndsWith("/Oracle.cs")}));
  }
}

/// The text of the line that each method of that name starts on.
std::vector<std::string> first_lines(const Assembly& assembly, std::string_view full_name) {
  std::vector<std::string> lines;
  for (const Token method : methods_of(assembly)) {
    if (assembly.method_name(method)->full_name != full_name) continue;
    const SourcePosition position = assembly.position_of(method).value();
    std::istringstream text(read_text(position.file).value());
    lines.emplace_back();
    for (std::uint32_t line = 0; line < position.line; ++line) std::getline(text, lines.back());
  }
  return lines;
}

TEST(DotnetLines, AMethodStartsWhereItsTextDoes) {
  REQUIRE_TOOL("dotnet");
  using testing::ElementsAre;
  using testing::EndsWith;
  const auto assembly = Assembly::open(specimen());
  EXPECT_THAT(first_lines(*assembly, "Shop.Work.Loop(int count)"), ElementsAre(EndsWith("// condition")));
  EXPECT_THAT(first_lines(*assembly, "Shop.Work.LoadAsync(string name)"),
              ElementsAre(EndsWith("// first await"), EndsWith("// first await")));
}

class DotnetPdb : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("dotnet");
    pdb_ = read_text(specimen().replace_extension(".pdb")).value();
    assembly_ = scratch_.write("Renamed.dll", read_text(specimen()).value());
  }

  [[nodiscard]] bool has_lines() const { return Assembly::open(assembly_)->has_lines(); }

  test::Scratch scratch_;
  std::filesystem::path assembly_;
  std::string pdb_;
};

TEST_F(DotnetPdb, IsBesideTheAssemblyUnderEitherName) {
  EXPECT_FALSE(has_lines());
  EXPECT_FALSE(Assembly::open(assembly_)->position_at(Token{0x0600'0010}, 0));
  scratch_.write("Specimen.pdb", pdb_);
  EXPECT_TRUE(has_lines());
  std::filesystem::rename(scratch_ / "Specimen.pdb", scratch_ / "Renamed.pdb");
  EXPECT_TRUE(has_lines());
}

TEST_F(DotnetPdb, OfAnotherBuildIsIgnored) {
  // The id opens the first stream, whose offset is before its size and its name.
  const auto id = static_cast<unsigned char>(pdb_.at(pdb_.find("#Pdb") - 8));
  ++pdb_.at(id);
  scratch_.write("Specimen.pdb", pdb_);
  EXPECT_FALSE(has_lines());
}

TEST_F(DotnetPdb, OutlastsABuildThatRewritesTheFiles) {
  scratch_.write("Specimen.pdb", pdb_);
  const auto assembly = Assembly::open(assembly_);
  std::filesystem::resize_file(assembly_, 0);
  std::filesystem::resize_file(scratch_ / "Specimen.pdb", 0);
  EXPECT_THAT(first_lines(*assembly, "Shop.Work.Loop(int count)"), testing::ElementsAre(testing::HasSubstr("while")));
}

}  // namespace
}  // namespace heaplight::runners::dotnet
