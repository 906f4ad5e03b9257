// A build that is stopped leaves nothing behind, and its folder builds next time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/runners/native/scratch_project.h"
#include "tests/support/tools.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

class Cancelling : public testing::Test, public test::ScratchProject {
 protected:
  Cancelling() {
    fs::create_directory(*this / "../tmp");
    // Like a compiler that is too slow to clean up.
    write("slow.sh", "mktemp -d; mktemp; echo $$ > \"$(dirname \"$0\")/pid\"; echo asleep; exec sleep 1000");
    host.stop_at = "asleep";
  }

  void expect_clean_stop() {
    EXPECT_THROW(plan(), Cancelled);
    EXPECT_THAT(host.built, testing::HasSubstr(*this / "../tmp/"));
    EXPECT_TRUE(fs::is_empty(*this / "../tmp"));
    EXPECT_NE(kill(std::stoi(read("pid")), 0), 0);
    host.level = StopLevel::none;
    write("slow.sh", "");
  }

 private:
  test::ScopedVariable temporary_folder_{"TMPDIR", *this / "../tmp"};
};

TEST_F(Cancelling, MakeRemovesAHalfWrittenFileEvenWhenTheRunIsKilled) {
  REQUIRE_TOOL("make");
  write("Makefile", fmt::format("unit: unit.o\n\t$(CXX) $< {} -o $@\n"
                                "unit.o:\n\techo half > $@; sh slow.sh\n\t$(CXX) -c unit_test.cpp -o $@\n",
                                test::fixture_libraries()));
  build_with({"make"}, "unit");
  host.stop_with = StopLevel::kill;
  expect_clean_stop();
  EXPECT_EQ(plan().build.target, "unit");
}

TEST_F(Cancelling, APresetsFirstConfigureStartsOver) {
  write("CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "debug", "generator": "Ninja",
      "binaryDir": "build", "cacheVariables": {"CMAKE_BUILD_TYPE": "Debug"}}]})");
  write_lists("execute_process(COMMAND sh \"${CMAKE_SOURCE_DIR}/slow.sh\")\nadd_executable(unit unit_test.cpp)");
  expect_clean_stop();
  const BuildUsed build = plan().build;
  EXPECT_EQ(build.folder, *this / "build");
  EXPECT_EQ(build.configuration, "Debug");
}

}  // namespace
}  // namespace heaplight::runners::native
