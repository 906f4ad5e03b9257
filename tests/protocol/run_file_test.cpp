#include "protocol/run_file.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "protocol/epochs.h"
#include "protocol/run.pb.h"
#include "tests/support/scratch.h"
#include "tests/support/user_error.h"

namespace heaplight::records {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::HasSubstr;

const fs::path version_1_file = HEAPLIGHT_SOURCE_DIR "/tests/protocol/data/version_1.run";

Record header(const std::string& title) {
  Record record;
  record.mutable_header()->set_title(title);
  return record;
}

Record epoch(std::uint64_t end_ns, std::uint32_t site, std::int64_t value) {
  Record record;
  record.mutable_epoch()->set_end_ns(end_ns);
  record.mutable_epoch()->add_sites(site);
  record.mutable_epoch()->add_columns()->add_values(value);
  return record;
}

struct Contents {
  std::vector<Record> records;
  Ending ending{};

  explicit Contents(const fs::path& file) {
    ending = read_run_file(file, [&](const Record& record) { records.push_back(record); });
  }

  [[nodiscard]] std::vector<Record> of_kind(Record::KindCase kind) const {
    std::vector<Record> found;
    std::ranges::copy_if(records, std::back_inserter(found),
                         [&](const Record& each) { return each.kind_case() == kind; });
    return found;
  }
};

class RunFile : public testing::Test {
 protected:
  std::string error_reading(std::string_view bytes) {
    return error_of([&] { return Contents(scratch.write("bad.run", bytes)); });
  }

  test::Scratch scratch;
  fs::path file = scratch / "a.run";
};

TEST_F(RunFile, ReadsFormatVersion1) {
  const Contents contents(version_1_file);
  EXPECT_EQ(contents.ending, Ending::complete);
  EXPECT_EQ(contents.records.front().header().title(), "Parser.Large");
  EXPECT_EQ(contents.of_kind(Record::kFunctions).at(0).functions().functions(1).name(), "parse");
  EXPECT_THAT(contents.of_kind(Record::kEpoch).at(0).epoch().columns(0).values(), testing::ElementsAre(4000, 96));
  EXPECT_EQ(contents.records.back().outcome().result(), Outcome::PASSED);
}

TEST_F(RunFile, HoldsEachRecordAsSoonAsItIsAppended) {
  RunFileWriter writer(file);
  writer.append(header("live"));
  writer.append(epoch(1, 1, 5));
  EXPECT_EQ(Contents(file).records.size(), 2);
  EXPECT_EQ(Contents(file).ending, Ending::cut_off);
  EXPECT_TRUE(InputFile(file).is_being_written());
}

TEST_F(RunFile, CutAtAnyByteIsAPrefixOrAnError) {
  const std::string bytes = InputFile(version_1_file).read_rest();
  const Contents whole(version_1_file);
  std::size_t records_so_far = 0;
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    if (const std::string error = error_reading(bytes.substr(0, size)); error != "no error") {
      EXPECT_THAT(error, HasSubstr("was cut off"));
      EXPECT_EQ(records_so_far, 0);
      continue;
    }
    const Contents prefix(scratch / "bad.run");
    EXPECT_EQ(prefix.ending, Ending::cut_off);
    records_so_far = prefix.records.size();
    EXPECT_EQ(prefix.records.back().SerializeAsString(), whole.records.at(records_so_far - 1).SerializeAsString());
  }
  EXPECT_EQ(records_so_far, whole.records.size() - 1);
}

TEST_F(RunFile, SaysWhatIsWrongWithAFile) {
  EXPECT_THAT(error_reading(""), HasSubstr("bad.run is empty.\nName a file that"));
  EXPECT_THAT(error_reading("main;parse 50\n"), HasSubstr("is not a Heaplight run file"));
  EXPECT_THAT(error_reading("\x89HLRUN\r\n\x02"),
              HasSubstr("has format version 2, and this Heaplight reads up to version 1.\nUpdate"));
  EXPECT_THAT(error_reading("\x89HLRUN\r\n\x01\x02\xFF\xFF"), HasSubstr("is damaged"));
  EXPECT_THAT(error_of([&] { return Contents(scratch.path()); }), HasSubstr("is a folder"));
  EXPECT_THAT(error_of([&] { return Contents(file); }), HasSubstr("There is no file"));
}

