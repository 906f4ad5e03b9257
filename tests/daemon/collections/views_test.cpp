// Collections from their records to the views, with no runtime in mind.
#include <gmock/gmock.h>

#include "daemon/formats/merge/merger.h"
#include "daemon/profile/timeline_builder.h"
#include "daemon/views/collections.h"
#include "daemon/views/method_list.h"
#include "daemon/views/run_info.h"
#include "daemon/views/timeline.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using records::Record;
using testing::ElementsAre;
using testing::HasSubstr;

class Collections : public testing::Test {
 protected:
  Record& add_record() { return *records.emplace(records.end() - 1); }

  /// It takes 1 ms.
  records::Collection& add(std::uint64_t start_ms, std::optional<std::uint64_t> live = {}) {
    records::Collection& collection = *add_record().mutable_collections()->add_collections();
    collection.set_number(++count_);
    collection.set_start_ns(start_ms * 1'000'000);
    collection.set_duration_ns(1'000'000);
    if (live) collection.set_heap_after(*live);
    find_record(records, Record::kOutcome).mutable_outcome()->set_duration_ns((start_ms + 1) * 1'000'000);
    return collection;
  }

  void add_gauge(const std::string& name, const std::string& label, bool is_hidden, int readings = 1) {
    records::Gauges& gauges = *add_record().mutable_gauges();
    gauges.set_name(name);
    gauges.set_label(label);
    gauges.set_is_hidden(is_hidden);
    for (int i = 0; i < readings; ++i) {
      gauges.add_times_ns(i);
      gauges.add_values(i);
    }
  }

  [[nodiscard]] std::vector<std::int64_t> numbers(const messages::CollectionsParams& params) const {
    std::vector<std::int64_t> found;
    for (const auto& row : views::collections(*profile_of(records), params).rows) found.push_back(row.number);
    return found;
  }

  [[nodiscard]] records::RecordSource source() const {
    return [this](const records::RecordHandler& handler) { std::ranges::for_each(records, handler); };
  }

  std::vector<Record> records = records_of("main@3 8");

 private:
  std::uint64_t count_ = 0;
};

