// Censuses in the model and the run file, and the class table that is made of them.
#include "daemon/views/classes.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/profile/census_builder.h"
#include "daemon/views/blocks.h"
#include "daemon/views/comparison.h"
#include "daemon/workspace/recording.h"
#include "daemon/workspace/tests.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/rpc_client.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using records::Record;
using testing::ContainsRegex;
using testing::HasSubstr;

/// The numbers of the types' records. The second Order is the same type as the first.
enum ClassNumber : std::uint8_t { order = 1, order_again, text, cart };

struct Counted {
  ClassNumber type;
  std::uint32_t thread;
  std::int64_t count, bytes, accumulated;
};

Record census(std::uint64_t time_ms, const char* control, const std::vector<Counted>& rows) {
  Record record;
  records::Census& census = *record.mutable_census();
  census.set_time_ns(time_ms * 1'000'000);
  census.set_control(control);
  for (const Counted& row : rows) {
    census.add_types(row.type);
    census.add_threads(row.thread);
    census.add_counts(row.count);
    census.add_bytes(row.bytes);
    census.add_accumulated_counts(row.accumulated);
    census.add_accumulated_bytes(row.accumulated * 16);
    census.add_is_traced(row.type != text);
  }
  return record;
}

std::vector<Record> run_with(const std::vector<Record>& censuses) {
  std::vector<Record> records = records_of("main 16");
  records::Header& header = *records.front().mutable_header();
  header.set_knows_types(true);
  header.set_takes_censuses(true);
  header.set_knows_instances(true);
  records::Types& types = *records.emplace(records.begin() + 1)->mutable_types();
  for (const char* name : {"Order", "Order", "String", "Cart"}) types.add_types()->set_name(name);
  records::Threads& threads = *records.emplace(records.begin() + 1)->mutable_threads();
  for (const char* name : {"main", "worker"}) threads.add_threads()->set_name(name);
  records.insert(records.end() - 1, censuses.begin(), censuses.end());
  return records;
}

std::vector<Record> leak_hunt() {
  return run_with({census(10, "snapshot", {{order, 1, 1, 16, 9}}),
                   census(20, "reset", {{order, 1, 2, 32, 0}, {text, 1, 9, 900, 0}, {cart, 1, 1, 48, 0}}),
                   census(30, "", {{order, 1, 5, 80, 7}, {order_again, 2, 1, 16, 1}, {text, 1, 4, 400, -5}})});
}

std::string class_lines(const messages::ClassesParams& params) {
  const messages::ClassTable table = views::classes(*profile_of(leak_hunt()), params, {});
  std::string lines;
  for (const messages::ClassRow& row : table.rows) {
    lines += fmt::format("{} {} {}B {}{}{}, ", row.name, row.count, row.bytes, row.is_traced ? "made " : "net ",
                         row.accumulated_count, row.count_change ? fmt::format(" {:+}", *row.count_change) : "");
  }
  return lines + fmt::format("{} classes {} {}B{}", table.row_count, table.count, table.bytes,
                             table.bytes_change ? fmt::format(" {:+}B", *table.bytes_change) : "");
}

TEST(Classes, AreThoseOfTheLatestSnapshotOrTheChosenOne) {
  EXPECT_EQ(class_lines({}), "String 4 400B net -5, Order 6 96B made 8, 2 classes 10 496B");
  EXPECT_EQ(class_lines({.snapshot = 1}), "Order 1 16B made 9, 1 classes 1 16B");
  const auto profile = profile_of(leak_hunt());
  const messages::ClassTable table = views::classes(*profile, {}, {});
  EXPECT_EQ(table.snapshot, 3);
  EXPECT_EQ(table.reset_ms, 20);
  EXPECT_EQ(table.snapshots[1].label + table.snapshots[2].label, "ResetEnd");
  EXPECT_EQ(views::classes(*profile, {.snapshot = 1}, {}).reset_ms, std::nullopt);
  EXPECT_EQ(views::classes(*profile_of(run_with({})), {}, {}).snapshot, std::nullopt);
}

TEST(Classes, ThatVanishedAreInAComparison) {
  EXPECT_EQ(class_lines({.against = 2, .sort = "count_change"}),
            "Order 6 96B made 8 +4, Cart 0 0B made 0 -1, String 4 400B net -5 -5, 3 classes 10 496B -484B");
}

