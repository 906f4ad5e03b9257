// `go tool pprof` as the oracle, both ways. Go first has to build it, so there are few tests with many checks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "tests/daemon/session.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Key;

/// Self and total, by function.
using Costs = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;

struct Metric {
  std::string name;
  std::string unit;  ///< One that makes pprof print whole numbers.
};

const std::vector<Metric> heap_metrics = {
    {"alloc_objects", "count"}, {"alloc_space", "B"}, {"inuse_objects", "count"}, {"inuse_space", "B"}};

class GoOracle : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("go"); }

  std::string output_of(const std::string& script) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(finished.status, 0) << script << '\n' << finished.errors;
    return finished.output;
  }

  /// With the user's own build cache, since a new one costs half a minute.
  std::string go(const std::string& arguments) { return output_of("unset XDG_CACHE_HOME; go " + arguments); }

  Costs theirs(const std::string& arguments, const Metric& metric) {
    std::istringstream table(
        go(fmt::format("tool pprof -top -nodefraction=0 -symbolize=none -unit={} -sample_index='{}' {}", metric.unit,
                       metric.name, arguments)));
    const std::regex row(R"( *(-?\d+)[a-zA-Z]* +\S+% +\S+% +(-?\d+)[a-zA-Z]* +\S+% +(.*?)( \((partial-)?inline\))?)");
    Costs costs;
    for (std::string line; std::getline(table, line);) {
      if (std::smatch cells; std::regex_match(line, cells, row))
        costs[cells[3]] = {std::stoll(cells[1]), std::stoll(cells[2])};
    }
    return costs;
  }

  Costs ours(const std::string& file, const Metric& metric) {
    const std::string choice = metric.name.empty() ? "" : "-sample_index=" + metric.name;
    const auto list =
        nlohmann::json::parse(output_of(fmt::format("heaplight report {} --view methods --json {}", file, choice)));
    Costs costs;
    for (const nlohmann::json& row : list.at("rows")) {
      // pprof has no row for the first, and one for all functions of one name.
      if (row.at("name") == "[no stack]" || (row.at("self") == 0 && row.at("total") == 0)) continue;
      costs[row.at("name")].first += row.at("self").get<std::int64_t>();
      costs[row.at("name")].second += row.at("total").get<std::int64_t>();
    }
    return costs;
  }

  void check_same(const std::string& our_file, const std::string& their_file, const Metric& metric,
                  const std::string& function) {
    const Costs expected = theirs(their_file, metric);
    EXPECT_THAT(expected, Contains(Key(function))) << their_file << ' ' << metric.name;
    EXPECT_EQ(ours(our_file, metric), expected) << our_file << ' ' << metric.name;
  }

  /// pprof reads only the addresses of the text forms.
  void check_addresses(const std::string& file, const Metric& metric) {
    output_of(fmt::format("grep -v '^#' {0} > bare-{0}", file));
    Costs expected;
    for (const auto& [address, costs] : theirs("-addresses " + file, metric)) {
      expected[fmt::format("{:#x}", std::stoull(address, nullptr, 16))] = costs;
    }
    EXPECT_GT(expected.size(), 3) << file;
    EXPECT_EQ(ours("bare-" + file, metric), expected) << file << ' ' << metric.name;
  }

  Scratch folder;
};

TEST_F(GoOracle, WeReadWhatGoWroteAsPprofDoes) {
  go("run '" HEAPLIGHT_SOURCE_DIR "/tests/daemon/formats/programs/profiles.go'");
  for (const Metric& metric : heap_metrics) {
    check_same("heap.pb.gz", "heap.pb.gz", metric, "main.tree");
    check_addresses("heap.txt", metric);
    const Costs named = ours("heap.txt", metric);
    const Costs expected = theirs("heap.pb.gz", metric);
    for (const char* function : {"main.tree", "main.leaf", "strings.Repeat"})
      EXPECT_EQ(named.at(function), expected.at(function)) << function;
  }
  // With no name, each picks the profile's own default.
  check_same("heap.pb.gz", "heap.pb.gz", {"", "B"}, "main.tree");
  check_same("allocs.pb.gz", "allocs.pb.gz", {"", "B"}, "main.tree");
  check_same("cpu.pb.gz", "cpu.pb.gz", {"", "ns"}, "main.spin");
  check_same("cpu.pb.gz", "cpu.pb.gz", {"samples", "count"}, "main.spin");
  check_same("goroutine.pb.gz", "goroutine.pb.gz", {"", "count"}, "main.wait");
  check_addresses("goroutine.txt", {"", "count"});
  EXPECT_EQ(ours("goroutine.txt", {}).at("main.wait").second, 9);

  output_of("heaplight merge -o twice.run heap.pb.gz allocs.pb.gz");
  check_same("twice.run", "heap.pb.gz allocs.pb.gz", {"alloc_space", "B"}, "main.tree");
  go("tool pprof -proto -symbolize=none -base heap.pb.gz -output difference.pb.gz early.pb.gz");
  check_same("difference.pb.gz", "difference.pb.gz", {"inuse_space", "B"}, "main.tree");
}

TEST_F(GoOracle, PprofReadsOurExportOfANativeRunWithTheSameValues) {
  output_of("heaplight run -o a.run -- '" HEAP_WRITER_MOVABLE "' allocate");
  output_of("heaplight export a.run --format pprof --metric inuse_objects -o a.pb.gz");
  std::vector<Metric> metrics = heap_metrics;
  metrics.insert(metrics.end(), {{"peak_space", "B"}, {"temporary_objects", "count"}});
  for (const Metric& metric : metrics) check_same("a.run", "a.pb.gz", metric, "shop::descend");
  // Unlike above, pprof may look at the binary and tidy names here.
  const std::string lines = go("tool pprof -top -lines a.pb.gz");
  EXPECT_THAT(lines, HasSubstr("Type: inuse_objects"));
  EXPECT_THAT(lines, HasSubstr("File: heap_writer_movable"));
  EXPECT_THAT(lines, testing::ContainsRegex(R"(shop::keep_block<24> .*heap_writer\.cpp:[0-9]+ \(inline\))"));
}

}  // namespace
}  // namespace heaplight::test