TEST_F(Collections, AreSortedPagedAndNarrowedToATime) {
  add(10, 500);
  add(20);
  add(30, 100);
  add(40, 900);
  EXPECT_THAT(numbers({}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(numbers({{{}, 1, 2}, "number", false}), ElementsAre(3, 2));
  EXPECT_THAT(numbers({{}, "heap_after"}), ElementsAre(4, 1, 3, 2));
  EXPECT_THAT(numbers({{{}, 1, 3}, "heap_after", true}), ElementsAre(1, 4, 2));
  EXPECT_THAT(numbers({{{"", messages::Query{.from_ms = 20.5, .to_ms = 35}}}}), ElementsAre(2, 3));
  EXPECT_THAT(error_of([&] { std::ignore = numbers({{}, "size"}); }), HasSubstr("heap_before"));
}

TEST_F(Collections, LeaveUnknownWhatTheRuntimeDoesNotTell) {
  records::Collection::Phase& pause = *add(10).add_phases();
  pause.set_is_pause(true);
  pause.set_clock_ns(2'000'000);
  add(20);
  const messages::CollectionList list = views::collections(*profile_of(records), {});
  EXPECT_EQ(std::tuple(list.rows.at(0).pause_ms, list.longest_pause_ms), std::tuple(2, 2));
  EXPECT_FALSE(list.rows.at(1).pause_ms || list.rows.at(1).heap_before || list.rows.at(1).is_forced);
  EXPECT_FALSE(list.pause_ms || list.cpu_ms || list.forced_count || list.size_step);
}

TEST_F(Collections, ShareABarWhenTooCloseToTellApart) {
  add(0);
  add(2).set_is_forced(true);
  add(999, 2000).set_heap_before(5000);
  const auto labels = [&](const messages::TimelineParams& params) {
    std::vector<std::string> found;
    const messages::Timeline timeline = views::timeline(*profile_of(records), params);
    for (const auto& bar : timeline.collections.value()) found.push_back(bar.label);
    return found;
  };
  EXPECT_THAT(labels({.points = 100}), ElementsAre("2 collections, from 1 to 2", "Collection 3: 5.0 kB → 2.0 kB"));
  EXPECT_THAT(labels({.to_ms = 10, .points = 100}), ElementsAre("Collection 1", "Collection 2 (forced)"));
}

TEST_F(Collections, SurviveCompactionAsDoTheLabelsOfGauges) {
  add(10);
  add_gauge("goal", "Heap goal", true, 20'000);
  add_gauge("goal", "Ignored", false);
  add_gauge("live_bytes", "", false);
  const auto compacted = built_from([&](const auto& handler) { records::compact(source(), 1, handler); });
  for (const auto& profile : {compacted, profile_of(records)}) {
    EXPECT_EQ(profile->collections.size(), 1);
    const std::vector<messages::Series> series = views::timeline(*profile, {}).series;
    ASSERT_EQ(series.size(), 2);
    EXPECT_EQ(std::tuple(series[0].label, series[0].is_hidden), std::tuple("Live bytes", std::nullopt));
    EXPECT_EQ(std::tuple(series[1].label, series[1].is_hidden), std::tuple("Heap goal", true));
  }
}

TEST_F(Collections, AreLeftOutOfAMergeThatKeepsRemarksAndOperations) {
  add(10);
  records::LineRemark& remark = *add_record().mutable_line_remarks()->add_remarks();
  remark.set_file("/src/app.cpp");
  remark.set_line(3);
  remark.set_text("It escapes.");
  find_record(records, Record::kOutcome).mutable_outcome()->set_operations(10);
  formats::Merger merger;
  merger.add("a", source());
  merger.add("b", source());
  const auto merged = built_from([&](const auto& handler) { merger.emit(handler); });
  EXPECT_THAT(error_of([&] { views::collections(*merged, {}); }), HasSubstr("does not tell of garbage collections"));
  EXPECT_THAT(notes_of(*merged), HasSubstr("left out the garbage collections"));
  EXPECT_EQ(merged->remarks.size(), 1);
  EXPECT_EQ(views::run_info(*merged).operations, 20);
}

TEST_F(Collections, AreRefusedWhenTheirFiguresCouldOverflow) {
  add(10).set_heap_goal(~std::uint64_t{0});
  EXPECT_THAT(error_of([&] { profile_of(records); }), HasSubstr("too large"));
}

TEST_F(Collections, AreBoundedByDroppingTheOldest) {
  const auto profile = built_from([&](const records::RecordHandler& handler) {
    handler(records.front());
    Record batch;
    for (int i = 0; i < 999; ++i) batch.mutable_collections()->add_collections();
    records::Collection& last = *batch.mutable_collections()->add_collections();
    records::Collection::Phase& phase = *last.add_phases();
    for (std::size_t count = 0; count <= profile::most_collections; count += 1000) {
      phase.set_cpu_ns(count);
      handler(batch);
    }
  });
  const messages::CollectionList list = views::collections(*profile, {{{}, 0, 1}, "number", false});
  EXPECT_EQ(list.row_count, profile::most_collections / 2);
  EXPECT_EQ(list.rows.at(0).phases.at(0).cpu_ms, 1);
  EXPECT_THAT(notes_of(*profile), HasSubstr("the earliest are neither listed nor counted"));
}

TEST_F(Collections, NeedNoStacks) {
  records = {Record(), records.back()};
  records.front().mutable_header()->set_lacks_stacks(true);
  add(10);
  const auto profile = profile_of(records);
  const messages::Knowledge knows = views::run_info(*profile).knows.value();
  EXPECT_EQ(std::tuple(knows.stacks, knows.collections, knows.timeline), std::tuple(false, true, true));
  EXPECT_EQ(views::timeline(*profile, {}).epoch_ends_ms.back(), 11);
  EXPECT_THAT(error_of([&] { views::method_list(*profile, {}); }), HasSubstr("has no stacks"));
}

}  // namespace
}  // namespace heaplight::test