TEST(Classes, AreSortedPagedAndNarrowedWithTheTotalsOfAllThatMatch) {
  EXPECT_THAT(class_lines({.snapshot = 2, .sort = "name"}), ContainsRegex("^Cart.*Order.*String"));
  EXPECT_THAT(class_lines({.snapshot = 2, .sort = "name", .ascending = false}), ContainsRegex("^String.*Order.*Cart"));
  EXPECT_EQ(class_lines({{{}, 1, 1}}), "Order 6 96B made 8, 2 classes 10 496B");
  EXPECT_EQ(class_lines({{{"", messages::Query{.filter = "oRD"}}}}), "Order 6 96B made 8, 1 classes 6 96B");
  EXPECT_EQ(class_lines({{{"", messages::Query{.thread = 2}}}}), "Order 1 16B made 1, 1 classes 1 16B");
}

TEST(Classes, NameWhatIsWrongWithARequest) {
  EXPECT_THAT(error_of([] { class_lines({.snapshot = 0}); }), HasSubstr("no snapshot 0.\nUse a number from 1 to 3."));
  EXPECT_THAT(error_of([] { class_lines({.against = 4}); }), HasSubstr("no snapshot 4"));
  EXPECT_THAT(error_of([] { class_lines({.sort = "weight"}); }), HasSubstr("accumulated_bytes"));
  EXPECT_THAT(error_of([] { class_lines({{{"", messages::Query{.thread = 3}}}}); }), HasSubstr("no thread 3"));
}

TEST(Classes, ThatWereNeverTracedHaveUnknownAllocations) {
  std::vector<Record> records = leak_hunt();
  records::Sites& sites = *records.emplace(records.end() - 1)->mutable_sites();
  for (const ClassNumber type : {text, cart}) {
    sites.add_stacks(0);
    sites.add_types(type);
  }
  records::Epoch& epoch = *records.emplace(records.end() - 1)->mutable_epoch();
  epoch.add_columns()->set_metric(2);
  for (const std::uint32_t site : {2, 3}) {
    epoch.add_sites(site);
    epoch.mutable_columns(0)->add_values(1000 / site);
  }
  const auto rows = views::type_list(*profile_of(records), {{{"", messages::Query{.metric = "inuse_space"}}}}, {}).rows;
  EXPECT_EQ(rows.at(0).name + rows.at(1).name, "StringCart");
  EXPECT_EQ(rows[0].alloc_space, std::nullopt);
  EXPECT_EQ(rows[1].alloc_space, 0);
}

TEST(Classes, ThatOnlyOneRunTracedQualifyAComparison) {
  Record traced = census(1, "", {{order, 1, 1, 16, 1}, {text, 1, 1, 16, 1}});
  const auto notes = [&] { return views::comparison_notes(*profile_of(leak_hunt()), *profile_of(run_with({traced}))); };
  EXPECT_EQ(notes().size(), 0);
  traced.mutable_census()->set_is_traced(1, true);
  EXPECT_THAT(notes().at(0).cause, HasSubstr("Only one of the runs traced String,"));
}

TEST(Census, IsCheckedAndMayLeaveColumnsOut) {
  const auto fault_after = [](auto change) {
    Record record = census(1, "", {{order, 1, 1, 16, 1}, {text, 1, 1, 16, 1}});
    change(*record.mutable_census());
    return error_of([&] { views::classes(*profile_of(run_with({record})), {}, {}); });
  };
  EXPECT_THAT(fault_after([](auto& bad) { bad.set_types(0, 5); }), HasSubstr("type 5"));
  EXPECT_THAT(fault_after([](auto& bad) { bad.set_threads(0, 3); }), HasSubstr("thread 3"));
  EXPECT_THAT(fault_after([](auto& bad) { bad.add_counts(1); }), HasSubstr("lack their figures"));
  EXPECT_THAT(fault_after([](auto& bad) { bad.set_bytes(0, INT64_MIN); }), HasSubstr("too large"));
  EXPECT_EQ(fault_after([](auto& brief) { brief.clear_is_traced(); }), "no error");
}

