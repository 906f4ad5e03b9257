#include <gmock/gmock.h>

#include <random>

#include "daemon/profile/builder.h"
#include "daemon/views/blocks.h"
#include "daemon/views/comparison.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_views.h"
#include "daemon/views/functions.h"
#include "daemon/views/graph.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/views/tree.h"
#include "tests/daemon/comparison/changes.h"
#include "tests/daemon/detailed_run.h"

namespace heaplight::test {
namespace {

using messages::MethodsParams;
using records::Record;
using testing::HasSubstr;

constexpr std::string_view old_stacks = "main@1;parse@10;std::grow@90 100\nmain@2;load@20 40\nmain@3;log@30 5";
constexpr std::string_view new_stacks = "main@1;parse@10;std::grow@90 8\nmain@3;log@30 5\nmain@4;cache@40 60";

messages::TreeParams all_open() {
  messages::TreeParams params;
  params.expand_all = true;
  return params;
}

TEST(ComparedViews, MethodsListWhatIsNewAndWhatIsGoneByChange) {
  MethodsParams params;
  params.sort = messages::SortColumn::self_change;
  params.query = {.just_my_code = true};
  const auto rows = views::method_list(*profile_of(new_stacks), params, against(old_stacks)).rows;
  EXPECT_EQ(changes_of(rows), "parse@10 8 -92\ncache@40 60 +60\nload@20 0 -40\nmain@4 73 -72\nlog@30 5 +0\n");
  EXPECT_EQ(rows[0].change_percent, -92);
  EXPECT_EQ(rows[1].change_percent, std::nullopt);
  EXPECT_EQ(rows[2].change_percent, -100);
}

TEST(ComparedViews, FlameBlocksAreAsWideAsTheLargerOfTheirValues) {
  const auto nodes = views::flame(*profile_of(new_stacks), {}, against(old_stacks)).nodes;
  EXPECT_EQ(
      changes_of(nodes),
      "all 73 -72\nmain@4 73 -72\nparse@10 8 -92\nstd::grow@90 8 -92\ncache@40 60 +60\nload@20 0 -40\nlog@30 5 +0\n");
  EXPECT_DOUBLE_EQ(nodes.at(2).width, 100.0 / 205);
  EXPECT_DOUBLE_EQ(nodes.at(5).start, 160.0 / 205);
  EXPECT_DOUBLE_EQ(nodes.at(5).width, 40.0 / 205);

  messages::FlameParams zoomed;
  zoomed.zoom = {nodes[1].key, nodes[5].key};
  EXPECT_EQ(views::flame(*profile_of(new_stacks), zoomed, against(old_stacks)).zoomed, 2);
}

TEST(ComparedViews, ACostThatMovesToAnotherLineDoesNotWidenItsBlock) {
  EXPECT_EQ(views::flame(*profile_of("a@2 10\nb@5 10"), {}, against("a@1 10\nb@5 10")).nodes.at(1).width, 0.5);
}

TEST(ComparedViews, AFunctionThatIsGoneCanBeLookedAt) {
  const auto profile = profile_of(new_stacks);
  EXPECT_EQ(changes_of(views::callers(*profile, {all_open(), "load"}, against(old_stacks)).rows),
            "load@20 0 -40\nmain@2 0 -40\n");
  EXPECT_EQ(changes_of(views::callees(*profile, {all_open(), "parse"}, against(old_stacks)).rows),
            "parse@10 8 -92\nstd::grow@90 8 -92\n");
  EXPECT_EQ(changes_of(views::source_listing(*profile, {{}, "load"}, against(old_stacks)).rows), "load@20 0 -40\n");
  messages::TreeParams large_only = all_open();
  large_only.hide_below_percent = 50;
  EXPECT_THAT(changes_of(views::tree(*profile, large_only, against(old_stacks)).rows), HasSubstr("load@20 0 -40"));
}

TEST(ComparedViews, TheSummaryChargesChangesToTheUsersLines) {
  const messages::Summary summary = views::summary(*profile_of(new_stacks), {}, against(old_stacks));
  EXPECT_EQ(changes_of(summary.top_lines), "cache@40 60 +60\nparse@10 8 -92\nlog@30 5 +0\n");
  EXPECT_EQ(changes_of(summary.changed_lines.value_or(summary.top_lines)),
            "parse@10 8 -92\ncache@40 60 +60\nload@20 0 -40\n");
  EXPECT_EQ(summary.totals.at(0).baseline_total, 145);
  EXPECT_EQ(summary.totals.at(1).change_percent, 0);
}

TEST(ComparedViews, TypesAndProcessesMatchByName) {
  const auto profile = detailed_profile_of("a 10 | type=Node thread=2");
  Records baseline = detailed_records_of("a 30 | type=Leaf\na 4 | type=Node");
  for (auto& thread : *find_record(baseline, Record::kThreads).mutable_threads()->mutable_threads()) {
    thread.set_process_id(thread.process_id() + 1000);
  }
  const auto types = views::type_list(*profile, {}, against(baseline)).rows;
  ASSERT_EQ(types.size(), 2);
  EXPECT_EQ(types[0].total_change, 6);
  EXPECT_EQ(types[1].name, "Leaf");
  EXPECT_EQ(types[1].total_change, -30);
  const auto processes = views::functions(*profile, all_open(), against(baseline)).rows;
  ASSERT_EQ(processes.size(), 3);
  EXPECT_EQ(processes[0].total_change, -24);
  const auto of_type = with_query<MethodsParams>({.thread = 2, .type = "Node"});
  EXPECT_EQ(changes_of(views::method_list(*profile, of_type, against(baseline)).rows), "a 10 +6\n");
}

TEST(ComparedViews, WhatTheBaselineDoesNotKnowHasNoChanges) {
  const auto profile = detailed_profile_of("a@1 10 1 10 | type=Node");
  const views::Context context = against("a 30\nb 1");
  const auto in_peak = with_query<MethodsParams>({.metric = "peak_space"});
  EXPECT_EQ(changes_of(views::method_list(*profile, in_peak, context).rows), "a@1 10 ?\n");
  EXPECT_EQ(changes_of(views::method_list(*profile, with_query<MethodsParams>({.type = "Node"}), context).rows),
            "a@1 10 ?\n");
  EXPECT_EQ(changes_of(views::line_list(*profile, {}, context).rows), "a@1 10 ?\n");
  EXPECT_EQ(views::type_list(*profile, {}, context).rows.at(0).total_change, std::nullopt);
  const messages::Summary summary = views::summary(*profile, in_peak, context);
  EXPECT_EQ(summary.changed_lines.has_value(), false);
  for (const messages::MetricTotal& total : summary.totals) {
    EXPECT_EQ(total.baseline_total.has_value(), context.baseline->find_metric(total.name) != nullptr) << total.name;
  }
  EXPECT_EQ(views::graph(*profile, {}, context).dot, views::graph(*profile, {}).dot);
}

TEST(ComparisonNotes, NameWhatDiffersBesidesTheCode) {
  Records built = records_of("a 1");
  built.front().mutable_header()->mutable_build()->set_configuration("Debug");
  const auto notes_after = [&](const auto& change) {
    Records baseline = built;
    change(*baseline.front().mutable_header(), *baseline.back().mutable_outcome());
    std::string text;
    for (const messages::Note& note : views::comparison_notes(*profile_of(built), *profile_of(baseline)))
      text += note.cause;
    return text;
  };
  EXPECT_EQ(notes_after([](auto& header, auto&) { header.mutable_build()->set_folder("/elsewhere"); }), "");
  EXPECT_EQ(notes_after([](auto& header, auto&) { header.mutable_build()->set_configuration("Release"); }),
            "The baseline was built as Release, and this run as Debug.");
  EXPECT_THAT(notes_after([](auto& header, auto&) { header.mutable_build()->add_flags("-O3"); }), HasSubstr("`-O3`"));
  EXPECT_THAT(notes_after([](auto& header, auto&) { header.set_sample_bytes(512); }), HasSubstr("sampled every 512 B"));
  EXPECT_THAT(notes_after([](auto& header, auto&) { header.set_is_warmed_up(true); }),
              HasSubstr("Only the baseline had a warm-up"));
  EXPECT_THAT(notes_after([](auto&, auto& outcome) { outcome.set_result(records::Outcome::FAILED); }),
              HasSubstr("The baseline failed"));
}

Records random_run(std::mt19937& random) {
  constexpr const char* names[] = {"a", "b", "c", "d.isra.0", "d", "f::$_0", "f::$_1", "std::e", "libc::g"};
  std::string stacks;
  for (std::size_t left = 1 + random() % 12; left > 0; --left) {
    for (std::size_t depth = 1 + random() % 5; depth > 0; --depth) {
      stacks += fmt::format("{}@{}{}", names[random() % std::size(names)], 1 + random() % 12, depth > 1 ? ';' : ' ');
    }
    stacks += fmt::format("{} | thread={} type=T{}\n", 1 + random() % 1000, 1 + random() % 3, random() % 4);
  }
  std::string text;
  for (int line = 0; line < 12; ++line) text += fmt::format("{}\n", random() % 15);
  return random() % 3 == 0 ? detailed_records_of(stacks) : with_source(detailed_records_of(stacks), text);
}

/// Calls `check(rows)` for each view in which every byte is in the `self` of exactly one row.
void for_each_view(const profile::Profile& profile, const messages::Query& query, const views::Context& context,
                   const auto& check) {
  messages::TreeParams open = with_query(query, all_open());
  check(views::method_list(profile, {open}, context).rows);
  check(views::line_list(profile, {open}, context).rows);
  check(views::type_list(profile, {open}, context).rows);
  check(views::flame(profile, {open, std::nullopt, 0}, context).nodes);
  check(views::source_listing(profile, {open, std::nullopt, 100}, context).rows);
  check(views::tree(profile, open, context).rows);
  open.fold_recursion = true;
  check(views::tree(profile, open, context).rows);
  auto functions = views::functions(profile, open, context).rows;
  std::erase_if(functions, [](const auto& row) { return row.kind != messages::RowKind::function; });
  check(functions);
}

TEST(ComparedViews, AreTheSameWhateverTheCacheHasSeen) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  profile::Builder growing;
  const Records records = random_run(random);
  std::vector runs{profile_of(random_run(random)), profile_of(random_run(random))};
  for (const records::Record& record : records) {
    growing.add(record);
    if (record.has_frames() || record.has_stacks() || record.has_epoch()) runs.push_back(growing.snapshot());
  }
  const auto cache = views::new_stack_cache();
  for (int round = 0; round < 200; ++round) {
    const profile::Profile& run = *runs[random() % runs.size()];
    const views::Context fresh{.baseline = random() % 2 == 0 ? runs[random() % runs.size()] : nullptr};
    messages::Query query{.just_my_code = random() % 2 == 0, .show_native_code = random() % 2 == 0};
    if (random() % 2 == 0) query.metric = "alloc_objects";
    if (run.threads.size() > 2 && random() % 2 == 0) query.thread = 1 + random() % 2;
    if (run.types.size() > 1 && random() % 2 == 0) query.type = run.types[profile::TypeId{1}].name;
    const auto all_views = [&](const views::Context& context) {
      std::string text;
      for_each_view(run, query, context, [&](const auto& rows) {
        for (const messages::Costs& row : rows) text += fmt::format("{} {} ", row.total, row.self_change.value_or(0));
      });
      return text;
    };
    EXPECT_EQ(all_views({.baseline = fresh.baseline, .stack_cache = cache}), all_views(fresh)) << round;
  }
}

TEST(ComparedViews, ChangesAddUpToTheDifferenceOfTheTotalsAndARunAgainstItselfHasNone) {
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const Records run = random_run(random);
    const auto profile = profile_of(run);
    const views::Context context = against(random_run(random));
    const messages::Query query{.just_my_code = round % 2 == 0, .show_native_code = round % 3 != 0};
    for_each_view(*profile, query, context, [&](const auto& rows) {
      std::int64_t self = 0;
      std::int64_t change = 0;
      for (const messages::Costs& row : rows) {
        self += row.self;
        change += row.self_change.value_or(0);
      }
      EXPECT_EQ(self, profile->metrics[0].total);
      EXPECT_EQ(change, profile->metrics[0].total - context.baseline->metrics[0].total);
    });
    const auto nodes = views::flame(*profile, {}, context).nodes;
    for (const messages::FlameNode& node : nodes) {
      const messages::FlameNode& parent = nodes[std::max<std::int64_t>(node.parent, 0)];
      EXPECT_LE(node.start + node.width, parent.start + parent.width + 1e-9);
    }
    for_each_view(*profile, query, against(run), [&](const auto& rows) {
      for (const messages::Costs& row : rows) EXPECT_TRUE(row.self_change == 0 && row.total_change == 0);
    });
  }
}

}  // namespace
}  // namespace heaplight::test
