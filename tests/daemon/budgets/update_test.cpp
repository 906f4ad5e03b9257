// What `check --update` does to heaplight.toml.
#include <gmock/gmock.h>

#include <functional>

#include "daemon/workspace/budgets/budget_settings.h"
#include "daemon/workspace/budgets/budget_update.h"
#include "tests/support/user_error.h"

namespace heaplight::workspace {
namespace {

Measured measured(const std::string& name, std::int64_t bytes) {
  return {name, "/p/tests/a.cpp", {{"alloc_space", "", "bytes", bytes}, {"alloc_objects", "", "count", 2}}};
}

std::string updated(const std::string& bytes, const std::vector<Measured>& tests = {measured("A.One", 1234)}) {
  return with_measured_budgets("/p/heaplight.toml", bytes, tests);
}

TEST(Update, GivesEveryTestABudgetIfThereAreNone) {
  EXPECT_EQ(updated("# Ours\n[source]\nroots = []", {measured("A.One", 1234), {"A.Fails", "/p/tests/a.cpp"}}),
            "# Ours\n[source]\nroots = []\n\n"
            "[[budget]]\nname = \"A.One\"\nfile = \"tests/a.cpp\"\nbytes = 1_234\nobjects = 2\n");
}

TEST(Update, QuotesAnyName) {
  const std::string name = "says \"hi\"\\ \t# é\n";
  EXPECT_EQ(parse_budgets("/p/heaplight.toml", updated("", {measured(name, 1)})).at(0).selector.name, name);
}

TEST(Update, ChangesOnlyTheValues) {
  EXPECT_EQ(updated("# bytes = 1\n[[budget]] # hot\n\tobjects=0x10#n\nbytes  =  '1 MB'  # why\npeak = 7\n"),
            "# bytes = 1\n[[budget]] # hot\n\tobjects=2#n\nbytes  =  1_234  # why\npeak = 7\n");
  EXPECT_EQ(updated(R"(budget = [{name = "é😀*", bytes = """1 kB""", objects = 100}])", {measured("é😀", 5)}),
            R"(budget = [{name = "é😀*", bytes = 5, objects = 2}])");
  EXPECT_EQ(updated("[budget]\nbytes = '1.234 kB'"), "[budget]\nbytes = '1.234 kB'");
}

TEST(Update, GivesAPatternTheMostOfTheTestsThatItGoverns) {
  const std::string settings = "[[budget]]\nbytes = 50\n[[budget]]\nname = 'A.Big'\nbytes = 1\n";
  std::vector<Measured> tests = {measured("A.One", 7), measured("A.Two", 5), measured("A.Big", 900)};
  EXPECT_EQ(updated(settings, tests), "[[budget]]\nbytes = 7\n[[budget]]\nname = 'A.Big'\nbytes = 900\n");
  tests.push_back({"A.DidNotRun", "/p/tests/a.cpp"});
  EXPECT_EQ(updated(settings, tests), "[[budget]]\nbytes = 50\n[[budget]]\nname = 'A.Big'\nbytes = 900\n");
}

TEST(Update, KeepsLineEndsAndEncoding) {
  const auto little = [](std::string_view ascii) {
    std::string wide = "\xFF\xFE";
    for (const char letter : ascii) wide += {letter, '\0'};
    return wide;
  };
  const auto big = [&](std::string_view ascii) {
    return "\xFE\xFF" + ('\0' + little(ascii).substr(2, ascii.size() * 2 - 1));
  };
  const auto marked = [](std::string_view ascii) { return "\xEF\xBB\xBF" + std::string(ascii); };
  for (const auto& encoded : std::vector<std::function<std::string(std::string_view)>>{little, big, marked}) {
    EXPECT_EQ(updated(encoded("budget.bytes = 1\r\n\r\nbudget.objects = 1\r\n")),
              encoded("budget.bytes = 1_234\r\n\r\nbudget.objects = 2\r\n"));
    EXPECT_EQ(updated(encoded("#\r\n")), encoded("#\r\n\r\n[[budget]]\r\nname = \"A.One\"\r\nfile = \"tests/a.cpp\"\r\n"
                                                 "bytes = 1_234\r\nobjects = 2\r\n"));
  }
  EXPECT_EQ(updated("# caf\xE9\r[budget]\rbytes = 1\r"), "# caf\xE9\r[budget]\rbytes = 1_234\r");
}

TEST(Update, WritesNothingThatItCouldNotReadBack) {
  EXPECT_THAT(test::error_of([] { updated("budget = []"); }), testing::HasSubstr("so it is as it was"));
}

}  // namespace
}  // namespace heaplight::workspace
