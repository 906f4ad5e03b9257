// Projects of the real Make and Meson, built with the command in their settings.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <semaphore>

#include "protocol/run.pb.h"
#include "runners/registry.h"
#include "runners/storage/folder_lock.h"
#include "tests/runners/native/scratch_project.h"
#include "tests/support/tools.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct SourcesHeard : test::ListeningHost {
  void emit(const records::Record& record) override {
    if (record.has_header()) project_root = record.header().project_root();
    if (record.has_note()) notes += record.note().cause();
    for (const auto& function : record.functions().functions()) files[function.name()] = function.file();
  }

  std::string project_root;
  std::string notes;
  std::map<std::string, std::string> files;  ///< By function.
};

class Custom : public testing::Test, public test::ScratchProject {
 protected:
  Custom() {
    fs::remove(*this / "CMakeLists.txt");
    write("lib/include/lib/size.h", "#define SIZE 40\n");
    write("lib/include/lib/unused.h", "");
    write("lib/work.cpp", "#include <lib/size.h>\nchar* work() { return new char[SIZE]; }\n");
    write_test("unit_test.cpp", "Unit.Works", "char* work(); delete[] work();");
    write("lib/Makefile",
          "libwork.so: work.cpp include/lib/size.h\n\t$(CXX) $(FLAGS) -Iinclude -shared -fPIC $< -o $@\n");
    write("Makefile", fmt::format(R"(export FLAGS = -g
unit: unit_test.cpp lib/libwork.so
{0}$(CXX) $(FLAGS) $< -Llib -lwork '-Wl,-rpath,$$ORIGIN/lib' {1} -o $@
lib/libwork.so: always
{0}$(MAKE) -C lib
always:
)",
                                  '\t', test::fixture_libraries()));
  }

  void SetUp() override { REQUIRE_TOOL("make"); }

  [[nodiscard]] std::string path(const fs::path& name) const { return *this / name; }

  void profile(RunHost& own_host) {
    request.file = path("unit_test.cpp");
    request.name = "Unit.Works";
    runner_for_file(request.file)->profile_test(request, own_host);
  }

  SourcesHeard profile() {
    SourcesHeard heard;
    profile(heard);
    return heard;
  }
};

TEST_F(Custom, MakeGivesLinesAndInputs) {
  build_with({"make", "unit"}, "unit");
  SourcesHeard heard = profile();
  EXPECT_THAT(heard.activities, StartsWith("Building unit\n"));
  EXPECT_THAT(heard.built, HasSubstr("-shared"));
  EXPECT_EQ(heard.notes, "");
  EXPECT_EQ(heard.project_root + "/Makefile", path("Makefile"));
  EXPECT_EQ(heard.files["work"], path("lib/work.cpp"));
  EXPECT_THAT(inputs(),
              ElementsAre("Makefile", "lib/Makefile", "lib/include/lib/size.h", "lib/work.cpp", "unit_test.cpp"));

  write("lib/new.h", "\nbroken");
  write("lib/work.cpp", "#include \"new.h\"");
  EXPECT_THAT(error(), StartsWith("unit does not build: " + path("lib/new.h:2:1: error: ")));
  EXPECT_THAT(inputs(), Contains("lib/new.h"));
}

TEST_F(Custom, MesonGivesLinesInputsAndTheTestsEnvironment) {
  REQUIRE_TOOL("meson");
  write("meson.build", fmt::format(R"(project('scratch', 'cpp')
work = static_library('work', 'lib/work.cpp', include_directories: 'lib/include')
unit = executable('unit', 'unit_test.cpp', link_with: work, link_args: ['{}'])
test('unit', unit, args: '--fast', env: 'A=1')
)",
                                   test::fixture_libraries("', '")));
  run({"meson", "setup", "out"});
  EXPECT_THAT(
      error(),
      EndsWith("\n[build]\ncommand = [\"meson\", \"compile\", \"-C\", \"out\"]\nexecutable = \"out/unit_test\""));

  build_with({"meson", "compile", "-C", "out"}, "out/unit");
  EXPECT_EQ(profile().files["work"], path("lib/work.cpp"));
  EXPECT_THAT(inputs(), testing::IsSupersetOf({"meson.build", "lib/include/lib/size.h", "lib/work.cpp"}));

  build_with({"ninja", "-C", "out"}, "out/unit");
  const TestPlan planned = plan();
  EXPECT_EQ(planned.build.folder, path("out"));
  EXPECT_EQ(planned.build.configuration, "debug");
  EXPECT_EQ(planned.invocation.command.directory, path("out"));
  EXPECT_EQ(planned.invocation.command.arguments.back(), "--fast");
  EXPECT_EQ(planned.invocation.command.environment.at("A"), "1");

  write("lib/work.cpp", "broken");
  EXPECT_THAT(error(), StartsWith("unit does not build: " + path("lib/work.cpp:1:1: error: ")));
}

