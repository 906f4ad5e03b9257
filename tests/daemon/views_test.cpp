#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>
#include <span>

#include "daemon/formats/folded.h"
#include "daemon/views/figures.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_lookup.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/views/tree.h"
#include "protocol/error.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/view_outline.h"

namespace heaplight::views {
namespace {

using messages::Query;
using test::id_of;
using test::name_and_line;
using test::profile_of;
using test::text_of;
using test::with_query;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Id = std::vector<std::string>;

void check_methods(std::string_view folded, const std::string& expected, const messages::MethodsParams& params = {}) {
  EXPECT_EQ(text_of(method_list(*profile_of(folded), params)), expected);
}

void check_tree(std::string_view folded, const std::string& expected, const messages::TreeParams& params = {}) {
  EXPECT_EQ(text_of(tree(*profile_of(folded), params)), expected);
}

messages::FunctionTreeParams all_of(const std::string& function) {
  messages::FunctionTreeParams params{{.expand_all = true}, function};
  return params;
}

void check_flame(std::string_view folded, const std::string& expected, const messages::FlameParams& params = {}) {
  std::string text;
  for (const messages::FlameNode& node : flame(*profile_of(folded), params).nodes) {
    text += fmt::format("{:{}}{} {}+{}{}\n", "", 2 * node.depth, name_and_line(node), node.start, node.width,
                        node.is_match ? " *" : "");
  }
  EXPECT_EQ(text, expected);
}

std::string folded_of(const profile::Profile& profile, const std::string& metric = "alloc_space") {
  std::string text;
  formats::write_folded(profile, profile.metric(metric), [&](std::string_view line) { text += line; });
  return text;
}

TEST(MethodList, CountsRecursionOnce) {
  check_methods("main;parse;value;parse 50",
                "parse self=50 total=50\n"
                "main self=0 total=50\n"
                "value self=0 total=50\n");
}

TEST(MethodList, PointsAtTheLineThatAccountsForMost) {
  check_methods("a;f@1 30\nb;f@1 30\nc;f@9;f@2 50", "f@1 self=110 total=110\n",
                with_query<messages::MethodsParams>({.filter = "F"}));
}

TEST(MethodList, SortsByAnyColumnAndPages) {
  const char* folded = "big 100 1\nmany 10 50\nempty 0 7";
  check_methods(folded, "many self=10 total=10\nempty self=0 total=0\nbig self=100 total=100\n",
                {.sort = messages::SortColumn::self_objects});
  check_methods(folded, "empty self=0 total=0\n", {{.offset = 1, .limit = 1}, messages::SortColumn::name});
  check_methods(folded, "big self=100 total=100\n", {{.offset = 2}, messages::SortColumn::total, true});
  check_methods(folded, "", {{.offset = 9}});
}

TEST(MethodList, GivesOnlyTheMetricsOwnBytesAndObjects) {
  const auto profile = profile_of("f 100 4 30");
  const auto allocated = method_list(*profile, with_query<messages::MethodsParams>({"alloc_objects"})).rows.at(0);
  EXPECT_EQ(std::tuple(allocated.self, allocated.self_bytes, allocated.self_objects), std::tuple(4, 100, 4));
  const auto in_use = method_list(*profile, with_query<messages::MethodsParams>({"inuse_space"})).rows.at(0);
  EXPECT_EQ(in_use.self_bytes, 30);
  EXPECT_FALSE(in_use.self_objects);
}

constexpr const char* two_branches = "main;load;read 60\nmain;save;write;flush 40";

TEST(Tree, OpensTheHeaviestPath) { check_tree(two_branches, "main 100\n  load 60\n    read 60\n  save 40 +\n"); }

TEST(Tree, MergesAFunctionsLines) { check_tree("main@1;f@7 10\nmain@2;f@8 30", "main@2 40\n  f@8 40\n"); }

TEST(Tree, ObeysWhatTheUserOpenedAndClosed) {
  check_tree(two_branches, "main 100\n  load 60 +\n  save 40\n    write 40 +\n",
             {.expanded = {{id_of({"main", "save"})}}, .collapsed = {{id_of({"main", "load"}), id_of({"gone"})}}});
}

TEST(Tree, WithAFilterHoldsTheStacksThatMatchAndOpensDownToThem) {
  check_tree(two_branches, "main 40\n  save 40\n    write 40 * +\n",
             with_query<messages::TreeParams>({.filter = "WRIT"}));
}

TEST(Tree, GivesAPageTheIdOfItsParent) {
  const messages::Tree page = tree(*profile_of(two_branches), {{.offset = 2, .limit = 1}});
  EXPECT_EQ(text_of(page), "    read 60\n");
  EXPECT_EQ(page.ancestors, id_of({"main", "load"}));
  EXPECT_EQ(page.row_count, 4);
}

TEST(Callers, FollowEachStackOnceFromItsInnermostCall) {
  EXPECT_EQ(text_of(callers(*profile_of("main@1;parse@2;value@3;parse@4 50\nmain@1;parse@5;copy 20\nmain;other 9"),
                            all_of("parse"))),
            "parse@4 70\n"
            "  value@3 50\n"
            "    parse@2 50\n"
            "      main@1 50\n"
            "  main@1 20\n");
}

TEST(Callees, MergeOverEveryCaller) {
  EXPECT_EQ(text_of(callees(*profile_of("a;f;g 10\nb;f;g 20\nb;f;f;h 5\nb;g 99"), all_of("f"))),
            "f 35\n  g 30\n  f 5\n    h 5\n");
}

TEST(FunctionLookup, TakesTheClosestFitAndRefusesToGuess) {
  const auto profile = profile_of("json::parse;json::parse_all;xml::read;csv::read 1");
  EXPECT_EQ(profile->functions[find_function(*profile, "parse")].name, "json::parse");
  EXPECT_EQ(profile->functions[find_function(*profile, id_of({"xml::read"})[0])].name, "xml::read");
  EXPECT_THAT([&] { find_function(*profile, "read"); }, ThrowsMessage<UserError>("`read` fits 2 functions."));
  EXPECT_THAT([&] { find_function(*profile, "nope"); }, ThrowsMessage<UserError>(HasSubstr("no function `nope`")));
}

TEST(Flame, PutsTheWidestFirst) {
  check_flame("main;small 25\nmain;large;leaf 50\nmain 25",
              "all 0+1\n"
              "  main 0+1\n"
              "    large 0+0.5\n"
              "      leaf 0+0.5\n"
              "    small 0.5+0.25\n");
}

TEST(Flame, GathersNarrowSiblingsAndMarksAHiddenMatch) {
  auto params = with_query<messages::FlameParams>({.filter = "needle"});
  params.min_share = 0.2;
  const char* folded = "wide 80\na;needle;needle 10\nb 10";
  check_flame(folded, "all 0+1\n  wide 0+0.8\n  2 more 0.8+0.2 *\n", params);
  EXPECT_EQ(flame(*profile_of(folded), params).matched, 10);
}

TEST(Flame, ZoomsToTheNearestNodeThatStillExists) {
  const messages::FlameParams params{.zoom = id_of({"main", "save", "gone"})};
  check_flame("main;load 60\nmain;save;write 10\nmain;save 30",
              "all 0+1\n  main 0+1\n    save 0+1\n      write 0+0.25\n", params);
  EXPECT_EQ(flame(*profile_of(two_branches), params).zoomed, 2);
}

TEST(Summary, ChargesLibraryCodeToTheUsersLine) {
  const auto result =
      summary(*profile_of("main@1;f@7;std::push;std::grow 60\nother;f@7 10 1 10\nmain@2 30 1 30\nstd::init 5 1 5"), {});
  EXPECT_EQ(text_of(result.top_lines), "f@7 70\nmain@2 30\n");
  EXPECT_EQ(text_of(result.in_use_lines), "main@2 30\nf@7 10\n");
  EXPECT_EQ(result.totals.at(0).total, 105);
}

TEST(Summary, ShowsLeavesWhenNoCodeIsTheUsers) {
  EXPECT_EQ(text_of(summary(*profile_of("std::a;std::b 5"), {}).top_lines), "std::b 5\n");
}

TEST(Views, OfAnEmptyProfileAreEmpty) {
  check_methods("", "");
  check_tree("", "");
  check_flame("", "all 0+1\n");
  EXPECT_EQ(folded_of(*profile_of("")), "");
}

TEST(Views, RefuseAnUnknownMetricAndANegativePage) {
  EXPECT_THAT([] { summary(*profile_of("f 1"), {.query = Query{"size"}}); },
              ThrowsMessage<UserError>("This run has no metric `size`."));
  EXPECT_THROW(tree(*profile_of("f 1"), {{.offset = -1}}), UserError);
}

TEST(Views, HandleAStackDeeperThanOurOwnCouldBe) {
  constexpr int depth = 100'000;
  std::string path = "main";
  for (int i = 1; i < depth; ++i) path += ";f";
  const auto profile = profile_of(path + " 8");
  EXPECT_EQ(flame(*profile, {}).nodes.size(), depth + 1);
  EXPECT_EQ(tree(*profile, {{.limit = 1}}).row_count, depth);
  EXPECT_EQ(callers(*profile, {{{.limit = 1}}, "f"}).row_count, depth);
  EXPECT_EQ(method_list(*profile, {}).rows.at(0).total, 8);
  EXPECT_EQ(folded_of(*profile), path + " 8\n");
}

TEST(Folded, MergesLinesAndSkipsZeros) {
  const auto profile = profile_of("main@1;f 10 1 0\nmain@2;f 5 1 0\nmain@3 7 1 7");
  EXPECT_EQ(folded_of(*profile), "main 7\nmain;f 15\n");
  EXPECT_EQ(folded_of(*profile, "inuse_space"), "main 7\n");
}

TEST(Folded, KeepsAnOddNameOnItsLine) {
  auto records = test::records_of("f 1");
  records[1].mutable_functions()->mutable_functions(0)->set_name("std::map<a;b>::at\nx");
  EXPECT_EQ(folded_of(*profile_of(records)), "std::map<a:b>::at�x 1\n");
}

TEST(Figures, ReadWell) {
  EXPECT_EQ(bytes_text(999) + ", " + bytes_text(1200) + ", " + bytes_text(999'960), "999 B, 1.2 kB, 1.0 MB");
  EXPECT_EQ(objects_text(1) + ", " + objects_text(1'234'567), "1 object, 1,234,567 objects");
  EXPECT_EQ(percent_text(0.01) + ", " + percent_text(99.99), "<0.1%, 99.9%");
  EXPECT_EQ(bytes_text(-1200) + ", " + percent_text(-12.5), "-1.2 kB, -12.5%");
  EXPECT_EQ(value_text(1'760'000'000, "nanoseconds") + ", " + value_text(110, "milliseconds"), "1.76 s, 110 ms");
  EXPECT_EQ(in_sentence("CPU time") + ", " + in_sentence("Peak bytes") + ", " + shortened("äbcdefü", 5),
            "CPU time, peak bytes, äb…fü");
}

/// A random profile, with each function's values worked out the slow way.
class RandomProfile : public testing::TestWithParam<unsigned> {
 protected:
  RandomProfile() {
    std::mt19937 random(GetParam());
    std::string folded;
    for (int stack = 0; stack < 60; ++stack) {
      const auto bytes = static_cast<std::int64_t>(1 + random() % 1000);
      Id names(1 + random() % 8);
      for (std::string& name : names) {
        name = fmt::format("f{}", random() % 5);
        folded += fmt::format("{}@{};", name, 1 + random() % 3);
      }
      folded.back() = ' ';
      folded += fmt::format("{}\n", bytes);
      self[names.back()] += bytes;
      for (const std::string& name : std::set(names.begin(), names.end())) total[name] += bytes;
    }
    profile = profile_of(folded);
  }

  std::map<std::string, std::int64_t> self, total;
  std::shared_ptr<const profile::Profile> profile;
};

TEST_P(RandomProfile, EveryViewAgreesOnAFunctionsValues) {
  const messages::MethodList methods = method_list(*profile, {});
  EXPECT_EQ(methods.rows.size(), total.size());
  for (const messages::MethodRow& row : methods.rows) {
    EXPECT_EQ(std::pair(row.self, row.total), std::pair(self[row.name], total[row.name]));
    EXPECT_EQ(callers(*profile, all_of(row.key)).rows.at(0).total, row.total);
    EXPECT_EQ(callees(*profile, all_of(row.key)).rows.at(0).total, row.total);
    EXPECT_EQ(flame(*profile, with_query<messages::FlameParams>({.filter = row.name})).matched, row.total);
  }
  const messages::TreeParams everything{.expand_all = true};
  EXPECT_EQ(folded_of(*profile_of(folded_of(*profile))), folded_of(*profile));
  EXPECT_EQ(tree(*profile, everything).row_count + 1, flame(*profile, {.min_share = 0}).nodes.size());
}

TEST_P(RandomProfile, ChildrenFillTheirParentAndNoMore) {
  const std::vector<messages::FlameNode> nodes = flame(*profile, {.min_share = 0.02}).nodes;
  std::map<std::int64_t, std::int64_t> below;
  for (const messages::FlameNode& node : std::span(nodes).subspan(1)) {
    const messages::FlameNode& parent = nodes.at(node.parent);
    below[node.parent] += node.total;
    EXPECT_GE(node.start, parent.start);
    EXPECT_LE(node.start + node.width, parent.start + parent.width + 1e-9);
  }
  for (const auto& [parent, sum] : below) EXPECT_EQ(nodes[parent].self + sum, nodes[parent].total);
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomProfile, testing::Range(1U, 9U));

}  // namespace
}  // namespace heaplight::views
