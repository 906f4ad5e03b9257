#include "runners/native/gtest/definitions.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace heaplight::runners::native::gtest {
namespace {

/// `expected` has "Name first-last;" for each test.
void check(std::string_view text, std::string_view expected) {
  std::string found;
  for (const auto& [test, macro, instance_prefix] : find_definitions(text))
    found += fmt::format("{} {}-{};", test.name, test.line, test.end_line);
  EXPECT_EQ(found, expected) << text;
}

TEST(Definitions, KnowsEveryMacro) {
  for (const char* macro : {"TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P", "GTEST_TEST", "GTEST_TEST_F"}) {
    const std::string text = fmt::format("{}(Suite, Name) {{}}", macro);
    check(text, "Suite.Name 1-1;");
    EXPECT_EQ(find_definitions(text).at(0).macro, macro);
  }
}

TEST(Definitions, SpanFromTheMacroToTheClosingBrace) {
  check("namespace {\nTEST /* why */ (\n  A,  // suite\n  2d)\n{\n  if (x) { y('}'); }\n}\n}\n", "A.2d 2-7;");
  check("TEST(A, B) try {\n} catch (...) {\n}\nint x;", "A.B 1-3;");
  check("TEST(A, B) {} TEST(A, Größe) {}", "A.B 1-1;A.Größe 1-1;");
}

TEST(Definitions, AreNotOtherMacros) {
  check("MY_TEST(A, B) {} TEST_SUITE(A, B) {} TEST(A) {} TEST(A, B, C) {}", "");
  check("if (TEST(flags, bit)) { TEST(flags, bit); }", "");
}

TEST(Definitions, AreNotInComments) {
  check("// TEST(A, B) {}\n/* TEST(A, C) {}\n**/ TEST(A, D) {} /*/ TEST(A, E) {} */", "A.D 3-3;");
  check("// continued \\\nTEST(A, B) {}\nTEST(A, C) {}", "A.C 3-3;");
}

TEST(Definitions, AreNotInStrings) {
  check(R"(auto s = "\" TEST(A, B) {} \\"; auto url = "http://*"; TEST(A, C) {})", "A.C 1-1;");
  check("auto s = u8R\"x(\n)\" TEST(A, B) {}\n)x\";\nTEST(A, C) {}", "A.C 4-4;");
  check("auto s = R\"(\\\n)\\\n\" TEST(A, B) {} )\"; TEST(A, C) {}", "A.C 3-3;");
  check("auto s = FOUR\"(\"; TEST(A, B) {}", "A.B 1-1;");
}

TEST(Definitions, FollowCharactersAndDigitSeparators) {
  check(R"(char a = '"', b = '\'', c = u8'{'; TEST(A, B) {})", "A.B 1-1;");
  check("auto n = 1'000 + 0xFF'FF + 1.5'5 + 1'0; auto m = 1'0; TEST(A, B) {}", "A.B 1-1;");
}

TEST(Definitions, AreNotInDirectives) {
  check("#define WRAP(a, b) \\\n  TEST(a, b) {}\n  # /* a\n */ define X TEST(a, b) {}\nTEST(A, B) {}", "A.B 5-5;");
  check("#error don't\n#include <a/*b>\nTEST(A, B) {}", "A.B 3-3;");
}

TEST(Definitions, AreNotInBranchesThatAreRuledOut) {
  check("#if 0\nit's TEST(A, B) {}\n#ifdef X\n#else\nTEST(A, C) {}\n#endif\n#else\nTEST(A, D) {}\n#endif", "A.D 8-8;");
  check("#if (1) // on\nTEST(A, B) {}\n#elif X\nTEST(A, C) {}\n#endif\nTEST(A, D) {}", "A.B 2-2;A.D 6-6;");
  check("#if 0 && X\nTEST(A, B) {}\n#elif 0 || X\nTEST(A, C) {}\n#endif", "A.C 4-4;");
}

TEST(Definitions, AreInBothBranchesOfAnUnknownCondition) {
  check("#ifdef X\nTEST(A, B) {}\n#else\nTEST(A, C) {}\n#endif\n#endif\nTEST(A, D) {}", "A.B 2-2;A.C 4-4;A.D 7-7;");
}

TEST(Definitions, CountLinesOfAnyEnding) {
  check("\xEF\xBB\xBFTEST(A, B) {\r\n}\r\n#define X \\ \r\n TEST(A, C) {}\rTE\\\r\nST(A, D) {}", "A.B 1-2;A.D 5-6;");
}

TEST(Definitions, SurviveUnfinishedCode) {
  check("TEST(A, B) {\n  f(\"open\nTEST(A, C)\nTEST(A,\nTEST(A, D) {\n  {", "A.B 1-2;A.C 3-3;A.D 5-6;");
  check("auto s = R\"\nTEST(A, B) {}\n/* TEST(A, C) {}", "A.B 2-2;");
}

TEST(Definitions, AreWholeWhereverTheTextIsCutOff) {
  const std::string_view text = "#if 1\nTEST(A, B) { R\"x(a)x\"; '\\''; \"\\\n\"; /* c */ 1'0; }\n#include <a>\n\\";
  for (std::size_t size = text.find(')') + 1; size <= text.size(); ++size) {
    EXPECT_EQ(find_definitions(text.substr(0, size)).size(), 1) << size;
  }
}

}  // namespace
}  // namespace heaplight::runners::native::gtest
