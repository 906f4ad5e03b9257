#include <gmock/gmock.h>

#include "runners/native/symbols/elf_file.h"
#include "tests/runners/native/scratch_project.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class PrivateBuild : public testing::Test, public test::ScratchProject {
 protected:
  void expect_private_with_debug_information() {
    const TestPlan planned = plan();
    EXPECT_TRUE(planned.build.is_private);
    EXPECT_TRUE(has_debug_information(planned.invocation.command.arguments.at(0)));
  }
};

TEST_F(PrivateBuild, IsMadeOutsideTheTreeWhenThereIsNoOther) {
  const TestPlan planned = plan();
  EXPECT_TRUE(planned.build.is_private);
  EXPECT_EQ(planned.build.configuration, "RelWithDebInfo");
  EXPECT_THAT(planned.build.folder, StartsWith(*this / "../cache/heaplight/builds/"));
  EXPECT_THAT(planned.notes.at(0).problem.cause, HasSubstr("has no build folder"));
  EXPECT_EQ(run({"ls", "-A"}), "CMakeLists.txt\nunit_test.cpp\n");

  plan();
  EXPECT_THAT(host.activities, Not(HasSubstr("Configuring")));
  configure("build", "Debug");
  EXPECT_FALSE(plan().build.is_private);
}

TEST_F(PrivateBuild, FollowsTheUsersOptions) {
  write_lists(R"(add_executable(unit unit_test.cpp)
                 target_compile_definitions(unit PRIVATE "WORDS=\"<${WORDS}|${INCLUDED}>\""))");
  write("mine.cmake", "set(INCLUDED yes)");
  write_test("unit_test.cpp", "Unit.Works", "puts(WORDS);");
  configure("build", "Release",
            {"-DWORDS=it's a=b", "-DCMAKE_EXE_LINKER_FLAGS=-s",
             "-DCMAKE_PROJECT_INCLUDE=" + (*this / "mine.cmake").string()});
  EXPECT_THAT(output(), HasSubstr("<it's a=b|yes>"));
  EXPECT_FALSE(fs::exists(*this / "build/unit"));

  EXPECT_THAT(plan().notes.at(0).problem.cause, StartsWith("The build in build has no debug information"));
  EXPECT_THAT(host.activities, Not(HasSubstr("Configuring")));
  expect_private_with_debug_information();

  configure("build", "Release", {"-UWORDS"});
  EXPECT_THAT(output(), HasSubstr("<|yes>"));
}

TEST_F(PrivateBuild, OverridesListsThatForceAStrippedReleaseAmongTheSources) {
  write_lists(R"(set(CMAKE_BUILD_TYPE Release)
                 set(CMAKE_CXX_FLAGS_RELEASE -O2)
                 set(EXECUTABLE_OUTPUT_PATH "${CMAKE_SOURCE_DIR}/bin")
                 add_link_options(-s)
                 add_executable(unit unit_test.cpp))");
  expect_private_with_debug_information();
  EXPECT_FALSE(fs::exists(*this / "bin/unit"));
}

TEST_F(PrivateBuild, TakesOverWhenAStepAfterTheLinkStrips) {
  write_lists(R"(add_executable(unit unit_test.cpp)
                 add_custom_command(TARGET unit POST_BUILD COMMAND ${CMAKE_STRIP} $<TARGET_FILE:unit> VERBATIM))");
  configure("build", "Debug");
  expect_private_with_debug_information();
}

TEST_F(PrivateBuild, ReusesFetchedSources) {
  write("dependency/CMakeLists.txt", "add_compile_options(-Wall)");
  run({"cmake", "-E", "tar", "cf", "dependency.tar", "dependency"});
  write_lists(R"(include(FetchContent)
                 FetchContent_Declare(Extra URL "${CMAKE_SOURCE_DIR}/dependency.tar")
                 FetchContent_MakeAvailable(Extra)
                 message("extra is in ${extra_SOURCE_DIR}, built in ${extra_BINARY_DIR}")
                 add_executable(unit unit_test.cpp))");
  configure("build", "Release");
  const std::string folder = plan().build.folder;
  EXPECT_THAT(host.built, HasSubstr((*this / "build/_deps/extra-src").string() + ", built in " + folder));
}

TEST_F(PrivateBuild, GoesWithItsProject) {
  write_lists("add_executable(old old_test.cpp)", "../old");
  write_test("../old/old_test.cpp", "Old.Works");
  const fs::path old_build = plan("../old/old_test.cpp", "Old.Works").build.folder;
  fs::remove_all(*this / "../old");
  plan();
  EXPECT_FALSE(fs::exists(old_build));
}

}  // namespace
}  // namespace heaplight::runners::native
