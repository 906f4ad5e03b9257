// The parts of the marks that are functions of a profile.
#include "daemon/views/marks/mark_text.h"

#include <gmock/gmock.h>

#include "daemon/views/marks/places.h"
#include "daemon/views/run_info.h"
#include "tests/daemon/detailed_run.h"

namespace heaplight::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using views::Markup;

struct Costs {
  explicit Costs(std::string_view stacks)
      : profile(detailed_profile_of(stacks)),
        run(views::run_info(*profile)),
        lines(views::line_costs(*profile).at("/src/app.cpp")) {}

  std::shared_ptr<const profile::Profile> profile;
  messages::RunInfo run;
  views::FileCosts lines;
};

TEST(Hint, ChargesLibraryCodeToTheUsersLine) {
  const Costs costs("main@1;load@5;std::grow@90 1000000 9000\nmain@2;load@5 200000 1000\nmain@3 8");
  ASSERT_EQ(costs.lines.size(), 2);
  EXPECT_EQ(hint_text(costs.run, costs.lines.at(5), false), "1.2 MB · 10,000 objects");
  EXPECT_EQ(hint_text(costs.run, costs.lines.at(3), true), "8 B · 1 object (stale)");
}

TEST(Hint, GivesTheChangeWithoutRoundingItAway) {
  Costs costs("main@1 800");
  views::LineCost& line = costs.lines.at(1);
  const auto against = [&](std::int64_t before) {
    line.baseline_value = before;
    return hint_text(costs.run, line, false);
  };
  EXPECT_EQ(against(10'000), "800 B · 1 object · −92%");
  EXPECT_EQ(against(1'000'000), "800 B · 1 object · −99.9%");
  EXPECT_EQ(against(802), "800 B · 1 object · −0.2%");
  EXPECT_EQ(against(800), "800 B · 1 object");
  EXPECT_EQ(against(8), "800 B · 1 object · +9,900%");
  EXPECT_EQ(against(0), "800 B · 1 object · new");
  std::ranges::fill(line.values, 0);
  EXPECT_EQ(against(5), "no allocations · −100%");
}

TEST(Hint, SaysHowCertainItIs) {
  Costs costs("main@1 800 2");
  views::LineCost& line = costs.lines.at(1);
  costs.run.sample_bytes = 512;
  EXPECT_EQ(hint_text(costs.run, line, false), "about 800 B · 2 objects");
  costs.run.notes.push_back({messages::NoteLevel::undercount});
  EXPECT_EQ(hint_text(costs.run, line, false), "at least 800 B · 2 objects");
  std::ranges::fill(line.values, 0);
  line.baseline_value = 5;
  EXPECT_EQ(hint_text(costs.run, line, false), "unknown");
}

TEST(Hover, ListsTypesAndCallers) {
  Costs costs("main@1;load@5 300 3 | type=Node\nmain@2;load@5 100 1 | type=char[]");
  const std::string text = hover_text(costs.run, costs.lines.at(5), false, Markup::plain);
  EXPECT_THAT(text, HasSubstr("400 B · 4 objects in App.Test, 100% of its allocated bytes"));
  EXPECT_THAT(text, HasSubstr("Types:\n- Node: 300 B\n- char[]: 100 B"));
  EXPECT_THAT(text, HasSubstr("Called from:\n- main at app.cpp:1: 300 B\n- main at app.cpp:2: 100 B"));
}

void add_remark(std::vector<records::Record>& run, int line, const std::string& text, const std::string& detail = "") {
  records::LineRemark& remark = *run.emplace(run.end() - 1)->mutable_line_remarks()->add_remarks();
  remark.set_file("/src/app.cpp");
  remark.set_line(line);
  remark.set_text(text);
  if (!detail.empty()) remark.add_details(detail);
}

TEST(Hover, GivesTheRemarksOfItsLineAndOfCallsThatInlinedIt) {
  std::vector<records::Record> run = detailed_records_of("main@1;make@5 8\nmain@2;load@9 8");
  for (records::Record& record : run) {
    if (!record.has_frames()) continue;
    for (records::Frame& frame : *record.mutable_frames()->mutable_frames()) frame.set_is_inlined(frame.line() == 5);
  }
  add_remark(run, 5, "x is returned", "return &x");
  add_remark(run, 1, "x is kept");
  add_remark(run, 2, "y is kept");
  const auto profile = profile_of(run);
  const views::FileCosts lines = views::line_costs(*profile).at("/src/app.cpp");
  EXPECT_THAT(hover_text(views::run_info(*profile), lines.at(5), false, Markup::plain),
              HasSubstr("\n\nx is returned\n- return &x\n\nInlined at app.cpp:1: x is kept\n\n"));
  EXPECT_TRUE(lines.at(9).remarks.empty());
}

TEST(Hover, KeepsNamesAsTextInMarkdown) {
  Costs costs("main@1 8");
  costs.run.title = "a` [b](c)\n# d";
  costs.lines.at(1).remarks = {{"<b>*"}};
  const std::string text = hover_text(costs.run, costs.lines.at(1), false, Markup::markdown);
  EXPECT_THAT(text, HasSubstr("in `` a` [b](c)\uFFFD# d ``"));
  EXPECT_THAT(text, HasSubstr(R"(\<b\>\*)"));
  EXPECT_THAT(text, Not(HasSubstr("\n#")));
}

TEST(Places, FindsTheWidestNodeOfTheFunctionAroundALine) {
  const auto profile = profile_of("main@9;small@5;load@2 10\nmain@10;load@2 30");
  const auto at = [&](std::uint32_t line) {
    const views::Cursor cursor{
        static_cast<profile::FileId>(1),
        line,
        {"", "int load() { grow();", "  return 1;", "}", "void small() { load(); }", "void idle() {", "}"},
        std::identity()};
    const auto place = views::locate(*profile, cursor, std::nullopt);
    return place ? place->name + "/" + std::to_string(place->path.size()) : "none";
  };
  EXPECT_THAT((std::vector{at(1), at(2), at(4), at(5), at(6), at(7)}),
              ElementsAre("none", "load/2", "load/2", "small/2", "none", "none"));
}

}  // namespace
}  // namespace heaplight::test
