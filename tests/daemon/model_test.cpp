// The profile, and the parts of the workspace that need no runner.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <random>

#include "daemon/profile/builder.h"
#include "daemon/profile/short_name.h"
#include "daemon/profile/user_code.h"
#include "daemon/views/flame.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/documents.h"
#include "daemon/workspace/output_buffer.h"
#include "daemon/workspace/recording.h"
#include "daemon/workspace/run_cache.h"
#include "daemon/workspace/runs.h"
#include "tests/daemon/folded_run.h"
#include "tests/support/scratch.h"

namespace heaplight {
namespace {

namespace fs = std::filesystem;
using profile::short_name;
using records::Record;
using test::find_record;
using test::profile_of;
using test::records_of;
using testing::HasSubstr;

TEST(ShortName, DropsTemplateArgumentsAndNoise) {
  EXPECT_EQ(short_name("std::vector<int, std::allocator<int> >::push_back"), "std::vector<…>::push_back");
  EXPECT_EQ(short_name("std::__cxx11::basic_string<char>::_M_construct<char*>"),
            "std::basic_string<…>::_M_construct<…>");
  EXPECT_EQ(short_name("std::__1::map<int, int>::operator[]"), "std::map<…>::operator[]");
  EXPECT_EQ(short_name("app::(anonymous namespace)::name[abi:cxx11]"), "app::name");
  EXPECT_EQ(short_name("f<(1>2), void (*)(std::pair<int, int>)>::g"), "f<…>::g");
  EXPECT_EQ(short_name("my__1::f"), "my__1::f");
}

TEST(ShortName, TellsOperatorsFromBrackets) {
  for (const char* name : {"A::operator<", "A::operator<<", "A::operator->", "A::operator<=>", "A::operator()",
                           "A::operator>>=", "operator new[]"}) {
    EXPECT_EQ(short_name(name), name);
  }
  EXPECT_EQ(short_name("std::operator<< <std::char_traits<char> >"), "std::operator<< <…>");
  EXPECT_EQ(short_name("std::operator<<int>"), "std::operator<<…>");
  EXPECT_EQ(short_name("call<&A::operator->, &A::operator< >::run"), "call<…>::run");
  EXPECT_EQ(short_name("my_operator<int>"), "my_operator<…>");
}

TEST(ShortName, KeepsLambdasRecognizable) {
  EXPECT_EQ(short_name("A::f(std::vector<int>) const::{lambda(int)#2}::operator()"), "A::f::{lambda#2}::operator()");
  EXPECT_EQ(short_name("f::<lambda(auto:1&)>::operator()<int>"), "f::{lambda}::operator()<…>");
}

TEST(ShortName, DropsGosImportPathsAndTypeArguments) {
  EXPECT_EQ(short_name("example.com/a/b.F.func1"), "b.F.func1");
  EXPECT_EQ(short_name("net/http.(*conn).serve"), "http.(*conn).serve");
  EXPECT_EQ(short_name("example.com/cache/v2.(*Of[...]).Get"), "cache.(*Of[…]).Get");
  EXPECT_EQ(short_name("gopkg.in/yaml%2ev3.Marshal"), "yaml.Marshal");
  EXPECT_EQ(short_name("slices.Grow[go.shape.[]example.com/a.T,go.shape.int]"), "slices.Grow[…]");
  for (const char* name : {"/lib/libc.so.6", "A::operator/", "a/b"}) EXPECT_EQ(short_name(name), name);
  EXPECT_EQ(profile::short_type_name("[]list.Of[*example.com/a/shop.Cart,int]"), "[]list.Of[*shop.Cart,int]");
}

TEST(ShortName, KeepsWhatItCannotParse) {
  for (const char* name : {"vector<int", "main.(*Server).Serve", "Program.<Main>$", "a>b", ""})
    EXPECT_EQ(short_name(name), name);
}

TEST(ShortName, OfATypeKeepsTheArgumentsThatMatter) {
  EXPECT_EQ(profile::short_type_name("std::vector<std::__cxx11::basic_string<char, std::char_traits<char>, "
                                     "std::allocator<char> >, std::allocator<X> >[]"),
            "std::vector<std::string>[]");
}

TEST(Metric, HasPprofsIndexInAnImportWhoseDefaultWasMovedToTheFront) {
  const auto check_order = [](const std::vector<std::string>& imported, const std::vector<std::string>& in_file) {
    Record record;
    records::Header& header = *record.mutable_header();
    for (const std::string& name : imported) header.add_metrics()->set_name(name);
    header.set_default_metric_index(std::ranges::find(in_file, imported.front()) - in_file.begin());
    const auto profile = profile_of(std::vector{record});
    for (std::size_t i = 0; i < in_file.size(); ++i) EXPECT_EQ(profile->metric(std::to_string(i)).name, in_file[i]);
    EXPECT_THROW(std::ignore = profile->metric(std::to_string(in_file.size())), UserError);
  };
  const std::vector<std::string> heap{"alloc_objects", "alloc_space", "inuse_objects", "inuse_space"};
  check_order({heap[3], heap[0], heap[1], heap[2]}, heap);
  check_order({heap[1], heap[0], heap[2], heap[3]}, heap);
  check_order({"b", "a", "c"}, {"a", "b", "c"});
  check_order({"cpu", "samples"}, {"samples", "cpu"});
}

TEST(UserCode, IsWhatIsNeitherInstalledNorFetched) {
  EXPECT_TRUE(profile::is_user_path("/library/a.cpp", ""));
  EXPECT_TRUE(profile::is_user_path("/usr/lib/shop/a.cpp", "/usr/lib/shop"));
  EXPECT_FALSE(profile::is_user_path("/usr/include/fmt/core.h", "/shop"));
  EXPECT_FALSE(profile::is_user_path("/shop/build/_deps/fmt-src/a.cc", "/shop"));
  EXPECT_FALSE(profile::is_user_path("/opt/gcc/include/c++/14/vector", "/shop"));
}

void check_rejected(Record::KindCase kind, const std::function<void(Record&)>& damage, const std::string& cause) {
  std::vector<Record> records = records_of("main;f 10");
  damage(find_record(records, kind));
  EXPECT_THAT([&] { profile_of(records); }, testing::ThrowsMessage<profile::InvalidRecord>(HasSubstr(cause)));
}

TEST(Builder, ChecksEveryReference) {
  check_rejected(
      Record::kFrames, [](Record& r) { r.mutable_frames()->mutable_frames(0)->set_function(3); }, "function 3");
  check_rejected(Record::kStacks, [](Record& r) { r.mutable_stacks()->set_frames(0, 3); }, "frame 3");
  check_rejected(Record::kStacks, [](Record& r) { r.mutable_stacks()->set_parents(1, 2); }, "stack 2");
  check_rejected(Record::kSites, [](Record& r) { r.mutable_sites()->set_stacks(0, 3); }, "stack 3");
  check_rejected(Record::kSites, [](Record& r) { r.mutable_sites()->add_threads(1); }, "thread 1");
  check_rejected(Record::kSites, [](Record& r) { r.mutable_sites()->add_types(1); }, "type 1");
  check_rejected(Record::kSites, [](Record& r) { r.mutable_sites()->add_size_classes(65); }, "size class 65");
  check_rejected(Record::kEpoch, [](Record& r) { r.mutable_epoch()->set_sites(0, 2); }, "site 2");
  check_rejected(Record::kEpoch, [](Record& r) { r.mutable_epoch()->mutable_columns(0)->set_metric(3); }, "metric 3");
}

TEST(Builder, ChecksEveryShape) {
  check_rejected(Record::kHeader, [](Record& r) { r.mutable_header()->clear_metrics(); }, "declares 0 metrics");
  check_rejected(Record::kHeader, [](Record& r) { r.mutable_note(); }, "before the header");
  check_rejected(Record::kSites, [](Record& r) { r.mutable_header(); }, "repeats the header");
  check_rejected(Record::kStacks, [](Record& r) { r.mutable_stacks()->add_parents(0); }, "stacks without frames");
  check_rejected(Record::kEpoch, [](Record& r) { r.mutable_epoch()->add_sites(1); }, "sites without values");
  check_rejected(Record::kEpoch, [](Record& r) { r.mutable_gauges()->add_values(1); }, "readings without times");
  check_rejected(Record::kEpoch, [](Record& r) { r.mutable_table(); }, "mixes tables and epochs");
  check_rejected(
      Record::kEpoch, [](Record& r) { r.mutable_epoch()->mutable_columns(0)->set_values(0, INT64_MIN); }, "too large");
}

TEST(Builder, CountsASiteWithNoStack) {
  std::vector<Record> records = records_of("f 10");
  find_record(records, Record::kSites).mutable_sites()->set_stacks(0, 0);
  const messages::MethodRow row = views::method_list(*profile_of(records), {}).rows.at(0);
  EXPECT_EQ(std::pair(row.name, row.self), std::pair(std::string("[no stack]"), std::int64_t{10}));
}

TEST(Builder, KeepsOverloadsAndModulesApart) {
  std::vector<Record> records = records_of("f@1 1\nf@2 1\nf@3 1\nf@4 1");
  records::Functions& functions = *find_record(records, Record::kFunctions).mutable_functions();
  functions.mutable_functions(0)->set_full_name("f(int)");
  functions.mutable_functions(1)->set_module("/src/libother.so");
  EXPECT_EQ(views::method_list(*profile_of(records), {}).row_count, 3);
}

TEST(Builder, TakesTheLatestTableAndKeepsALiveRunAboveZero) {
  std::vector<Record> records = records_of("f 10 1 -4\ng 10 1 6");
  records.pop_back();
  records::Metric& peak = *records.front().mutable_header()->add_metrics();
  peak.set_name("peak_space");
  peak.set_kind(records::Metric::TABLE);
  for (const std::uint32_t site : {1, 2}) {
    records::Table& table = *records.emplace_back().mutable_table();
    table.add_sites(site);
    table.mutable_column()->set_metric(3);
    table.mutable_column()->add_values(7 * site);
  }
  const auto profile = profile_of(records);
  for (const auto& [metric, total] : {std::pair("peak_space", 14), std::pair("inuse_space", 6)}) {
    EXPECT_EQ(profile->metric(metric).total, total);
    EXPECT_EQ(views::flame(*profile, {{.query = messages::Query{metric}}}).nodes.at(0).total, total);
  }
}

TEST(Builder, LeavesASnapshotAsItWasAndKeepsFewEpochs) {
  std::vector<Record> records = records_of("main;f 10");
  profile::Builder builder;
  for (const Record& record : records) builder.add(record);
  const auto early = builder.snapshot();
  for (int round = 1; round < 2000; ++round) {
    builder.add(find_record(records, Record::kStacks));
    builder.add(find_record(records, Record::kEpoch));
  }
  EXPECT_EQ(views::method_list(*early, {}).rows.at(0).self, 10);
  EXPECT_EQ(views::method_list(*builder.snapshot(), {}).rows.at(0).self, 20'000);
  EXPECT_LE(builder.snapshot()->epochs.size(), 512);
}

class DamagedFile : public testing::TestWithParam<unsigned> {};

TEST_P(DamagedFile, IsRefusedOrGivesViewsThatAddUp) {
  const test::Scratch scratch;
  test::write_run(scratch / "a.run", records_of("main;a;b 10 2 3\nmain;a@2 500\nmain;c;a 7"));
  std::mt19937 random(GetParam());
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = scratch.read("a.run");
    bytes[random() % bytes.size()] = static_cast<char>(random() % 128);
    try {
      const auto profile = workspace::load_profile(scratch.write("damaged.run", bytes));
      EXPECT_EQ(views::flame(*profile, {}).nodes.at(0).total, views::summary(*profile, {}).totals.at(0).total);
    } catch (const UserError& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged.run"));
      ++refused;
    }
  }
  EXPECT_LT(refused, 300);
}

INSTANTIATE_TEST_SUITE_P(Seed, DamagedFile, testing::Range(1U, 4U));

TEST(RunCache, DropsTheOldestButNotOneInUse) {
  const test::Scratch scratch;
  OutputFile in_use(scratch / "4.run");
  in_use.publish();
  for (int age = 0; age < 5; ++age) {
    const fs::path file = scratch.write(fmt::format("{}.run", age), "0123456789");
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(age));
  }
  const auto check_left = [&](workspace::CacheLimits limits, const std::vector<std::string>& expected) {
    workspace::prune_run_cache(scratch.path(), limits);
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(scratch.path())) names.push_back(file.stem());
    EXPECT_THAT(names, testing::UnorderedElementsAreArray(expected));
  };
  check_left({.files = 3}, {"0", "1", "2", "4"});
  check_left({.bytes = 25}, {"0", "1", "4"});
  check_left({.bytes = 1}, {"0", "4"});
}

