#include "runners/dart/source/file_tests.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace heaplight::runners::dart {
namespace {

/// A line for each, as "FIRST-LAST NAME". A program's name has brackets.
void check_tests(std::string_view text, std::string_view expected) {
  std::string outline;
  for (const FoundTest& test : tests_in(text).tests) {
    outline += fmt::format("{}-{} {}{}\n", test.line, test.end_line, test.name, test.is_program ? "()" : "");
  }
  EXPECT_EQ(outline, expected) << text;
}

void check_name(std::string_view description, std::string_view expected) {
  const auto tests = tests_in(fmt::format("main() {{ test({}, () {{}}); test('last', f); }}", description)).tests;
  ASSERT_EQ(tests.size(), 2) << description;
  EXPECT_EQ(tests[tests[0].name == "last" ? 1 : 0].name, expected);
}

TEST(DartSource, NamesATestAfterItsGroups) {
  check_tests(R"(void main() {
  group('Cart', () {
    test('is empty', () {
      expect(test('not one', 1), 2);
    }, skip: true);
    group(Order, () => test("adds", body));
  });
  test('alone', () async {});
})",
              "3-5 Cart is empty\n6-6 Cart Order adds\n8-8 alone\n");
}

TEST(DartSource, ReadsEveryKindOfString) {
  check_name(R"('it\'s "so"')", R"(it's "so")");
  check_name(R"(r'C:\new $x\')", R"(C:\new $x\)");
  check_name("'one '\n  \"two \" r'3' + '4'", "one two 34");
  check_name("'''  \r\nit's\r\nlong'''", "it's\nlong");
  check_name(R"('\t\$1 \x41 \u00e9 \u20AC \u{1F600} \uD83D\uDE00')", "\t$1 A é € 😀 😀");
  check_name("'$Order and ${Cart}s'", "Order and Carts");
  check_name("'// /* ) }'", "// /* ) }");
}

TEST(DartSource, LeavesOutWhatOnlyRunningWouldName) {
  check_tests(R"(main() {
  test('keeps $count', f);
  test('a ${'}' + "${{1: ')'}[1]}" /* ' */} b', f);
  test('a'.toUpperCase(), f);
  group(name, () { test('inner', f); });
  test('known', f);
})",
              "6-6 known\n");
}

TEST(DartSource, IsNotFooledByCommentsStringsOrMethods) {
  check_tests(R"dart(import 'package:test/test.dart' as t;
main() {
  /* /* nested */ test('a', f); */
  // test('b', f);
  print("test('c', f)");
  matcher.test('d', f);
  t.test('e', f);
})dart",
              "7-7 e\n");
}

TEST(DartSource, FollowsTheFunctionsThatDeclareTests) {
  check_tests(R"(void shared() { test('works', f); shared(); }
void unused() { test('never', f); }
void main() {
  group('a', shared);
  group('b', () {
    void local() => test('too', f);
    shared();
    group('c', () { if (ready) { local(); } });
  });
})",
              "1-1 a works\n1-1 b works\n6-6 b c too\n");
}

TEST(DartSource, TakesMainForAProgramUnlessItDeclaresTests) {
  check_tests("#!/usr/bin/env dart '''\nFuture<void> main(List<String> a) async {\n}", "2-3 main()\n");
  check_tests("\xEF\xBB\xBFmain() =>\r\n  run();\r\nvar x;", "1-2 main()\n");
  check_tests("void test(a, b) {}\nmain() { test('mine', 1); }", "2-2 main()\n");
  check_tests("class A { void main() {} }\nvar a = main();", "");
  check_tests("import 'package:test/test.dart';\nmain() { other.main(); }", "");
}

TEST(DartSource, KeepsTheOtherTestsWhileOneIsTyped) {
  check_tests("main() {\n test('a', f);\n test('b', () { print('open\n });\n test('c', f);\n", "2-2 a\n3-4 b\n5-5 c\n");
}

TEST(DartSource, KnowsWhatKeepsAFileFromTheVm) {
  EXPECT_EQ(tests_in("@TestOn('browser')\nlibrary;").passed_over_for, "@TestOn");
  EXPECT_EQ(tests_in("@Skip('slow')\nlibrary;").passed_over_for, "@Skip");
  EXPECT_EQ(tests_in("@TestOn('vm || chrome')\nlibrary;").passed_over_for, "");
  EXPECT_EQ(tests_in("@TestOn('!windows')\nlibrary;").passed_over_for, "");
}

TEST(DartSource, GivesLinesOfTheTextWhateverThatIs) {
  constexpr std::array pieces{"main(){", "test('a',", "group('g',", "test(", "f(){", "f",  "=>", "(",  ")",
                              "{",       "}",         "'",          "'''",   "r\"",  "${", "$",  "\\", "\\u{",
                              "\\x",     "/*",        "*/",         "//",    "\n",   ",",  ";",  "."};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = "main(){";
    for (int count = 0; count < 25; ++count) text += pieces.at(random() % pieces.size());
    for (const FoundTest& test : tests_in(text).tests) {
      ASSERT_TRUE(1 <= test.line && test.line <= test.end_line && test.end_line <= 1 + std::ranges::count(text, '\n'))
          << text;
    }
  }
}

}  // namespace
}  // namespace heaplight::runners::dart
