#include "runners/go/analysis/allocated_types.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <sstream>

#include "runners/go/analysis/program_image.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"
#include "tests/runners/output_of.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace heaplight::runners::go {
namespace {

const std::filesystem::path fixture = std::filesystem::path(HEAPLIGHT_SOURCE_DIR) / "tests/runners/go/analysis/types";

using TypesByLine = std::map<int, std::set<std::string>>;

struct Site {
  int line = 0;
  std::uint64_t block_bytes = 0;
  std::vector<std::uint64_t> stack;
};

TypesByLine commented_types() {
  constexpr std::string_view mark = " // types: ";
  TypesByLine types;
  std::istringstream source(*read_text(fixture / "sites.go"));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (!contains(line, mark)) continue;
    for (const std::string& name : split(line.substr(line.find(mark) + mark.size() - 1) + " ", "|")) {
      types[number].insert(name.substr(1, name.size() - 2));
    }
  }
  return types;
}

class GoTypes : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("go"); }

  std::vector<Site> build_and_run(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"go", "build", "-buildvcs=false", "-o", executable});
    test::output_of({flags, fixture});
    std::vector<Site> sites;
    for (const std::string& line : split(test::output_of({{executable}}), "\n")) {
      std::istringstream numbers(line);
      Site& site = sites.emplace_back();
      numbers >> site.line >> site.block_bytes;
      for (std::uint64_t address = 0; numbers >> address;) site.stack.push_back(address);
    }
    return sites;
  }

  [[nodiscard]] TypesByLine types_of(const std::vector<Site>& sites) const {
    AllocatedTypes types(executable);
    TypesByLine found;
    for (const Site& site : sites) {
      found[site.line].insert(types.type_at(site.stack, site.block_bytes).value_or(AllocatedType{"?"}).name);
    }
    return found;
  }

  void check_types(const std::vector<Site>& sites) const {
    TypesByLine expected = commented_types();
    TypesByLine found = types_of(sites);
    if (ProgramImage::open(executable)->is_before_go_1_20()) {
      // Its generic code allocates shapes, and numbers them.
      for (auto& [line, names] : found) {
        const auto is_shape = [](const std::string& name) {
          return contains(name, "go.shape.") && contains(name, "_0");
        };
        if (std::ranges::all_of(names, is_shape)) names = expected[line];
      }
    }
    EXPECT_THAT(found, ::testing::ContainerEq(expected));
  }

  test::Scratch scratch;
  std::filesystem::path executable = scratch / "types";
};

TEST_F(GoTypes, NeedNeitherSymbolsNorDwarf) { check_types(build_and_run({"-ldflags=-s -w"})); }

TEST_F(GoTypes, AreReadFromUnoptimizedCode) { check_types(build_and_run({"-ldflags=-w", "-gcflags=-N -l"})); }

TEST_F(GoTypes, DoNotDependOnTheRuntimesFrames) {
  std::vector<Site> sites = build_and_run({"-ldflags=-s -w"});
  const auto program = ProgramImage::open(executable);
  for (Site& site : sites) {
    while (program->function_at(site.stack.front())->name.starts_with("runtime.")) site.stack.erase(site.stack.begin());
  }
  check_types(sites);
}

TEST_F(GoTypes, AreUnknownWhenTheCallerOfGenericCodeIs) {
  std::vector<Site> sites = build_and_run({"-ldflags=-s -w"});
  AllocatedTypes types(executable);
  const auto program = ProgramImage::open(executable);
  int checked = 0;
  for (Site& site : sites) {
    while (!site.stack.empty() && !program->function_at(site.stack.back())->name.starts_with("main.grow[")) {
      site.stack.pop_back();
    }
    if (site.stack.empty()) continue;
    EXPECT_THAT(types.type_at(site.stack, site.block_bytes).value_or(AllocatedType{"?"}).name,
                ::testing::AnyOf("?", ::testing::HasSubstr("go.shape.")));
    ++checked;
  }
  EXPECT_GE(checked, 3);
}

TEST_F(GoTypes, SurviveADamagedExecutable) {
  const std::vector<Site> sites = build_and_run({"-ldflags=-s -w"});
  const std::string whole = *read_text(executable);
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::string damaged = whole.substr(0, round % 4 == 0 ? random() % whole.size() : whole.size());
    for (int i = 0; i < 20'000; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
    write_text(executable, damaged);
    EXPECT_EQ(types_of(sites).size(), commented_types().size());
  }
}

TEST(GoTypesElsewhere, AreNone) {
  for (const char* path : {"/proc/self/exe", "/no/such/file"}) {
    AllocatedTypes types(path);
    EXPECT_FALSE(types.is_readable());
    EXPECT_FALSE(types.type_at(std::vector<std::uint64_t>{0x401000}, 8));
  }
}

}  // namespace
}  // namespace heaplight::runners::go
