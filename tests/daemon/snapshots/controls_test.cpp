// Snapshot, Reset and GC on real programs whose runners have only counters.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

/// Each program keeps 10 Parcels and says "first". Once there is a file `more`, it keeps 5 more, drops 7, and says
/// "second".
class SnapshotControls : public RpcClient {
 protected:
  void reset_between_the_steps(const std::string& program) {
    folder.write("app/" + program, "");
    std::filesystem::copy_file(HEAPLIGHT_SOURCE_DIR "/tests/daemon/snapshots/programs/" + program,
                               folder.path() / "app" / program, std::filesystem::copy_options::overwrite_existing);
    // With the user's own build cache, since a new one costs Go half a minute.
    daemon = std::make_unique<Session>(folder,
                                       "GOCACHE=$(unset XDG_CACHE_HOME; go env GOCACHE) exec heaplight serve --stdio");
    initialize();
    profile("app", fmt::format(R"({{"uri": "file://$DIR/app/{}", "name": "{}", "working_folder": "$DIR",
                                    "sample_bytes": 1}})",
                               program, program.ends_with(".cs") ? "Main" : "main"));
    expect(R"({"params": {"text": "~first step"}})");
    EXPECT_EQ(parcels_after("reset"), "10 live, 0 made");
    folder.write("more", "");
    expect(R"({"params": {"text": "~second step"}})");
  }

  std::string parcels_after(const std::string& control) {
    check("heaplight/control", Json{{"run", "1"}, {"control", control}}.dump(),
          R"({"result": {"knows": {"snapshots": true}}})");
    for (++snapshots_;; expect(R"({"method": "heaplight/runUpdated"})")) {
      const Json table = check("heaplight/classes", R"({"run": "1", "query": {"filter": "Parcel"}})", "{}")["result"];
      if (table["snapshots"].size() < snapshots_) continue;
      EXPECT_EQ(table["snapshots"].back()["is_collected"], control == "collect");
      return fmt::format("{} live, {} made", table["count"].dump(), table["rows"][0]["accumulated_count"].dump());
    }
  }

  void check_stored_run() {
    check("heaplight/stop", R"({"run": "1"})", "{}");
    const std::string path = expect(R"({"id": "app"})")["result"]["path"];
    check("heaplight/timeline", R"({"run": "1"})", R"({"result": {"marks": [{"label": "Accumulators reset"}]}})");
    const Json table = Json::parse(
        run_script(folder, "heaplight report --view classes --against 1 --filter Parcel --json " + path).output);
    EXPECT_EQ(table["snapshots"].size(), snapshots_ + 1);
    EXPECT_EQ(table["snapshots"].back()["label"], "End");
    EXPECT_EQ(table["count_change"], 5);
  }

 private:
  std::size_t snapshots_ = 0;
};

TEST_F(SnapshotControls, CountTheTypesOfCpp) {
  REQUIRE_TOOL("cmake");
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.22)\nset(CMAKE_CXX_COMPILER_FORCED TRUE)\nproject(app CXX)\n"
               "add_executable(parcels app/parcels.cpp)\n");
  reset_between_the_steps("parcels.cpp");
  EXPECT_EQ(parcels_after("snapshot"), "15 live, 12 made");
  check("heaplight/instances", R"({"run": "1", "type": "Parcel"})", R"({"error": {"message": "~cannot be asked"}})");
  check_stored_run();
}

TEST_F(SnapshotControls, CountTheTypesOfGo) {
  REQUIRE_TOOL("go");
  folder.write("app/go.mod", "module parcels\n\ngo 1.19\n");
  reset_between_the_steps("parcels.go");
  EXPECT_THAT(parcels_after("snapshot"), testing::EndsWith(" 12 made"));
  EXPECT_EQ(parcels_after("collect"), "15 live, 12 made");
  check_stored_run();
}

TEST_F(SnapshotControls, CountTheTypesOfDotnet) {
  REQUIRE_TOOL("dotnet");
  folder.write("app/app.csproj", R"(<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
    <OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>)");
  reset_between_the_steps("Parcels.cs");
  EXPECT_THAT(parcels_after("snapshot"), testing::EndsWith(" 12 made"));
  EXPECT_EQ(parcels_after("collect"), "15 live, 12 made");
  check_stored_run();
}

}  // namespace
}  // namespace heaplight::test
