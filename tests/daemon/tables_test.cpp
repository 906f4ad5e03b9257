// The options of trees, and the tables of functions, lines, types and sizes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/views/blocks.h"
#include "daemon/views/functions.h"
#include "daemon/views/method_list.h"
#include "daemon/views/tree.h"
#include "protocol/error.h"
#include "tests/daemon/detailed_run.h"
#include "tests/daemon/view_outline.h"

namespace heaplight::views {
namespace {

using messages::SortColumn;
using test::detailed_profile_of;
using test::id_of;
using test::profile_of;
using test::text_of;
using test::with_query;
using testing::ElementsAre;
using testing::FieldsAre;

void check_tree(std::string_view folded, const messages::TreeParams& params, const std::string& expected) {
  EXPECT_EQ(text_of(tree(*profile_of(folded), params)), expected);
}

TEST(TreeOptions, InvertStartsFromWhatAllocates) {
  check_tree("main;a;new 5\nmain;b;new 10\nmain;a 1", {.expand_all = true, .invert = true},
             "new 15\n  b 10\n    main 10\n  a 5\n    main 5\na 1\n  main 1\n");
}

TEST(TreeOptions, InvertOpensUpToAMatch) {
  check_tree("main;needle;a;new 5\nmain;b;new 10",
             with_query<messages::TreeParams>({.filter = "needle"}, {.invert = true}),
             "new 5\n  a 5\n    needle 5 * +\n");
}

TEST(TreeOptions, FoldRecursionContinuesFromTheEarlierCall) {
  check_tree("main;parse;value;parse;value;text 8\nmain;parse;value;parse;key 4\nmain;parse;value;key 2",
             {.expand_all = true, .fold_recursion = true},
             "main 14\n  parse 14\n    value 10\n      text 8\n      key 2\n    key 4\n");
}

TEST(TreeOptions, HideBelowLeavesNoEmptyBranchToOpen) {
  check_tree("main;a 90\nmain;a;tiny 4\nmain;b 6", {.expand_all = true, .hide_below_percent = 5},
             "main 100\n  a 94\n  b 6\n");
}

TEST(TreeOptions, SortOrdersSiblingsAndStillOpensTheHeaviest) {
  const char* folded = "z;leaf 100 100\na;leaf 10 1";
  check_tree(folded, {.sort = SortColumn::name}, "a 10 +\nz 100\n  leaf 100\n");
  check_tree(folded, {.sort = SortColumn::average_size, .ascending = true}, "z 100\n  leaf 100\na 10 +\n");
}

constexpr const char* spreading = "main;hot;a 30\nmain;hot;b 25\nmain;hot;c 25\nmain;cool;deep;end 20";

TEST(HotPath, EndsWhereTheCostSpreadsOut) {
  const messages::Tree shown = tree(*profile_of(spreading), {.show_hot_path = true});
  EXPECT_EQ(text_of(shown), "main 100 !\n  hot 80 !\n    a 30\n    b 25\n    c 25\n  cool 20 +\n");
  EXPECT_EQ(shown.hot_path, id_of({"main", "hot"}));
  EXPECT_EQ(shown.hot_row, 1);
}

TEST(HotPath, OpensFromTheSelectedNodeWhateverWasClosed) {
  check_tree(spreading,
             {.collapsed = {{id_of({"main", "hot"}), id_of({"main", "cool", "deep"})}},
              .expand_hot_path = id_of({"main", "cool"}),
              .show_hot_path = true},
             "main 100\n  hot 80 +\n  cool 20 !\n    deep 20 !\n      end 20 !\n");
}

TEST(Top, SumsFlatSharesAcrossPages) {
  const messages::MethodRow row = method_list(*profile_of("a 50\nb 30 4\nc 20"), {{.offset = 1}}).rows.at(0);
  EXPECT_EQ(std::tuple(row.self_percent, row.sum_percent, row.average_size), std::tuple(30, 80, 7.5));
}

constexpr const char* two_processes =
    "libc::start;main;libc::strdup 60\nlibc::start;main;f 30 | thread=2\nlibc::start;f 7 | thread=3";

TEST(Functions, GroupByProcessAndModuleCountingEachStackOnce) {
  EXPECT_EQ(text_of(functions(*detailed_profile_of(two_processes), {.expand_all = true})),
            "app (10) 90\n"
            "  app 90\n"
            "    main 90\n"
            "    f 30\n"
            "  libc.so.6 90\n"
            "    libc::start 90\n"
            "    libc::strdup 60\n"
            "child (20) 7\n"
            "  app 7\n"
            "    f 7\n"
            "  libc.so.6 7\n"
            "    libc::start 7\n");
}

TEST(Functions, OpenOnlyProcessesUnlessFiltered) {
  const auto profile = detailed_profile_of(two_processes);
  EXPECT_EQ(text_of(functions(*profile, {{.limit = 3}})), "app (10) 90\n  app 90 +\n  libc.so.6 90 +\n");
  EXPECT_EQ(text_of(functions(*profile, with_query<messages::TreeParams>({.filter = "strdup"}))),
            "app (10) 90\n  libc.so.6 90\n    libc::strdup 60 *\n");
}

TEST(Lines, CountARecursiveLineOnce) {
  std::string text;
  for (const messages::LineRow& row :
       line_list(*profile_of("main@1;f@5;f@5;f@6 10\nmain@1;f@5 3\nmain@1;bare 1"), {}).rows) {
    text += fmt::format("{} {}/{}\n", test::name_and_line(row), row.self, row.total);
  }
  EXPECT_EQ(text, "f@6 10/10\nf@5 3/13\nbare 1/1\nmain@1 0/14\n");
  EXPECT_THROW(line_list(*profile_of("bare 1"), {}), UserError);
}

constexpr const char* typed =
    "a@1 64 4 16 | type=Node temporary=2\nb@2 32 2 0 | type=Node\nb@3 1000 1 0 | type=int[]\nc 5 1 5";

std::vector<std::string> type_names(const messages::MethodsParams& params) {
  std::vector<std::string> names;
  for (const messages::TypeRow& row : type_list(*detailed_profile_of(typed), params).rows) names.push_back(row.name);
  return names;
}

TEST(Types, HaveAFieldForEachKnownMetric) {
  const messages::TypeRow row = type_list(*detailed_profile_of(typed), {}).rows.at(1);
  EXPECT_EQ(std::tuple(row.name, row.alloc_space, row.alloc_objects, row.inuse_space, row.peak_space,
                       row.temporary_objects, row.average_size),
            std::tuple("Node", 96, 6, 16, 16, 2, 16));
  EXPECT_FALSE(row.inuse_objects);
  EXPECT_THROW(type_list(*profile_of("f 1"), {}), UserError);
}

TEST(Types, SortAndNarrow) {
  EXPECT_THAT(type_names({.sort = SortColumn::total_objects}), ElementsAre("Node", "int[]", "unknown"));
  EXPECT_THAT(type_names(with_query<messages::MethodsParams>({.within = "b"})), ElementsAre("int[]", "Node"));
  EXPECT_THAT(type_names(with_query<messages::MethodsParams>({.filter = "NOD"})), ElementsAre("Node"));
}

TEST(Sizes, RunFromTheSmallestClassToTheLargest) {
  EXPECT_THAT(sizes(*detailed_profile_of("f 48 3\ng 33 1"), {}).rows,
              ElementsAre(FieldsAre(9, 16, 3, 48, 75), FieldsAre(17, 32, 0, 0, 0), FieldsAre(33, 64, 1, 33, 25)));
}

TEST(Sizes, AreThoseOfOneNodeOrLine) {
  const auto profile = detailed_profile_of("a;f@1 8\nb;f@1 16\nb;f@2;g 4");
  const std::string root = tree(*profile, {.sort = SortColumn::name}).rows.at(0).key;
  EXPECT_THAT(sizes(*profile, {.path = {{root}}}).rows, ElementsAre(FieldsAre(5, 8, 1, 8, 100)));
  EXPECT_THAT(sizes(*profile, {.line = {{"/src/app.cpp", 2}}}).rows, ElementsAre(FieldsAre(3, 4, 1, 4, 100)));
}

}  // namespace
}  // namespace heaplight::views