TEST_F(RunFile, EndsAtZerosLeftByAPowerCut) {
  RunFileWriter(file).append(header("a"));
  EXPECT_EQ(Contents(scratch.write("a.run", scratch.read("a.run") + std::string(100, 0))).ending, Ending::damaged);
}

TEST_F(RunFile, LeavesAnOldFileAloneUntilTheHeader) {
  scratch.write("a.run", "old");
  RunFileWriter writer(file);
  EXPECT_EQ(scratch.read("a.run"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
  writer.append(header("new"));
  EXPECT_EQ(Contents(file).records.at(0).header().title(), "new");
}

TEST_F(RunFile, FindsAnUnwritablePathAtOnce) {
  EXPECT_THAT(error_of([&] { return RunFileWriter(scratch / "no/a.run"); }), HasSubstr("Create its folder first."));
  EXPECT_THAT(error_of([&] { return RunFileWriter(scratch.path()); }), HasSubstr("Is a directory"));
}

TEST_F(RunFile, WritesThroughALink) {
  fs::create_symlink(scratch.write("real.run", "old"), file);
  RunFileWriter(file).append(header("new"));
  EXPECT_TRUE(fs::is_symlink(file));
  EXPECT_EQ(Contents(scratch / "real.run").records.size(), 1);
}

TEST_F(RunFile, KeepsAFewHundredEvenEpochsAndEveryTotal) {
  RunFileWriter writer(file);
  writer.append(header("server"));
  for (int tick = 1; tick <= 3000; ++tick) writer.append(epoch(tick, 1 + tick % 3, 2));

  const std::vector<Record> epochs = Contents(file).of_kind(Record::kEpoch);
  EXPECT_LE(epochs.size(), 512);
  std::map<std::uint32_t, std::int64_t> totals;
  std::uint64_t start_ns = 0;
  for (const Record& record : epochs) {
    const Epoch& merged = record.epoch();
    EXPECT_LE(merged.end_ns() - std::exchange(start_ns, merged.end_ns()), 32);
    for (int i = 0; i < merged.sites_size(); ++i) totals[merged.sites(i)] += merged.columns(0).values(i);
  }
  EXPECT_EQ(totals, (decltype(totals){{1, 2000}, {2, 2000}, {3, 2000}}));
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(RunFile, DropsReplacedTablesAndThinsGaugesWithoutLosingThePeak) {
  RunFileWriter writer(file);
  writer.append(header("server"));
  for (int tick = 0; tick < 400; ++tick) {
    Record table;
    Record gauges;
    for (int i = 0; i < 1000; ++i) table.mutable_table()->mutable_column()->add_values(tick);
    for (int time = tick * 100; time < tick * 100 + 100; ++time) {
      gauges.mutable_gauges()->add_times_ns(time);
      gauges.mutable_gauges()->add_values(time == 1234 ? 999 : time % 7);
    }
    writer.append(table);
    writer.append(gauges);
  }
  const Contents contents(file);
  EXPECT_LT(contents.of_kind(Record::kTable).size(), 200);
  EXPECT_EQ(contents.of_kind(Record::kTable).back().table().column().values(0), 399);
  Gauges all;
  for (const Record& record : contents.of_kind(Record::kGauges)) all.MergeFrom(record.gauges());
  EXPECT_LE(all.values_size(), 16'384);
  EXPECT_EQ(*std::ranges::max_element(all.values()), 999);
  EXPECT_TRUE(std::ranges::is_sorted(all.times_ns()));
}

TEST(Epochs, AreFewerWhenEachIsLarge) {
  EXPECT_EQ(epoch_limit(10, 10 * 100), 512);
  EXPECT_EQ(epoch_limit(10, 10 * 1'000'000), 32);
}

}  // namespace
}  // namespace heaplight::records
