// From a file to its executable, built, and to the command that CTest would run.
#include "runners/native/test_plan.h"

#include <gmock/gmock.h>

#include <future>

#include "runners/storage/folder_lock.h"
#include "tests/runners/native/scratch_project.h"
#include "tests/support/tools.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Plan : public testing::Test, public test::ScratchProject {
 protected:
  [[nodiscard]] std::string path(const fs::path& name) const { return *this / name; }
};

TEST_F(Plan, BuildsOnlyTheFilesTargetAndWithMakeInParallel) {
  REQUIRE_TOOL("make");
  write("broken.cpp", "#error not to be built");
  write_lists(R"(add_executable(broken broken.cpp)
                 add_executable(unit unit_test.cpp)
                 add_custom_command(TARGET unit POST_BUILD COMMAND printenv MAKEFLAGS))");
  configure("build", "Debug", {"-G", "Unix Makefiles"});
  EXPECT_EQ(plan().build.target, "unit");
  EXPECT_THAT(host.built, HasSubstr(" -j"));
}

TEST_F(Plan, FindsTestsThatReachAnExecutableIndirectly) {
  write_lists(R"(
      add_library(objects OBJECT objects.cpp)
      add_library(archive STATIC archive.cpp)
      add_library(dropped STATIC dropped.cpp)
      add_executable(linker unit_test.cpp)
      target_link_libraries(linker objects dropped -Wl,--whole-archive archive -Wl,--no-whole-archive)
      add_executable(a_follower unit_test.cpp)
      add_dependencies(a_follower archive)
      add_executable(unity first.cpp second.cpp)
      set_target_properties(unity PROPERTIES UNITY_BUILD ON)
      add_executable(includer includer.cpp)
      target_include_directories(includer PRIVATE include))");
  for (const std::string name : {"objects", "archive", "dropped", "first", "second"})
    write_test(name + ".cpp", "In." + name);
  write("includer.cpp", "#include <suite/all.h>");
  write("include/suite/all.h", "#pragma once\n#include \"all.h\"\n#include \"header.h\"");
  write_test("include/suite/header.h", "In.header");
  configure("build", "Debug");

  EXPECT_EQ(plan("objects.cpp", "In.objects").build.target, "linker");
  EXPECT_EQ(plan("archive.cpp", "In.archive").build.target, "linker");
  EXPECT_EQ(plan("second.cpp", "In.second").build.target, "unity");
  EXPECT_EQ(plan("include/suite/header.h", "In.header").build.target, "includer");
  EXPECT_THAT(error("dropped.cpp", "In.dropped"), HasSubstr("make that an OBJECT library"));
  EXPECT_FALSE(fs::exists(path("build/a_follower")));
}

TEST_F(Plan, FindsATestInASharedLibrary) {
  write_lists(R"(
      add_executable(host unit_test.cpp)
      set_target_properties(host PROPERTIES ENABLE_EXPORTS ON)
      add_library(tests SHARED shared.cpp)
      set_target_properties(tests PROPERTIES LINK_LIBRARIES "" INTERFACE_LINK_LIBRARIES "")
      target_link_libraries(host -Wl,--no-as-needed tests))");
  write_test("shared.cpp", "In.shared");
  EXPECT_THAT(output("shared.cpp", "In.shared"), HasSubstr("OK ] In.shared"));
}

TEST_F(Plan, TriesEachExecutableOfAFileUntilOneHasTheTest) {
  write("unit_test.cpp", read("unit_test.cpp") + "#ifdef EXTRA\nTEST(Unit, Extra) {}\n#endif\n");
  write_lists(R"(add_executable(asan unit_test.cpp)
                 target_link_options(asan PRIVATE -fsanitize=address)
                 add_executable(basic unit_test.cpp)
                 add_executable(extra unit_test.cpp)
                 target_compile_definitions(extra PRIVATE EXTRA))");
  configure("build", "Debug");
  EXPECT_EQ(plan().notes.at(0).problem.cause, "The test ran in basic. Its file is also part of extra.");
  EXPECT_THAT(error("unit_test.cpp", "Unit.Wroks"), HasSubstr("Did you mean Unit.Works?"));
  EXPECT_FALSE(fs::exists(path("build/extra")));
  EXPECT_EQ(plan("unit_test.cpp", "Unit.Extra").build.target, "extra");
}

