#include "runners/native/cmake/presets.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/runners/native/scratch_project.h"

namespace heaplight::runners::native::cmake {
namespace {

class Presets : public testing::Test {
 protected:
  std::vector<Preset> read(const std::string& presets) {
    project.write("CMakePresets.json", R"({"version": 3, "configurePresets": [)" + presets + "]}");
    return read_presets(root);
  }

  std::string names(const std::string& presets) {
    std::string text;
    for (const Preset& preset : read(presets)) text += preset.name + ' ';
    return text;
  }

  test::ScratchProject project;
  std::filesystem::path root = (project / "file").parent_path();
};

TEST_F(Presets, InheritFromTheFirstParentThatHasAField) {
  const auto presets = read(R"(
      {"name": "a", "hidden": true, "binaryDir": "out/${presetName}", "cacheVariables": {"X": "a", "GONE": "a"}},
      {"name": "b", "hidden": true, "binaryDir": "b", "generator": "Ninja", "toolchainFile": "gcc.cmake",
       "cacheVariables": {"X": "b", "Y": true, "Z": {"type": "PATH", "value": "${sourceDirName}"}}},
      {"name": "mine", "inherits": ["a", "b"], "cacheVariables": {"GONE": null}})");
  ASSERT_EQ(presets.size(), 1);
  const Cache& options = presets[0].options;
  EXPECT_EQ(presets[0].folder, project / "out/mine");
  EXPECT_EQ(options.value("X"), "a");
  EXPECT_EQ(options.value("Y"), "TRUE");
  EXPECT_EQ(options.value("Z"), "my app");
  EXPECT_EQ(options.entries.at("Z").type, "PATH");
  EXPECT_EQ(options.value("CMAKE_GENERATOR"), "Ninja");
  EXPECT_EQ(options.value("CMAKE_TOOLCHAIN_FILE"), project / "gcc.cmake");
  EXPECT_FALSE(options.entries.contains("GONE"));
}

TEST_F(Presets, ThatWouldTakeForEverArePassedOver) {
  std::string variables = R"("V0": "x")";
  std::string heirs = R"({"name": "p0", "hidden": true})";
  for (int step = 1; step < 30; ++step) {
    variables += fmt::format(R"(, "V{0}": "$env{{V{1}}}$env{{V{1}}}")", step, step - 1);
    heirs += fmt::format(R"(, {{"name": "p{0}", "hidden": true, "inherits": ["p{1}", "p{1}"]}})", step, step - 1);
  }
  EXPECT_EQ(names(R"({"name": "wide", "environment": {)" + variables + R"(}}, {"name": "plain"})"), "plain ");
  EXPECT_EQ(names(heirs + R"(, {"name": "heir", "inherits": "p29"}, {"name": "plain"})"), "plain ");
  EXPECT_EQ(names(R"({"name": "deep", "vendor": )" + std::string(100'000, '[') + std::string(100'000, ']') + '}'), "");
}

TEST_F(Presets, ExpandTheirOwnEnvironmentBeforeTheProcesss) {
  const test::ScopedVariable outer("PLACE", "outer");
  const auto presets = read(R"({"name": "a", "binaryDir": "${sourceParentDir}/$env{FULL}",
      "environment": {"FULL": "$env{PLACE}-$penv{PLACE}$env{UNSET_ANYWHERE}", "PLACE": "$5${dollar}"}})");
  EXPECT_EQ(presets.at(0).folder, project / "../$5$-outer");
  EXPECT_EQ(presets.at(0).environment.at("FULL"), "$5$-outer");
}

TEST_F(Presets, AreOnlyThoseThatCanBeUsedHere) {
  EXPECT_EQ(names(R"(
      {"name": "windows", "condition": {"type": "equals", "lhs": "${hostSystemName}", "rhs": "Windows"}},
      {"name": "heir", "inherits": "windows"},
      {"name": "freed", "inherits": "windows", "condition": null},
      {"name": "studio", "generator": "Visual Studio 17 2022"},
      {"name": "vendor", "binaryDir": "$vendor{ide.root}"},
      {"name": "off", "condition": {"type": "not", "condition": {"type": "const", "value": true}}},
      {"name": "linux", "condition": {"type": "allOf", "conditions": [
        {"type": "matches", "string": "${hostSystemName}", "regex": "^Li"},
        {"type": "notInList", "string": "${presetName}", "list": ["a", "b"]},
        {"type": "anyOf", "conditions": [false, {"type": "notEquals", "lhs": "a", "rhs": "b"}]}]}})"),
            "freed linux ");
}

TEST_F(Presets, ComeFromIncludedAndUserFilesOnce) {
  project.write("CMakeUserPresets.json", R"({"version": 4, "include": ["CMakePresets.json", "cmake/more.json"],
      "configurePresets": [{"name": "user", "inherits": "shared"}]})");
  project.write("cmake/more.json", R"({"version": 4, "include": ["../CMakeUserPresets.json"],
      "configurePresets": [{"name": "more", "binaryDir": "${fileDir}/out"}]})");
  EXPECT_EQ(names(R"({"name": "shared"})"), "shared more user ");
  EXPECT_EQ(read_presets(root).at(1).folder, project / "cmake/out");
}

TEST_F(Presets, ThatAreBrokenDoNotHideTheOthers) {
  project.write("CMakeUserPresets.json", "{ not JSON");
  EXPECT_EQ(names(R"({"name": "loop", "inherits": "loop"}, {"name": "orphan", "inherits": "nobody"}, 7, {},
      {"name": "echo", "environment": {"A": "$env{A}"}}, {"name": "open", "binaryDir": "${sourceDir"},
      {"name": "typed", "cacheVariables": {"A": 1}}, {"name": "good"})"),
            "good ");
}

}  // namespace
}  // namespace heaplight::runners::native::cmake
