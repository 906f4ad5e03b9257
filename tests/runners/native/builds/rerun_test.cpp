// What a CMake test is built from, what a second run may skip, and flags for one run.
#include <gmock/gmock.h>

#include "runners/process/child.h"
#include "tests/runners/native/scratch_project.h"
#include "tests/support/tools.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Inputs : public testing::TestWithParam<const char*>, public test::ScratchProject {};

TEST_P(Inputs, AreThoseOfTheTargetAndItsLibrariesEvenAfterAFailure) {
  REQUIRE_TOOL("make");
  write("lib/CMakeLists.txt", "add_library(work work.cpp)\nadd_library(other other.cpp)");
  write("lib/work.cpp", "#include \"my size.h\"\n#include \"made.h\"");
  write("lib/other.cpp", "#include \"other.h\"");
  for (const char* name : {"lib/my size.h", "lib/other.h", "made.h.in"}) write(name, "");
  write_lists(R"(configure_file(made.h.in made.h)
                 include_directories("${CMAKE_BINARY_DIR}")
                 add_subdirectory(lib)
                 add_executable(unit unit_test.cpp)
                 target_link_libraries(unit work))");
  configure("build", "Debug", {"-G", GetParam()});
  run({"cmake", "--build", "build", "--target", "other"});
  request.file = *this / "unit_test.cpp";
  EXPECT_THAT(inputs(), IsEmpty());

  plan();
  EXPECT_THAT(inputs(), ElementsAre("CMakeLists.txt", "lib/CMakeLists.txt", "lib/my size.h", "lib/work.cpp",
                                    "made.h.in", "unit_test.cpp"));
  EXPECT_THAT(build_inputs(request, host), Contains(fs::canonical(FIXTURE_FOLDER "/light_test.h")));

  write("lib/new.h", "broken");
  write("lib/work.cpp", "#include \"new.h\"");
  EXPECT_THAT(error(), HasSubstr("new.h:1:1: error"));
  EXPECT_THAT(inputs(), Contains("lib/new.h"));
}

INSTANTIATE_TEST_SUITE_P(Generators, Inputs, testing::Values("Ninja", "Ninja Multi-Config", "Unix Makefiles"));

class Rerun : public testing::Test, public test::ScratchProject {
 protected:
  /// Each run of CTest adds a line to the file `asked`.
  void count_ctest_runs() {
    configure("build", "Debug");
    plan();
    write("ctest", "#!/bin/sh\necho >> \"$(dirname \"$0\")/asked\"\nexec ctest \"$@\"\n");
    fs::permissions(*this / "ctest", fs::perms::owner_exec, fs::perm_options::add);
    // CMake resets this entry whenever it runs, which an old date prevents.
    const auto date = fs::last_write_time(*this / "build/CMakeCache.txt");
    write("build/CMakeCache.txt",
          read("build/CMakeCache.txt") + "CMAKE_CTEST_COMMAND:INTERNAL=" + (*this / "ctest").string() + '\n');
    fs::last_write_time(*this / "build/CMakeCache.txt", date);
  }

  [[nodiscard]] bool has_asked_ctest() const { return fs::remove(*this / "asked"); }
  std::optional<std::string> variable(const char* name) { return variable_of(plan().invocation.command, name); }
};

TEST_F(Rerun, AsksCTestOnlyWhenItsScriptsHaveChanged) {
  write("more.cmake", "");
  write_lists(R"(add_executable(unit unit_test.cpp)
                 gtest_discover_tests(unit PROPERTIES ENVIRONMENT A=1)
                 set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_SOURCE_DIR}/more.cmake"))");
  count_ctest_runs();
  write_test("unit_test.cpp", "Unit.Works", "puts(\"edited\");");
  EXPECT_EQ(variable("A"), "1");
  EXPECT_FALSE(has_asked_ctest());

  write("more.cmake", "set_tests_properties(Unit.Works PROPERTIES ENVIRONMENT A=2)");
  EXPECT_EQ(variable("A"), "2");
  EXPECT_TRUE(has_asked_ctest());

  write("more.cmake",
        "file(READ \"${CMAKE_CURRENT_LIST_DIR}/value\" a)\n"
        "set_tests_properties(Unit.Works PROPERTIES ENVIRONMENT A=${a})");
  for (const char* value : {"3", "4"}) {
    write("value", value);
    EXPECT_EQ(variable("A"), value);
  }
}

TEST_F(Rerun, DoesNotAskAgainForAnAddressInATestsName) {
  write_lists(R"(add_executable(unit unit_test.cpp)
                 add_test(NAME Unit.Works COMMAND unit)
                 set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_SOURCE_DIR}/more.cmake"))");
  write("more.cmake", R"(add_test("P/0x56238cc8e4e4 pointing to a/4-byte object <E4-E4 C8-8C>" true))");
  count_ctest_runs();
  write("more.cmake", R"(add_test("P/0x55d0a11f24e4 pointing to a/4-byte object <E4-24 1F-A1>" true))");
  plan();
  EXPECT_FALSE(has_asked_ctest());
}

TEST_F(Rerun, DiscoversBeforeTheTestOnlyForANewExecutable) {
  write_lists("add_executable(unit unit_test.cpp)\ngtest_discover_tests(unit DISCOVERY_MODE PRE_TEST)");
  count_ctest_runs();
  plan();
  EXPECT_FALSE(has_asked_ctest());
  write_test("unit_test.cpp", "Unit.Renamed");
  EXPECT_THAT(plan("unit_test.cpp", "Unit.Renamed").invocation.command.arguments,
              Contains("--gtest_filter=Unit.Renamed"));
}

class BuildFlags : public testing::Test, public test::ScratchProject {};

TEST_F(BuildFlags, GetAPrivateBuildOfTheirOwn) {
  write_lists(R"(option(TESTS "" OFF)
                 if(TESTS)
                   add_executable(unit unit_test.cpp)
                   target_compile_definitions(unit PRIVATE "KEPT=\"${KEPT}\"")
                 endif())");
  write_test("unit_test.cpp", "Unit.Works", "\n#if defined MACRO && !defined __OPTIMIZE__\nputs(KEPT TEXT);\n#endif\n");
  configure("build", "RelWithDebInfo", {"-DKEPT=kept"});
  EXPECT_THAT(error(), HasSubstr("try -DTESTS=ON, with CMake"));
  const std::string users_folder = run({"ls", "-lAR", "--full-time", "build"});

  request.launch.build_flags = {"-DTESTS:BOOL=ON", "-O0", "-DMACRO", "-D", "TEXT=\" it's a>b;c\"", "-lm"};
  EXPECT_THAT(output(), HasSubstr("kept it's a>b;c\n"));
  const fs::path first = plan().build.folder;
  EXPECT_THAT(host.activities, Not(HasSubstr("Configuring")));

  request.launch.build_flags = {"-DTESTS=ON", "-DCMAKE_BUILD_TYPE=Debug"};
  const TestPlan second = plan();
  EXPECT_NE(second.build.folder, first);
  EXPECT_EQ(second.build.configuration, "Debug");
  EXPECT_THAT(second.notes.at(0).problem.cause, HasSubstr("with the options of build and -DTESTS=ON"));
  EXPECT_THAT(inputs(), ElementsAre("CMakeLists.txt", "unit_test.cpp"));
  EXPECT_EQ(run({"ls", "-lAR", "--full-time", "build"}), users_folder);
}

}  // namespace
}  // namespace heaplight::runners::native