TEST(Census, KeepsTheFirstTheLatestAndTheResetThatTheyCountFrom) {
  std::vector<Record> censuses;
  for (int time = 1; time <= 400; ++time) censuses.push_back(census(time, time % 50 == 0 ? "reset" : "snapshot", {}));
  const auto profile = profile_of(run_with(censuses));
  const messages::ClassTable table = views::classes(*profile, {.snapshot = 3}, {});
  ASSERT_EQ(table.snapshots.size(), profile::most_censuses);
  EXPECT_EQ(table.snapshots.front().time_ms, 1);
  EXPECT_EQ(table.snapshots[2].time_ms, 103);
  EXPECT_EQ(table.snapshots.back().time_ms, 400);
  EXPECT_EQ(table.reset_ms, 100);
}

TEST(Census, OutlastsCompaction) {
  const Scratch folder;
  std::vector<Record> records = leak_hunt();
  const Record epoch = find_record(records, Record::kEpoch);
  records.insert(records.end() - 1, 600, epoch);
  const auto profile = workspace::load_profile(write_run(folder.path() / "long.run", records));
  EXPECT_LT(profile->epochs.size(), 600);
  EXPECT_EQ(views::classes(*profile, {.against = 2}, {}).bytes_change, -484);
}

TEST(ClassReport, SaysWhatItsAccumulatorsCount) {
  const Scratch folder;
  write_run(folder.path() / "r", leak_hunt());
  const auto report = [&](const char* flags) { return run_script(folder, fmt::format("heaplight report {}", flags)); };
  const std::string table = report("r --view classes --against 2").output;
  EXPECT_THAT(table, ContainsRegex("96 B +\\+64 B +6 +\\+4 +128 B +8 +allocated +Order\n.*Cart\n.*change +String"));
  EXPECT_THAT(table, HasSubstr("3 classes, 10 objects"));
  EXPECT_THAT(table, HasSubstr("from the reset at 20 ms"));
  const Json json = Json::parse(report("r --view classes --snapshot 2 --thread main --filter cart --json").output);
  EXPECT_EQ(json["rows"].size(), 1);
  EXPECT_EQ(json["rows"][0]["bytes"], 48);
  EXPECT_THAT(report("r --snapshot 1").errors, HasSubstr("one of: classes"));
  EXPECT_THAT(report("r --view classes --sort bytes_change").errors, HasSubstr("Add --against"));
  EXPECT_THAT(report("r --view classes --from 3").errors, HasSubstr("takes no"));
  EXPECT_THAT(run_script(folder, "heaplight merge -o m r r && heaplight report m --view classes").errors,
              HasSubstr("no snapshots"));
}

TEST(TraceSetting, AddsUpOverEntriesAndFlags) {
  const Scratch folder;
  const auto file = folder.write("app_test.cpp", "");
  const auto traced = [&] {
    return workspace::resolve({.file = file, .name = "App.One", .launch = {.traced_types = {"Map", "List"}}})
        .request.launch.traced_types;
  };
  folder.write("heaplight.toml", "[[test]]\ntrace = ['List']\n[[test]]\nname = 'App.One'\ntrace = ['Set']\n");
  EXPECT_THAT(traced(), testing::UnorderedElementsAre("List", "Set", "Map"));
  folder.write("heaplight.toml", "[[test]]\ntrace = true\n");
  EXPECT_THAT(error_of(traced), HasSubstr("heaplight.toml:2: "));
}

class StoredSnapshots : public RpcClient {};

TEST_F(StoredSnapshots, HaveTheirTablesAndSayWhatNeedsTheLiveProgram) {
  write_run(folder.path() / "r", leak_hunt());
  initialize();
  check("heaplight/open", R"({"path": "$DIR/r"})", R"({"result": {"knows": {"snapshots": true, "instances": true}}})");
  check("heaplight/classes", R"({"run": "1"})", R"({"result": {"snapshot": 3, "rows": [{"name": "String"}]}})");
  const char* const refusal = R"({"error": {"message": "~needs the live program"}})";
  check("heaplight/instances", R"({"run": "1", "type": "Order"})", refusal);
  check("heaplight/instance", R"({"run": "1", "id": "x"})", refusal);
  check("heaplight/trace", R"({"run": "1", "type": "Order", "is_traced": true})", refusal);
}

TEST_F(StoredSnapshots, AreNotJoinedByAnAttachmentThatFailed) {
  initialize();
  command("attach", R"({"url": "not an address"})", R"({"error": {"code": -32803}})");
  EXPECT_EQ(check("heaplight/runs", "null", "{}")["result"]["runs"], Json::array());
}

}  // namespace
}  // namespace heaplight::test