TEST_F(Plan, NoticesANewFileAndARenamedTarget) {
  write_lists("file(GLOB tests *_test.cpp)\nadd_executable(unit ${tests})");
  write_test("listed.cpp", "New.Listed");
  configure("build", "Debug");
  EXPECT_THAT(error("listed.cpp", "New.Listed"),
              HasSubstr("listed.cpp is in no executable target of " + path("build")));

  write_test("globbed_test.cpp", "New.Globbed");
  EXPECT_EQ(plan("globbed_test.cpp", "New.Globbed").build.target, "unit");
  write_lists("add_executable(renamed unit_test.cpp listed.cpp)");
  EXPECT_EQ(plan().build.target, "renamed");
  EXPECT_EQ(plan("listed.cpp", "New.Listed").build.target, "renamed");
}

TEST_F(Plan, HasCTestsFolderEnvironmentAndArguments) {
  const test::ScopedVariable inherited("INHERITED", "outer");
  const test::ScopedVariable removed("REMOVED", "outer");
  write_test("unit_test.cpp", "Unit.Works", R"(system("pwd; echo $SET $INHERITED $LIST $RESET ${REMOVED-gone}");)");
  write_lists(R"(
      add_executable(unit unit_test.cpp)
      add_test(NAME others COMMAND unit --gtest_filter=-Unit.* --wrong)
      add_test(NAME ours COMMAND unit --gtest_filter=Unit.* --gtest_repeat=3 "--data=a b" WORKING_DIRECTORY made)
      set(changes INHERITED=path_list_prepend:first INHERITED=string_append:! LIST=cmake_list_append:a
          LIST=cmake_list_append:b RESET=set:lost RESET=reset: REMOVED=unset:)
      set_tests_properties(ours PROPERTIES FIXTURES_REQUIRED database ENVIRONMENT "SET=a=b;RESET=kept"
          ENVIRONMENT_MODIFICATION "${changes}"))");
  configure("build", "Debug");
  EXPECT_THAT(error(), StartsWith("The working folder " + path("build/made") + " does not exist."));
  fs::create_directory(path("build/made"));
  EXPECT_THAT(output(),
              AllOf(HasSubstr(path("build/made") + "\na=b first:outer! a;b kept gone\n"), Not(HasSubstr("Repeating"))));
  const TestPlan planned = plan();
  EXPECT_EQ(planned.invocation.command.arguments.back(), "--data=a b");
  EXPECT_THAT(planned.notes.at(0).problem.cause, HasSubstr("set up database"));
}

TEST_F(Plan, HasThePropertiesOfADiscoveredTestInAnotherFolder) {
  write("tests/CMakeLists.txt", R"(add_executable(unit ../unit_test.cpp)
      gtest_discover_tests(unit DISCOVERY_MODE PRE_TEST TEST_PREFIX x. EXTRA_ARGS --fast PROPERTIES ENVIRONMENT A=1))");
  write_lists("add_subdirectory(tests)");
  configure("build", "Debug");
  const Command command = plan().invocation.command;
  EXPECT_EQ(command.directory, path("build/tests"));
  EXPECT_EQ(command.environment.at("A"), "1");
  EXPECT_EQ(command.arguments.back(), "--fast");
}

