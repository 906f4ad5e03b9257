// A runtime with assemblies and generations, from its records to the views and the terminal.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "daemon/profile/managed_names.h"
#include "daemon/profile/timeline_builder.h"
#include "daemon/rpc/code_lenses.h"
#include "daemon/views/blocks.h"
#include "daemon/views/collections.h"
#include "daemon/views/comparison.h"
#include "daemon/views/method_list.h"
#include "daemon/views/run_info.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "tests/daemon/detailed_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/daemon/session.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using records::Record;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ManagedName, OfATypeHasNoNamespaces) {
  for (const auto& [name, label] : {
           std::pair("System.Collections.Generic.List<Shop.Order>", "List<Order>"),
           {"Shop.Order[]", "Order[]"},
           {"(Shop.Order, int?)[,]", "(Order, int?)[,]"},
           {"System.Collections.Generic.Dictionary<int, Shop.Order>.Entry[]", "Dictionary<int, Order>.Entry[]"},
           {"System.Map<K, V>.KeyCollection.Enumerator", "Map<K, V>.KeyCollection.Enumerator"},
           {"Shop.Cart.<>c", "Cart.<>c"},
           {"Shop.Cart.{lambdas}", "Cart.{lambdas}"},
           {"System.Box<Shop.Cart.Map<Shop.Order>.{state machine}>", "Box<Cart.Map<Order>.{state machine}>"},
           {"new { Shop.Order First, int Count }", "new { Order First, int Count }"},
           {"Läden.Größe", "Größe"},
           {"a.", "a."},
           {"", ""},
       }) {
    EXPECT_EQ(profile::without_namespaces(name), label);
  }
}

TEST(ManagedName, OfAMethodKeepsItsType) {
  for (const auto& [name, label] : {
           std::pair("Shop.Cart<T>.Add", "Cart<T>.Add"),
           {"Shop.Cart.Map<Shop.Order>", "Cart.Map<Order>"},
           {"Shop.Cart..ctor", "Cart..ctor"},
           {"Shop.Money.operator <", "Money.operator <"},
           {"Shop.Money.implicit operator Shop.Price", "Money.implicit operator Price"},
           {"Program.<Main>$", "Program.<Main>$"},
           {"Shop.Cart.Total.get", "Cart.Total.get"},
           {"Shop.Cart.this[].set.{lambda#2}", "Cart.this[].set.{lambda#2}"},
           {"Shop.Cart.IList<Shop.Order>.Count.get", "Cart.IList<Order>.Count.get"},
           {"System.Net.IPAddress.Parse", "IPAddress.Parse"},
           {"Shop.Cart.getter", "Cart.getter"},
           {"Shop.Cart.{static constructor}", "Cart.{static constructor}"},
           {"Main", "Main"},
       }) {
    EXPECT_EQ(profile::short_method_name(name), label);
  }
}

class Survivors : public testing::Test {
 protected:
  using Shares = std::vector<std::tuple<std::uint32_t, std::uint64_t, std::uint64_t>>;

  /// Types 1 to 3 are those of the three stacks, and 4 to 8 are Shop.T4 and so on.
  Survivors() {
    records::Header& header = *records.front().mutable_header();
    header.set_knows_collections(true);
    records::Build& build = *header.mutable_build();
    build.set_target("Shop.Tests");
    build.set_configuration("Release");
    build.set_framework("net10.0");
    for (auto& function : *find_record(records, Record::kFunctions).mutable_functions()->mutable_functions()) {
      function.set_module("/src/bin/Shop.dll");
      if (function.name().starts_with("Json.")) function.clear_file();
    }
    records::Types& types = *find_record(records, Record::kTypes).mutable_types();
    for (int i = 4; i <= 8; ++i) types.add_types()->set_name(fmt::format("Shop.T{}", i));
    for (records::Type& type : *types.mutable_types()) {
      type.set_module("/src/bin/Shop.dll");
      type.set_kind(type.name() == "Shop.Point" ? records::Type::VALUE : records::Type::REFERENCE);
    }
  }

  static void fill(records::Collection::Objects& objects, const Shares& shares) {
    for (const auto& [type, count, bytes] : shares) {
      objects.add_types(type);
      objects.add_type_counts(count);
      objects.add_type_bytes(bytes);
      objects.set_count(objects.count() + count);
      objects.set_bytes(objects.bytes() + bytes);
    }
  }

