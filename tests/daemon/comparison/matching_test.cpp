#include <gtest/gtest.h>

#include "daemon/views/method_list.h"
#include "tests/daemon/comparison/changes.h"

namespace heaplight::test {
namespace {

using records::Record;

std::string line_changes(const Records& before, const Records& after) {
  return changes_of(views::line_list(*profile_of(after), {}, against(before)).rows);
}

std::string function_changes(const Records& before, const Records& after) {
  return changes_of(views::method_list(*profile_of(after), {}, against(before)).rows);
}

auto& functions_of(Records& run) {
  return *find_record(run, Record::kFunctions).mutable_functions()->mutable_functions();
}

/// Each function is defined on the line before its first frame.
Records with_definitions(Records run) {
  for (const records::Frame& frame : find_record(run, Record::kFrames).frames().frames()) {
    functions_of(run)[static_cast<int>(frame.function()) - 1].set_line(frame.line() - 1);
  }
  return run;
}

TEST(Matching, FollowsShiftedAndEditedLines) {
  EXPECT_EQ(line_changes(with_source(records_of("f@2 100\nf@3 7"), "f() {\ncopy();\nkeep();\n}"),
                         with_source(records_of("f@4 8\nf@5 7"), "// a\n// b\nf() {\nmove();\nkeep();\n}")),
            "f@4 8 -92\nf@5 7 +0\n");
}

TEST(Matching, ListsALineThatNoLongerAllocatesAndOneThatWasRemoved) {
  EXPECT_EQ(line_changes(with_source(records_of("f@2 100\nf@4 7"), "f() {\npush();\nwork();\nlog();\n}"),
                         with_source(records_of("f@2 30"), "f() {\nreserve();\npush();\nwork();\n}")),
            "f@2 30 +30\nf 0 -7\nf@3 0 -100\n");
}

TEST(Matching, TakesTheNewLineThatAllocatesForAnEditedOne) {
  EXPECT_EQ(line_changes(with_source(records_of("f@2 100"), "f() {\ncopy();\n}"),
                         with_source(records_of("f@3 8"), "f() {\n// Cheaper.\nmove();\n}")),
            "f@3 8 -92\n");
}

TEST(Matching, ReadsTheFileIfOnlyTheBaselineRecordedIt) {
  views::Context context = against(with_source(records_of("f@1 100"), "grow();"));
  context.source_text = [](const std::string&) {
    return std::make_shared<const views::SourceText>(views::SourceText{{"// a", "grow();"}});
  };
  const auto run = profile_of("f@2 8");
  EXPECT_EQ(changes_of(views::line_list(*run, {}, context).rows), "f@2 8 -92\n");
  context.source_text = views::Context().source_text;
  EXPECT_EQ(changes_of(views::line_list(*run, {}, context).rows), "f@2 8 +8\nf@1 0 -100\n");
}

TEST(Matching, WithoutTheTextLinesMoveWithTheirFunction) {
  EXPECT_EQ(line_changes(with_definitions(records_of("f@5 100\ng@9 7")), with_definitions(records_of("f@9 8\ng@20 7"))),
            "f@9 8 -92\ng@20 7 +0\n");
}

TEST(Matching, TellsRenumberedClosuresApartByTheirPlaces) {
  for (const auto& [first, second] : {std::pair("f::$_0", "f::$_1"), std::pair("f::{lambda()#1}", "f::{lambda()#2}"),
                                      std::pair("main.f.func1", "main.f.func2")}) {
    const Records before = with_source(with_definitions(records_of(fmt::format("{}@2 100", first))), "old\nbody");
    const Records after = with_source(with_definitions(records_of(fmt::format("{}@2 7\n{}@4 8", first, second))),
                                      "new\nother\nold\nbody");
    const auto rows = views::method_list(*profile_of(after), {}, against(before)).rows;
    ASSERT_EQ(rows.size(), 2) << first;
    EXPECT_EQ(rows[0].total_change, -92) << first;
    EXPECT_EQ(rows[1].total_change, 7) << first;
  }
}

TEST(Matching, IgnoresTheSuffixesOfClones) {
  EXPECT_EQ(function_changes(records_of("f.isra.0@1 60\nf.constprop.3.cold@1 40"), records_of("f@1 8")), "f@1 8 -92\n");
}

TEST(Matching, SurvivesARebuildAndOtherParameters) {
  Records before = records_of("f@1 100\nf@2 7");
  Records after = records_of("f@1 8\nf@2 7");
  functions_of(before)[0].set_full_name("f(std::string)");
  functions_of(after)[0].set_full_name("f(std::string_view)");
  functions_of(before)[1].set_full_name("f(int)");
  functions_of(after)[1].set_full_name("f(int)");
  for (records::Function& function : functions_of(before)) {
    function.set_module("/build/old_name");
    function.set_build_id("old");
  }
  for (records::Frame& frame : *find_record(before, Record::kFrames).mutable_frames()->mutable_frames()) {
    frame.set_address(0x1234);
    frame.set_is_inlined(true);
  }
  EXPECT_EQ(function_changes(before, after), "f@1 8 -92\nf@2 7 +0\n");
  // Folded stacks cannot tell the overloads apart.
  EXPECT_EQ(function_changes(records_of("f 15"), after), "f@1 15 +0\n");
  EXPECT_EQ(function_changes(after, records_of("f 15")), "f 15 +0\n");
}

TEST(Matching, FollowsARenamedFunction) {
  EXPECT_EQ(function_changes(with_source(with_definitions(records_of("f@2 100")), "f() {\ngrow();"),
                             with_source(with_definitions(records_of("g@2 8")), "g() {\ngrow();")),
            "g@2 8 -92\n");
}

TEST(Matching, FindsFilesOfOneNameInAnotherCheckout) {
  for (const bool knows_roots : {true, false}) {
    const auto checkout = [&](std::string_view folded, const std::string& root) {
      Records run = records_of(folded);
      if (knows_roots) run.front().mutable_header()->set_project_root(root);
      functions_of(run)[0].set_file(root + "/net/util.cpp");
      functions_of(run)[1].set_file(root + "/disk/util.cpp");
      return run;
    };
    EXPECT_EQ(line_changes(checkout("f@1 100\ng@1 7", "/ci/work"), checkout("f@1 8\ng@1 7", "/home/me/app")),
              "f@1 8 -92\ng@1 7 +0\n");
  }
}

}  // namespace
}  // namespace heaplight::test
