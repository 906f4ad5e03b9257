// An hour of records, on a clock of the test's own.
#include <gtest/gtest.h>

#include <algorithm>

#include "daemon/profile/builder.h"
#include "daemon/views/method_list.h"
#include "daemon/views/timeline.h"
#include "daemon/workspace/recording.h"
#include "protocol/run_file.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/view_outline.h"
#include "tests/support/scratch.h"

namespace heaplight::test {
namespace {

constexpr std::int64_t ticks_in_an_hour = 36'000;
constexpr std::uint64_t tick_ns = 100'000'000;
constexpr std::int64_t spike_bytes = 1'000'000;

/// Each tick allocates 10 bytes and reads a gauge, which has one spike early on.
void record_an_hour(const records::RecordHandler& handler) {
  std::vector<records::Record> run = records_of("main;serve 10");
  for (const records::Record& record : run) {
    if (!record.has_epoch() && !record.has_outcome()) handler(record);
  }
  records::Record& epoch = find_record(run, records::Record::kEpoch);
  for (std::int64_t tick = 1; tick <= ticks_in_an_hour; ++tick) {
    epoch.mutable_epoch()->set_end_ns(tick * tick_ns);
    handler(epoch);
    records::Record reading;
    reading.mutable_gauges()->set_name("live_bytes");
    reading.mutable_gauges()->add_times_ns(tick * tick_ns);
    reading.mutable_gauges()->add_values(tick == 77 ? spike_bytes : tick % 100);
    handler(reading);
  }
  handler(run.back());
}

void expect_a_bounded_hour(const profile::Profile& hour) {
  EXPECT_LE(hour.epochs.size(), 512);
  EXPECT_LE(hour.gauges.at(0).readings.size(), records::most_readings);

  const messages::Timeline timeline = views::timeline(hour, {{}, std::nullopt, std::nullopt, 1200});
  EXPECT_EQ(timeline.duration_ms, 3'600'000);
  EXPECT_LE(timeline.times_ms.size(), 2 * 1200);
  EXPECT_EQ(std::ranges::max(timeline.series.at(0).values), spike_bytes);

  EXPECT_EQ(views::method_list(hour, {}).rows.at(0).self, 10 * ticks_in_an_hour);
  // The first minute can still be told from the rest.
  const auto first_minute = with_query<messages::MethodsParams>({.from_ms = 0, .to_ms = 60'000});
  EXPECT_NEAR(views::method_list(hour, first_minute).rows.at(0).self, 6000, 1500);
}

TEST(LongRun, KeepsABoundedTimelineWithEveryByteAndItsSpike) {
  const Scratch scratch;
  profile::Builder live;
  records::RunFileWriter file(scratch / "hour.run");
  record_an_hour([&](const records::Record& record) {
    live.add(record);
    file.append(record);
  });
  expect_a_bounded_hour(*live.snapshot());
  expect_a_bounded_hour(*workspace::load_profile(scratch / "hour.run"));
  EXPECT_LT(std::filesystem::file_size(scratch / "hour.run"), 500'000);
}

}  // namespace
}  // namespace heaplight::test
