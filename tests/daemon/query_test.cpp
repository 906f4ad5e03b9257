// What a query selects, and that every view agrees on it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "daemon/views/blocks.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_views.h"
#include "daemon/views/functions.h"
#include "daemon/views/graph.h"
#include "daemon/views/method_list.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/summary.h"
#include "daemon/views/tree.h"
#include "protocol/error.h"
#include "tests/daemon/detailed_run.h"
#include "tests/daemon/view_outline.h"

namespace heaplight::views {
namespace {

using messages::Query;
using test::detailed_profile_of;
using test::text_of;
using test::with_query;
using testing::HasSubstr;
using testing::ThrowsMessage;

messages::TreeParams whole_tree(const Query& query) {
  return with_query<messages::TreeParams>(query, {.expand_all = true});
}

void check_tree(std::string_view lines, const Query& query, const std::string& expected) {
  EXPECT_EQ(text_of(tree(*detailed_profile_of(lines), whole_tree(query))), expected);
}

constexpr const char* three_phases =
    "load 100 1 100 | ms=10\nwork 20 1 20 | ms=20\nload 0 0 -100 | ms=30\nsave 3 1 0 | ms=30";

TEST(Query, TakesWhatWasAllocatedInATimeRange) {
  check_tree(three_phases, {.from_ms = 10, .to_ms = 20}, "work 20\n");
  check_tree(three_phases, {.from_ms = 12}, "work 20\nsave 3\n");
  check_tree(three_phases, {.from_ms = 21, .to_ms = 22}, "save 3\n");
  check_tree(three_phases, {.from_ms = 99}, "");
}

TEST(Query, TakesWhatIsInUseAtTheEndOfARangeAndThePeakWhateverIt) {
  check_tree(three_phases, {.metric = "inuse_space", .from_ms = 10, .to_ms = 20}, "load 100\nwork 20\n");
  check_tree(three_phases, {.metric = "inuse_space"}, "work 20\n");
  check_tree("load 9 1 9 | ms=10\nwork 5 1 0 | ms=20", {.metric = "peak_space", .from_ms = 10}, "load 9\n");
}

TEST(Query, NarrowsToAThreadATypeOrAFunction) {
  const char* lines = "main;a 1 | type=Node\nmain;b;a 20 | thread=2 type=Node\nmain;b 300 | thread=2";
  check_tree(lines, {.thread = 1}, "main 1\n  a 1\n");
  check_tree(lines, {.type = "unknown"}, "main 300\n  b 300\n");
  check_tree(lines, {.thread = 2, .type = "Node"}, "main 20\n  b 20\n    a 20\n");
  EXPECT_EQ(summary(*detailed_profile_of(lines), {.query = Query{.within = "a"}}).totals.at(0).total, 21);
}

TEST(Query, RefusesWhatTheRunDoesNotHave) {
  const auto check_refused = [](const profile::Profile& profile, const Query& query, const std::string& cause) {
    EXPECT_THAT([&] { tree(profile, whole_tree(query)); }, ThrowsMessage<UserError>(HasSubstr(cause)));
  };
  const auto profile = detailed_profile_of("f 1");
  check_refused(*profile, {.thread = 4}, "no thread 4");
  check_refused(*profile, {.type = "Nope"}, "no type `Nope`");
  check_refused(*profile, {.from_ms = 2, .to_ms = 1}, "ends before it starts");
  check_refused(*test::profile_of("f 1"), {.type = "int"}, "does not record types");
}

TEST(Query, FindsAThreadByNumberOrByAnUnambiguousName) {
  const auto profile = detailed_profile_of("f 1");
  EXPECT_EQ(find_thread(*profile, "worker"), profile::ThreadId{2});
  EXPECT_EQ(find_thread(*profile, "103"), profile::ThreadId{3});
  EXPECT_THAT([&] { find_thread(*profile, "main"); }, ThrowsMessage<UserError>("2 threads are called `main`."));
  EXPECT_EQ(run_info(*profile).threads->at(1).label, "worker (102) in app (10)");
}

constexpr const char* with_libraries =
    "libc::start;main@1;std::sort;std::swap;copy@5;std::grow;libc::strdup 60\nlibc::start;main@2 "
    "30\nlibc::start;libc::init 10";

TEST(JustMyCode, FoldsEachRunOfExternalFrames) {
  check_tree(with_libraries, {.just_my_code = true},
             "[External Code] 100\n"
             "  main@1 90\n"
             "    [External Code] 60\n"
             "      copy@5 60\n"
             "        [External Code] 60\n");
}

TEST(JustMyCode, ChargesTheUsersFunctionInLists) {
  EXPECT_EQ(text_of(method_list(*detailed_profile_of(with_libraries),
                                with_query<messages::MethodsParams>({.just_my_code = true}))),
            "copy@5 self=60 total=60\n"
            "main@1 self=30 total=90\n"
            "[External Code] self=10 total=10\n");
}

TEST(NativeCode, CanBeLeftOutWithoutLosingAnything) {
  check_tree("libc::start;main;std::grow;libc::strdup 60\nlibc::start;libc::init 10", {.show_native_code = false},
             "main 60\n  std::grow 60\n[Native Code] 10\n");
}

TEST(Difference, KeepsLossesEvenWhereTheyCancelGains) {
  const auto profile = test::profile_of("main;less -30 0\nmain;more 10 0\nmain;most 20 0");
  EXPECT_EQ(text_of(tree(*profile, whole_tree({}))), "main 0\n  less -30\n  most 20\n  more 10\n");
  EXPECT_EQ(method_list(*profile, {}).rows.at(0).self_percent, -50);
  EXPECT_EQ(flame(*profile, {}).nodes.at(2).width, 0.5);
}

TEST(Views, StopOnceCancelled) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(graph(*detailed_profile_of("f 1"), {}, {stop.get_token()}), Cancelled);
}

template <class Rows, class Field>
std::int64_t sum_of(const Rows& rows, Field field) {
  return std::accumulate(rows.begin(), rows.end(), std::int64_t{0},
                         [&](std::int64_t sum, const auto& row) { return sum + row.*field; });
}

/// A random profile and a random query, with the selected bytes worked out the slow way.
class RandomQuery : public testing::TestWithParam<unsigned> {
 protected:
  RandomQuery() {
    if (one_in(2)) query.thread = 1 + pick(3);
    if (one_in(3)) query.type = "T0";
    if (one_in(3)) query.within = "f0";
    query.from_ms = pick(2);
    query.to_ms = 3 + pick(2);
    query.just_my_code = one_in(2);
    query.show_native_code = one_in(2);
    std::string lines;
    for (int site = 0; site < 200; ++site) lines += random_line();
    profile = detailed_profile_of(lines);
  }

