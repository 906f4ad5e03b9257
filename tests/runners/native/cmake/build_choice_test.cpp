// Which project and which build a test is profiled in, with the real CMake.
#include <gmock/gmock.h>

#include "tests/runners/native/scratch_project.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class BuildChoice : public testing::Test, public test::ScratchProject {
 protected:
  [[nodiscard]] fs::path path(const fs::path& name) const { return (*this / name / "file").parent_path(); }

  void write_presets(const std::string& presets) const {
    write("CMakePresets.json", R"({"version": 3, "configurePresets": [
        {"name": "base", "hidden": true, "generator": "Ninja", "binaryDir": "${sourceDir}/made/${presetName}"},)" +
                                   presets + "]}");
  }
};

TEST_F(BuildChoice, UsesTheUsersBuildAndChangesNoOption) {
  configure("build", "Debug");
  const std::string cache = read("build/CMakeCache.txt");
  const BuildUsed build = plan().build;
  EXPECT_EQ(build.project, path("."));
  EXPECT_EQ(build.folder, path("build"));
  EXPECT_EQ(build.configuration, "Debug");
  EXPECT_EQ(build.target, "unit");
  EXPECT_FALSE(build.is_private);
  EXPECT_EQ(read("build/CMakeCache.txt"), cache);
  EXPECT_FALSE(fs::exists(path("build/Testing")));

  plan();
  EXPECT_THAT(host.activities, Not(HasSubstr("Configuring")));
  EXPECT_THAT(host.built, HasSubstr("no work to do"));
}

TEST_F(BuildChoice, AsksOnceAmongEqualsWhereverTheyAre) {
  for (const char* folder : {"cmake-build-debug", "out/build/gcc", "../build-app"}) configure(folder, "Debug");
  configure("build/release", "Release");
  host.answer = "out/build/gcc";
  EXPECT_EQ(plan().build.folder, path("out/build/gcc"));
  EXPECT_EQ(plan().build.folder, path("out/build/gcc"));
  ASSERT_EQ(host.questions.size(), 1);
  EXPECT_THAT(host.questions[0].answers, ElementsAre("cmake-build-debug", "out/build/gcc", "../build-app"));
  EXPECT_EQ(host.questions[0].flag, "--build");
  EXPECT_FALSE(fs::exists(path("build/release/.cmake")));

  request.choose_build = true;
  host.answer = "../build-app";
  EXPECT_EQ(plan().build.folder, path("../build-app"));
}

TEST_F(BuildChoice, RemembersANamedBuildForAsLongAsItExists) {
  configure("build", "Debug");
  configure("../far/away", "Debug");
  request.build = path("../far/away");
  EXPECT_EQ(plan().build.folder, path("../far/away"));
  request.build = "";
  EXPECT_EQ(plan().build.folder, path("../far/away"));
  fs::remove_all(path("../far"));
  EXPECT_EQ(plan().build.folder, path("build"));

  request.build = "typo";
  EXPECT_THAT(
      error(),
      HasSubstr(
          "typo is neither a configured build folder nor a preset of this project.\nGive --build one of: build."));
}

TEST_F(BuildChoice, PassesOverBuildsThatWillNotDo) {
  write_lists(R"(
      if(ASAN)
        add_link_options(-fsanitize=address)
      endif()
      if(BROKEN AND EXISTS "${CMAKE_SOURCE_DIR}/trap")
        message(FATAL_ERROR broken)
      endif()
      if(NOT NO_TESTS)
        add_executable(unit unit_test.cpp)
      endif())");
  configure("build-asan", "Debug", {"-DASAN=ON"});
  configure("build-bare", "Debug", {"-DNO_TESTS=ON"});
  EXPECT_THAT(error(), HasSubstr("unit in " + path("build-asan").string() + " is built with AddressSanitizer"));

  configure("build-broken", "Debug", {"-DBROKEN=ON"});
  write("trap", "");
  configure("build-good", "Debug");
  fs::copy(path("build-good"), path("build-copy"), fs::copy_options::recursive);
  EXPECT_EQ(plan().build.folder, path("build-good"));
  EXPECT_THAT(host.questions, IsEmpty());
}

TEST_F(BuildChoice, AStaticBuildIsAnErrorUnlessAPresetWorks) {
  configure("build", "Debug", {"-DCMAKE_EXE_LINKER_FLAGS=-static"});
  EXPECT_THAT(error(), HasSubstr("is linked statically (-static)"));
  write_presets(R"({"name": "debug", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug"}})");
  EXPECT_EQ(plan().build.preset, "debug");
}