TEST_F(Plan, RunsOneTestThroughAnyWrapper) {
  write("unit_test.cpp", read("unit_test.cpp") + "TEST(Unit, Other) { abort(); }\n");
  write("forwards.sh", "echo wrapped; \"$@\"");
  write("drops.sh", "echo wrapped; \"$1\"");
  for (const std::string wrapper :
       {R"(sh "${CMAKE_SOURCE_DIR}/forwards.sh" $<TARGET_FILE:unit>)", R"(sh "${CMAKE_SOURCE_DIR}/drops.sh" ./unit)",
        R"(sh -c "echo wrapped && '$<TARGET_FILE:unit>'")"}) {
    write_lists("add_executable(unit unit_test.cpp)\nadd_test(NAME unit COMMAND " + wrapper + ")");
    EXPECT_THAT(output(), AllOf(StartsWith("wrapped"), HasSubstr("[  PASSED  ] 1 test."))) << wrapper;
  }
}

TEST_F(Plan, WarnsWhenCTestCannotList) {
  write("broken.cmake", "message(FATAL_ERROR \"no list today\")");
  write_lists(R"(add_executable(unit unit_test.cpp)
                 set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_SOURCE_DIR}/broken.cmake"))");
  EXPECT_THAT(plan().notes.back().problem.cause,
              AllOf(HasSubstr("without CTest's folder"), HasSubstr("no list today")));
}

TEST_F(Plan, GivesTheFirstErrorOfWhicheverStepFails) {
  write_lists("message(FATAL_ERROR \"Needs a\\nwidget\")");
  EXPECT_THAT(error(),
              ContainsRegex("could not configure .* CMake Error at CMakeLists.txt:7 .message.: Needs a widget\n"));

  write_lists("add_compile_options(-fdiagnostics-color=always)\nadd_executable(unit unit_test.cpp)");
  write_test("unit_test.cpp", "Unit.Works", "\n#warning error: only a warning\nfirst();\nsecond();");
  EXPECT_THAT(error(), AllOf(StartsWith("unit does not build: " + path("unit_test.cpp:6:1: error: ")),
                             Not(HasSubstr("second"))));

  write_test("unit_test.cpp", "Unit.Works", "void missing(); missing();");
  EXPECT_THAT(error(), ContainsRegex("undefined .*missing"));

  write("unit_test.cpp", "#include <stdio.h>\nint main() { puts(\"no database\"); return 3; }");
  EXPECT_THAT(error(),
              StartsWith("unit did not list its tests: it exited with status 3. Its last words were: no database"));
}

TEST_F(Plan, CanBeStoppedWhileConfiguringOrBuilding) {
  host.stop_at = "asleep";
  write("slow.sh", "echo asleep; sleep 1000");
  for (const std::string step : {R"(execute_process(COMMAND sh "${CMAKE_SOURCE_DIR}/slow.sh"))",
                                 R"(add_custom_target(slow sh "${CMAKE_SOURCE_DIR}/slow.sh" USES_TERMINAL VERBATIM)
                                    add_dependencies(unit slow))"}) {
    write_lists("add_executable(unit unit_test.cpp)\n" + step);
    EXPECT_THROW(plan(), Cancelled);
    host.level = StopLevel::none;
  }
  write_lists("add_executable(unit unit_test.cpp)");
  EXPECT_EQ(plan().build.target, "unit");
}

TEST_F(Plan, WaitsForAnotherRunInTheFolderAndCanBeStoppedMeanwhile) {
  configure("build", "Debug");
  const auto other_run = FolderLock::try_acquire(path("build"));
  host.stop_at = "Waiting for another run";
  EXPECT_THROW(plan(), Cancelled);
  EXPECT_EQ(host.built, "");
}

TEST_F(Plan, TwoAtOnceConfigureAndCompileOnce) {
  const auto plan_alone = [&] {
    test::ListeningHost own_host;
    plan_test({.file = path("unit_test.cpp"), .name = "Unit.Works"}, own_host);
    return own_host.built;
  };
  auto other = std::async(std::launch::async, plan_alone);
  std::string built = plan_alone();
  built += other.get();
  for (const char* step : {"Generating done", "Building CXX"}) {
    EXPECT_THAT(built, HasSubstr(step));
    EXPECT_EQ(built.find(step), built.rfind(step));
  }
}

}  // namespace
}  // namespace heaplight::runners::native