  records::Collection& add(std::uint32_t generation, const Shares& collected, const Shares& survived) {
    records::Collection& collection = *records.emplace(records.end() - 1)->mutable_collections()->add_collections();
    collection.set_number(++count_);
    collection.set_start_ns(count_ * 100'000);
    collection.set_generation(generation);
    fill(*collection.mutable_collected(), collected);
    fill(*collection.mutable_survived(), survived);
    return collection;
  }

  [[nodiscard]] messages::CollectionList list(const messages::CollectionsParams& params = {}) const {
    return views::collections(*profile_of(records), params);
  }

  static std::string outline(const std::vector<messages::TypeSlice>& slices) {
    std::string text;
    for (const auto& slice : slices) text += fmt::format("{} {} {:.0f}%; ", slice.label, slice.value, slice.percent);
    return text;
  }

  std::vector<Record> records = detailed_records_of(
      "Shop.Cart.Add@3 24000 1000 | type=Shop.Point\n"
      "Shop.Cart.Save@7;Json.Writer.Write 9000 90 | type=Shop.Order\n"
      "Shop.Cart.Load@9 9000 10 | type=System.List<Shop.Order>");

 private:
  std::uint64_t count_ = 0;
};

TEST_F(Survivors, AreListedSortedAndNamedOnTheTimeline) {
  add(0, {{1, 900, 21'600}}, {{2, 5, 500}});
  add(2, {}, {{2, 90, 9000}}).set_is_forced(true);
  const messages::CollectionRow row = list().rows.at(0);
  EXPECT_EQ(std::tuple(row.generation, row.collected_objects, row.collected_bytes), std::tuple(0, 900, 21'600));
  EXPECT_EQ(std::tuple(row.survived_objects, row.survived_bytes), std::tuple(5, 500));
  EXPECT_EQ(list().rows.at(1).collected_objects, 0);
  EXPECT_EQ(list({{}, "collected_bytes"}).rows.at(0).number, 1);
  EXPECT_EQ(list({{}, "survived_objects"}).rows.at(0).number, 2);
  EXPECT_EQ(list({{}, "generation"}).rows.at(0).number, 2);
  EXPECT_EQ(views::timeline(*profile_of(records), {.to_ms = 1}).collections.value().at(1).label,
            "Collection 2 (generation 2, forced): 0 objects collected, 90 survived");
}

TEST_F(Survivors, AreSlicedByTheLargestTypesInTheMetricsUnit) {
  add(0, {{1, 1, 8}}, {});
  records::Collection& second =
      add(1, {{4, 30, 10}, {5, 20, 20}, {6, 12, 30}, {7, 9, 40}, {8, 5, 50}, {2, 4, 60}, {4, 10, 5}}, {{1, 2, 48}});
  second.mutable_collected()->set_count(100);
  const auto types_of = [&](const char* metric, std::int64_t selected) {
    return list({{{"", messages::Query{.metric = metric}}}, {}, {}, selected}).types.value();
  };
  EXPECT_EQ(outline(types_of("alloc_objects", 2).collected),
            "T4 40 40%; T5 20 20%; T6 12 12%; T7 9 9%; T8 5 5%; Other types 14 14%; ");
  EXPECT_EQ(outline(types_of("inuse_space", 2).survived), "Point (boxed) 48 100%; ");
  EXPECT_EQ(types_of("alloc_space", 2).collected.at(0).name, "Shop.Order");
  EXPECT_EQ(types_of("alloc_space", 99).number, 1);
  EXPECT_THAT(types_of("alloc_space", 1).survived, testing::IsEmpty());
}

TEST_F(Survivors, AreRefusedWhenTheirRecordMakesNoSense) {
  const auto error_with = [&](const std::function<void(records::Collection&)>& spoil) {
    spoil(add(0, {{1, 1, 8}}, {}));
    const std::string error = error_of([&] { profile_of(records); });
    records.erase(records.end() - 2);
    return error;
  };
  EXPECT_THAT(error_with([](auto& row) { row.mutable_collected()->set_types(0, 9); }), HasSubstr("type 9"));
  EXPECT_THAT(error_with([](auto& row) { row.mutable_survived()->add_types(1); }), HasSubstr("lack their figures"));
  EXPECT_THAT(error_with([](auto& row) { row.set_generation(256); }), HasSubstr("generation"));
  EXPECT_THAT(error_with([](auto& row) {
                fill(*row.mutable_survived(), Shares(64, {1, 1, 1ULL << 57}));
                row.mutable_survived()->set_bytes(1);
              }),
              HasSubstr("too large"));
}

TEST_F(Survivors, OutliveCompactionAndTheDroppingOfOldCollections) {
  constexpr std::size_t shares = 100'000;
  add(0, Shares(shares - 1, {4, 1, 8}), {{2, 3, 300}});
  const Record large = records[records.size() - 2];
  const auto profile = built_from([&](const records::RecordHandler& handler) {
    records::compact([&](const auto& sink) { std::for_each(records.begin(), records.end() - 1, sink); }, 1, handler);
    for (std::size_t sum = 0; sum < profile::most_type_shares; sum += shares) handler(large);
  });
  const messages::CollectionList kept = views::collections(*profile, {{}, "number", false});
  EXPECT_EQ(kept.row_count, profile::most_type_shares / 2 / shares);
  EXPECT_EQ(outline(kept.types.value().survived), "Order 300 100%; ");
}

TEST_F(Survivors, ShowInTheTerminal) {
  add(0, {{1, 900, 21'600}}, {{2, 5, 500}});
  add(2, {}, {{3, 10, 9000}});
  const Scratch folder;
  write_run(folder / "a.run", records);
  const auto report = [&](const std::string& flags) { return run_script(folder, "heaplight report a.run " + flags); };
  EXPECT_THAT(report("").output, HasSubstr("Built as Shop.Tests (Release, net10.0)"));
  EXPECT_THAT(report("--view collections").output, AllOf(ContainsRegex("1 +0.000 s +0 +900 +21.6 kB +5 +500 B"),
                                                         ContainsRegex("21.6 kB +100% +value +Point \\(boxed\\)")));
  EXPECT_THAT(report("--view collections --collection 2").output,
              AllOf(HasSubstr("Collected by collection 2: nothing"), HasSubstr("List<Order>")));
  EXPECT_THAT(report("--view collections --collection 3").errors, HasSubstr("no types for a collection 3"));
  const auto answer = nlohmann::json::parse(report("--view collections --json").output);
  EXPECT_EQ(answer["rows"][1]["survived_objects"], 10);
  EXPECT_EQ(answer["types"]["collected"][0]["name"], "Shop.Point");
}

using Assemblies = Survivors;

TEST_F(Assemblies, HaveBoxesThatTheAdviceNames) {
  const messages::Summary summary = views::summary(*profile_of(records), {});
  EXPECT_EQ(summary.advice.value().at(0).title, "90.9% of the allocations are boxed values");
  EXPECT_EQ(summary.advice->at(0).line.value().label, "Cart.Add");
  const auto boxes = views::type_list(*profile_of(records), {{{"", messages::Query{.type = "Point"}}}});
  EXPECT_EQ(boxes.rows.at(0).label, "Point (boxed)");
}

TEST_F(Assemblies, AreNotTheOnlyOnesToAllocateValues) {
  find_record(records, Record::kTypes).mutable_types()->mutable_types(0)->set_module("/src/server");
  EXPECT_THAT(views::summary(*profile_of(records), {}).advice.value().at(0).title, HasSubstr("Small objects"));
}

TEST_F(Assemblies, AreNotTheUsersWithoutSymbols) {
  const auto own = views::method_list(*profile_of(records), {{{"", messages::Query{.just_my_code = true}}}});
  const auto is = [](const char* label) { return testing::Field(&messages::MethodRow::label, label); };
  EXPECT_THAT(own.rows, ElementsAre(is("Cart.Add"), is("Cart.Load"), is("Cart.Save")));
}

TEST_F(Assemblies, CanBeRunInAnotherConfigurationFromAnyEditor) {
  records.front().mutable_header()->set_title("Shop.Adds");
  records.front().mutable_header()->mutable_build()->add_other_configurations("Debug");
  const messages::RunInfo run = views::run_info(*profile_of(records));
  const rpc::lsp::Command action = rpc::code_actions("file:///a.cs", &run, false, false).back();
  EXPECT_EQ(action.title, "Heaplight: Run Shop.Adds as Debug");
  EXPECT_EQ(nlohmann::json::parse(action.argument),
            nlohmann::json({{"uri", "file:///a.cs"}, {"name", "Shop.Adds"}, {"build", "Debug"}}));
}

TEST_F(Assemblies, ForAnotherFrameworkCompareWithAWarning) {
  const auto before = profile_of(records);
  records.front().mutable_header()->mutable_build()->set_framework("net8.0");
  EXPECT_EQ(views::comparison_notes(*profile_of(records), *before).at(0).cause,
            "The baseline was built for net10.0, and this run for net8.0.");
}

}  // namespace
}  // namespace heaplight::test