TEST_F(BuildChoice, ConfiguresAPresetAndKeepsItsEnvironment) {
  write_presets(R"(
      {"name": "fast", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release"}},
      {"name": "debug", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug"},
       "environment": {"GREETING": "hello"}})");
  write_test("unit_test.cpp", "Unit.Works", R"(puts(getenv("GREETING"));)");
  const BuildUsed build = plan().build;
  EXPECT_EQ(build.folder, path("made/debug"));
  EXPECT_EQ(build.preset, "debug");
  EXPECT_THAT(output(), HasSubstr("hello"));
  EXPECT_THAT(host.activities, Not(HasSubstr("Configuring")));

  request.build = "fast";
  EXPECT_TRUE(plan().build.is_private);
  EXPECT_FALSE(fs::exists(path("made/fast")));
}

TEST_F(BuildChoice, APresetNeverReconfiguresAFolderThatItShares) {
  write_presets(R"(
      {"name": "one", "inherits": "base", "binaryDir": "build",
       "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug", "N": "1"}},
      {"name": "two", "inherits": "one", "cacheVariables": {"N": "2"}})");
  run({"cmake", "--preset", "two"});
  EXPECT_EQ(plan().build.preset, "two");
  request.build = "one";
  EXPECT_TRUE(plan().build.is_private);
  EXPECT_THAT(read("build/CMakeCache.txt"), HasSubstr("N:UNINITIALIZED=2"));
}

TEST_F(BuildChoice, TakesTheConfigurationThatHasDebugInformation) {
  configure("build", "", {"-G", "Ninja Multi-Config", "-DCMAKE_CONFIGURATION_TYPES=Release;Debug"});
  const TestPlan planned = plan();
  EXPECT_EQ(planned.build.configuration, "Debug");
  EXPECT_EQ(planned.invocation.command.arguments.at(0), path("build/Debug/unit"));
}

TEST_F(BuildChoice, ASubprojectBelongsToTheProjectThatAddsIt) {
  write_lists("add_subdirectory(libs)");
  write("libs/CMakeLists.txt", "ADD_SUBDIRECTORY(\"${CMAKE_CURRENT_SOURCE_DIR}/net\")");
  write("libs/net/CMakeLists.txt", "project(net)\nadd_executable(net net_test.cpp)");
  write_test("libs/net/net_test.cpp", "Net.Works");
  EXPECT_EQ(plan("libs/net/net_test.cpp", "Net.Works").build.project, path("."));
}

TEST_F(BuildChoice, AProjectInsideAnothersTreeLeavesThatOneAlone) {
  write_lists("# add_subdirectory(example)\n#[[\nadd_subdirectory(example)\n]]");
  configure("build", "Debug");
  write_lists("add_executable(example example_test.cpp)", "example");
  write_test("example/example_test.cpp", "Example.Works");
  EXPECT_EQ(plan("example/example_test.cpp", "Example.Works").build.project, path("example"));
  EXPECT_FALSE(fs::exists(path("build/.cmake")));
}

TEST_F(BuildChoice, ASubprojectThatIsSwitchedOffIsBuiltByItself) {
  write_lists("if(EXAMPLES)\nadd_subdirectory(example)\nendif()");
  configure("build", "Debug");
  write_lists("add_executable(example example_test.cpp)", "example");
  write_test("example/example_test.cpp", "Example.Works");
  EXPECT_EQ(plan("example/example_test.cpp", "Example.Works").build.project, path("example"));
}

TEST_F(BuildChoice, SeesThroughSymbolicLinks) {
  fs::create_directory_symlink(path("."), path("../link"));
  configure(path("../link/build"), "Debug", {"-S", path("../link")});
  const std::string cache = read("build/CMakeCache.txt");
  EXPECT_FALSE(plan().build.is_private);
  EXPECT_FALSE(plan("../link/unit_test.cpp").build.is_private);
  EXPECT_EQ(read("build/CMakeCache.txt"), cache);

  write_test("../shared/shared_test.cpp", "Shared.Works");
  fs::create_directory_symlink(path("../shared"), path("shared"));
  write_lists("add_executable(shared_test shared/shared_test.cpp)");
  EXPECT_EQ(plan("shared/shared_test.cpp", "Shared.Works").build.target, "shared_test");
}

TEST_F(BuildChoice, NeedsAProjectAndCMake) {
  {
    const test::ScopedVariable no_tools("PATH", path("empty"));
    EXPECT_THAT(error(), HasSubstr("there is no cmake on PATH.\nInstall CMake"));
  }
  fs::remove(path("CMakeLists.txt"));
  EXPECT_THAT(error(), HasSubstr("is in no CMake project"));
}

}  // namespace
}  // namespace heaplight::runners::native