TEST(Runs, ForgetTheOneUsedLongestAgo) {
  workspace::Runs runs;
  runs.add_live("never ends");
  for (int i = 0; i < 30; ++i) {
    runs.add_stored(profile_of("f 1"), "a.run");
    runs.find("2");
  }
  EXPECT_EQ(runs.list().runs.size(), 21);
  EXPECT_EQ(runs.list().runs.front().run, "31");
  EXPECT_EQ(runs.find("1")->info().title, "never ends");
  EXPECT_THROW(runs.find("3"), UserError);
}

TEST(OutputBuffer, KeepsBothEndsOfAFlood) {
  workspace::OutputBuffer buffer(5);
  buffer.append("first" + std::string(100, '.') + "last!");
  EXPECT_EQ(buffer.take(workspace::OutputBuffer::Portion::everything), "first\n[100 bytes of output left out]\nlast!");
}

TEST(OutputBuffer, HoldsBackWhatIsNotWhole) {
  using enum workspace::OutputBuffer::Portion;
  workspace::OutputBuffer buffer;
  buffer.append("one\ntwo \xC3");
  EXPECT_EQ(buffer.take(whole_lines), "one\n");
  EXPECT_EQ(buffer.take(whole_characters), "two ");
  buffer.append("\xA9");
  EXPECT_EQ(buffer.take(whole_characters), "é");
}

TEST(Documents, SpellPathsAsTheEditorOpenedThem) {
  const test::Scratch scratch;
  const fs::path real = scratch.write("real/a.cpp", "");
  fs::create_directory_symlink("real", scratch / "link");
  workspace::Documents documents;
  documents.add_folder(scratch / "link");
  documents.set_text(scratch / "link/a.cpp", "file:///a.cpp", "a\r\n");
  EXPECT_EQ(documents.text(real), "a\n");
  EXPECT_EQ(documents.editor_paths()(real), scratch / "link/a.cpp");
  EXPECT_EQ(documents.editor_paths()(scratch / "realm/a.cpp"), scratch / "realm/a.cpp");
}

}  // namespace
}  // namespace heaplight