TEST_F(Custom, TakesFlagsAndWarnsOfNoDebugInformation) {
  build_with({"make"}, "unit");
  request.launch.build_flags = {"FLAGS=-O0"};
  request.launch.custom_build->folder = path("lib");
  request.launch.custom_build->command = {"make", "-C", ".."};
  const TestPlan planned = plan();
  EXPECT_THAT(host.built, HasSubstr(" -O0 "));
  EXPECT_EQ(planned.notes.at(0).problem.cause, "The build gives unit no debug information.");
  // Sources under a build's own folder would count as generated.
  EXPECT_EQ(planned.build.folder, planned.build.project);
}

TEST_F(Custom, SaysWhatIsMissing) {
  EXPECT_THAT(error(), AllOf(HasSubstr("is a Make project"), HasSubstr(path("heaplight.toml")),
                             EndsWith("\n[build]\ncommand = [\"make\", \"unit_test\"]\nexecutable = \"unit_test\"")));
  write("MODULE.bazel", "");
  write("lib/BUILD", "");
  EXPECT_THAT(error("lib/work.cpp"), EndsWith("\"dbg\", \"//lib:work\"]\nexecutable = \"bazel-bin/lib/work\""));

  build_with({"make unit"}, "unit");
  EXPECT_THAT(error(), StartsWith("The build command cannot start. There is no program named make unit on PATH."));
  build_with({"make", "other"}, "unit");
  EXPECT_THAT(error(), StartsWith("unit does not build: make: *** No rule to make target 'other'."));
  build_with({"false"}, "unit");
  EXPECT_THAT(error(), StartsWith("unit does not build: false exited with status 1."));
  build_with({"true"}, "unit");
  EXPECT_THAT(error(), StartsWith("`true` succeeded, but did not make " + path("unit")));
  build_with({}, "unit");
  EXPECT_THAT(error(), StartsWith("There is no executable " + path("unit")));
  request.launch.custom_build->folder = path("gone");
  EXPECT_THAT(error(), HasSubstr("gone does not exist."));
  EXPECT_FALSE(fs::exists(path("gone")));
}

TEST_F(Custom, RunsThatWaitForOneFolderShareABuild) {
  struct Waiter : test::ListeningHost {
    void progress(std::string_view activity) override {
      if (activity.starts_with("Waiting")) is_waiting.release();
    }
    std::binary_semaphore is_waiting{0};
  };
  write("unit", "");
  build_with({"sh", "-c", "echo built >> log"}, "unit");
  const auto build = [&](RunHost& own_host) {
    build_until(request, own_host, [](const BuiltProgram&) { return true; });
  };

  auto other_run = FolderLock::acquire(path("."), host);
  std::array<Waiter, 4> waiters;
  std::vector<std::future<void>> runs;
  for (Waiter& waiter : waiters) {
    runs.push_back(std::async(std::launch::async, build, std::ref(waiter)));
    waiter.is_waiting.acquire();
  }
  other_run.release();
  for (auto& each : runs) each.get();
  EXPECT_EQ(read("log"), "built\n");
  build(host);
  EXPECT_EQ(read("log"), "built\nbuilt\n");
}

TEST_F(Custom, KeepsOtherBuildsOutUntilTheTestHasStarted) {
  struct Rival : test::ListeningHost {
    void progress(std::string_view /*activity*/) override { try_lock(); }
    void emit(const records::Record& record) override {
      if (record.has_header() || record.has_outcome()) try_lock();
    }
    void try_lock() { states.emplace_back(FolderLock::try_acquire(folder) ? "free" : "held"); }
    fs::path folder;
    std::vector<std::string> states;
  } rival;
  rival.folder = path(".");
  build_with({"make"}, "unit");
  profile(rival);
  // Building, looking for the test, about to run it, started, ended.
  EXPECT_THAT(rival.states, ElementsAre("held", "held", "held", "held", "free"));
}

TEST_F(Custom, ARelinkUnderTheRunningTestLeavesItsProfileRight) {
  write_test("unit_test.cpp", "Unit.Works",
             R"(system("rm unit lib/libwork.so; cp /bin/sh unit; cp /bin/sh lib/libwork.so"); )"
             R"(char* work(); delete[] work();)");
  build_with({"make"}, "unit");
  SourcesHeard heard = profile();
  EXPECT_EQ(heard.files["work"], path("lib/work.cpp"));
  EXPECT_EQ(heard.files["Unit_Works"], path("unit_test.cpp"));
  EXPECT_THAT(heard.notes, Not(HasSubstr("rebuilt")));
}

}  // namespace
}  // namespace heaplight::runners::native