  int pick(int count) { return static_cast<int>(random() % count); }
  bool one_in(int count) { return pick(count) == 0; }

  std::string random_line() {
    const char* const names[] = {"f0", "f1", "f2", "f3", "std::a", "std::b", "libc::c"};
    std::string stack;
    for (int depth = pick(8); depth >= 0; --depth)
      stack += fmt::format("{}@{}{}", names[pick(7)], 1 + pick(3), depth > 0 ? ";" : "");
    const int bytes = 1 + pick(1000);
    const int thread = 1 + pick(3);
    const int type = pick(3);
    const int end_ms = 1 + pick(4);
    if (query.thread.value_or(thread) == thread && (!query.type || type == 0) && end_ms > query.from_ms &&
        end_ms <= query.to_ms && (!query.within || stack.find("f0") != std::string::npos)) {
      selected += bytes;
    }
    return fmt::format("{} {} | thread={} type=T{} ms={}\n", stack, bytes, thread, type, end_ms);
  }

  std::mt19937 random{GetParam()};
  Query query;
  std::int64_t selected = 0;
  std::shared_ptr<const profile::Profile> profile;
};

TEST_P(RandomQuery, EveryViewHasTheSameTotal) {
  using messages::Costs;
  const auto list = with_query<messages::MethodsParams>(query);
  EXPECT_EQ(summary(*profile, list).totals.at(0).total, selected);
  EXPECT_EQ(flame(*profile, {list}).nodes.at(0).total, selected);
  EXPECT_EQ(sum_of(tree(*profile, whole_tree(query)).rows, &Costs::self), selected);
  EXPECT_EQ(sum_of(method_list(*profile, list).rows, &Costs::self), selected);
  EXPECT_EQ(sum_of(line_list(*profile, list).rows, &Costs::self), selected);
  EXPECT_EQ(sum_of(type_list(*profile, list).rows, &Costs::self), selected);
  EXPECT_EQ(sum_of(sizes(*profile, {list}).rows, &messages::SizeRow::bytes), selected);
  EXPECT_EQ(sum_of(peek(*profile, {list}).rows, &Costs::self), selected);
  EXPECT_EQ(sum_of(source_listing(*profile, {list}).rows, &Costs::self), selected);
  // Once each in a function, its module and its process.
  EXPECT_EQ(sum_of(functions(*profile, whole_tree(query)).rows, &Costs::self), 3 * selected);
}

TEST_P(RandomQuery, ChildrenNeverExceedTheirParentInAnyTree) {
  for (const int options : {0, 1, 2, 3}) {
    messages::TreeParams params = whole_tree(query);
    params.invert = options % 2 == 1;
    params.fold_recursion = options >= 2;
    std::vector<std::int64_t> room{selected};
    std::vector<std::string> path;
    for (const messages::TreeRow& row : tree(*profile, params).rows) {
      room.resize(row.depth + 1);
      EXPECT_GE(room.back() -= row.total, 0);
      room.push_back(row.total);
      path.resize(row.depth);
      EXPECT_TRUE(!*params.fold_recursion || std::ranges::count(path, row.key) == 0) << row.name;
      path.push_back(row.key);
    }
    EXPECT_EQ(room.front(), 0);
  }
}

TEST_P(RandomQuery, APageOfATreeIsThatPartOfTheWhole) {
  for (const int options : {0, 1, 2, 3}) {
    messages::TreeParams params = whole_tree(query);
    params.invert = options % 2 == 1;
    if (options >= 2) {
      params.expand_all = false;
      params.query->filter = "f1";
    }
    const messages::Tree whole = tree(*profile, params);
    params.limit = 3;
    for (const std::int64_t offset : {0, pick(50), pick(1 + static_cast<int>(whole.row_count))}) {
      params.offset = std::min(offset, whole.row_count);
      messages::Tree part = whole;
      part.rows.erase(part.rows.begin(), part.rows.begin() + *params.offset);
      part.rows.resize(std::min<std::size_t>(part.rows.size(), 3));
      const messages::Tree page = tree(*profile, params);
      EXPECT_EQ(page.row_count, std::ssize(whole.rows));
      EXPECT_EQ(text_of(page), text_of(part));
    }
  }
}

TEST_P(RandomQuery, NoCallOrLineExceedsItsFunction) {
  const messages::FunctionViewParams params{{.query = query}};
  for (const messages::PeekRow& row : peek(*profile, params).rows) {
    for (const messages::PeekCall& call : row.callers) EXPECT_LE(call.total, row.total);
    for (const messages::PeekCall& call : row.callees) EXPECT_LE(call.total, row.total);
  }
  for (const messages::ListingRow& row : source_listing(*profile, params).rows) {
    for (const messages::ListingLine& line : row.lines) EXPECT_LE(line.total, row.total);
    EXPECT_LE(row.total, selected);
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomQuery, testing::Range(1U, 17U));

}  // namespace
}  // namespace heaplight::views
