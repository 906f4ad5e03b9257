// The cases that one real executable cannot show. The runner's own test has the rest.
#include "runners/native/frameworks/selection.h"

#include <gtest/gtest.h>

#include "runners/native/gtest/filter.h"
#include "runners/native/gtest/report.h"

namespace heaplight::runners::native::gtest {
namespace {

std::string filter_of(const WantedTest& wanted, const Report& listed) {
  return filter_for(select(wanted, listed), listed);
}

WantedTest defined_at(const char* file, int line) {
  return {"Pool.Grows", file, Definition{{"Pool.Grows", line, line + 1}, "TEST"}};
}

TEST(Selection, TellsSameNamedSuitesApartByFileAndLine) {
  const Report listed = {{"Pool.Grows", "Pool.Grows", "../net/pool_test.cpp", 5},
                         {"A/Pool.Grows/0", "Pool.Grows", "../db/pool_test.cpp", 5},
                         {"Pool/0.Grows", "Pool.Grows", "../db/pool_test.cpp", 20}};
  EXPECT_EQ(filter_of(defined_at("/app/net/pool_test.cpp", 5), listed), "Pool.Grows");
  EXPECT_EQ(filter_of(defined_at("/app/db/pool_test.cpp", 5), listed), "A/Pool.Grows/*");
  EXPECT_EQ(filter_of(defined_at("/app/db/pool_test.cpp", 19), listed), "Pool/0.Grows");
}

TEST(Selection, DoesNotTakeAnotherFilesTestForOneThatIsLeftOut) {
  EXPECT_EQ(filter_of(defined_at("/app/a.cpp", 5), {{"Pool.Grows", "Pool.Grows", "b.cpp", 5}}), "");
}

TEST(Selection, GoesByNameWhenThereAreNoFiles) {
  EXPECT_EQ(filter_of(defined_at("/app/a.cpp", 5), {{"Pool.Grows", "Pool.Grows"}}), "Pool.Grows");
}

TEST(Filter, StandsInForWhatItCannotEscape) {
  const Report listed = {{"Typed/std::string.Works", "Typed.Works"}};
  EXPECT_EQ(filter_for(listed, listed), "Typed/std??string.Works");
}

TEST(Filter, MatchesAsGoogleTestDoes) {
  EXPECT_TRUE(filter_matches("A.x:*/B.?/*", "Sizes/B.y/0"));
  EXPECT_TRUE(filter_matches("-A.*", "B.y"));
  EXPECT_FALSE(filter_matches("*-A.*:B.*", "B.y"));
  EXPECT_FALSE(filter_matches("B", "B.y"));
}

TEST(Report, KeepsTheBytesOfAPathHoweverTheyWereWritten) {
  const auto report = parse_report(R"({"testsuites": [{"name": "A", "testsuite": [
      {"name": "x", "file": "\u00C3\u00A9.cpp"}, {"name": "y", "file": "é.cpp"}]}]})");
  EXPECT_EQ(report.value().at(0).file, "é.cpp");
  EXPECT_EQ(report.value().at(1).file, "é.cpp");
}

TEST(Report, IsNothingUnlessWhole) {
  for (const char* text : {"", "[]", R"({"testsuites": [{"name": "A", "testsuite": [)", R"({"testsuites": [1]})"}) {
    EXPECT_FALSE(parse_report(text)) << text;
  }
}

}  // namespace
}  // namespace heaplight::runners::native::gtest
