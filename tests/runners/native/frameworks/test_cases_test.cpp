// Finding Catch2's and doctest's tests, and `main`, in text.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runners/registry.h"

namespace heaplight::runners {
namespace {

/// `expected` has "name first-last;" for each test, with a `!` before a program's.
void check(std::string_view text, std::string_view expected) {
  std::string found;
  for (const FoundTest& test : runner_for_file("a.cpp")->find_tests(text)) {
    found += fmt::format("{}{} {}-{};", test.is_program ? "!" : "", test.name, test.line, test.end_line);
  }
  EXPECT_EQ(found, expected) << text;
}

TEST(TestCases, HaveTheirNameInOneOfTheArguments) {
  for (const char* head :
       {R"(TEST_CASE("n", "[tag]"))", R"(CATCH_TEST_CASE("n"))", R"(DOCTEST_TEST_CASE("n" * doctest::skip(f(1, 2))))",
        R"(TEST_CASE_METHOD((Pair<int, int>), "n", "[tag]"))", R"(TEST_CASE_FIXTURE(Shop, "n"))",
        R"(TEMPLATE_TEST_CASE("n", "", int, (A<1, 2>)))", R"(TEST_CASE_TEMPLATE("n", T, int))",
        R"(TEMPLATE_LIST_TEST_CASE_METHOD(Shop, "n", "[tag]", Types))"}) {
    check(fmt::format("{} {{\n  SECTION(\"s\") {{}}\n}}", head), "n 1-3;");
  }
  check("METHOD_AS_TEST_CASE(Shop::sells, \"n\")\nint x;", "n 1-1;");
}

TEST(TestCases, SpellAScenarioAsTheFrameworkDoes) {
  check(R"(SCENARIO("n") {})", "Scenario: n 1-1;");
  check("#include <doctest/doctest.h>\nSCENARIO(\"n\") {}", "  Scenario: n 2-2;");
}

TEST(TestCases, ReadLiteralsAsTheCompilerDoes) {
  check("TEST_CASE(\"a, \" /* and */\r\n  u8\"b)\") {}", "a, b) 1-2;");
  check(R"(TEST_CASE("\"\\\t\101\x41\u00f6\u20ac\U0001F600\?") {})", "\"\\\tAAö€😀? 1-1;");
  check(R"-(TEST_CASE(R"x(\t")x") {})-", "\\t\" 1-1;");
}

TEST(TestCases, AreLeftToTheListingWhenAMacroMakesTheName) {
  check(R"(TEST_CASE(NAME) {} TEST_CASE("a " SUFFIX) {} TEST_CASE() {} MY_TEST_CASE("n") {})", "");
}

TEST(TestCases, SurviveTextThatIsBeingTyped) {
  check("TEST_CASE(\"a\") {\n  if (x) {\nTEST_CASE(\"b\"\nTEST_CASE(\"c\")", "a 1-2;c 4-4;");
  const std::string text = R"-(TEST_CASE_METHOD(F, "a\x" "\u12" R"(b)" "\) {} int main() {})-";
  for (std::size_t size = 0; size <= text.size(); ++size) {
    EXPECT_LE(runner_for_file("a.cpp")->find_tests(text.substr(0, size)).size(), 1);
  }
}

TEST(EntryPoint, IsFoundAmongTheTests) {
  check("int\nmain(int argc, char** argv) {\n  {}\n}\nTEST(A, B) {}", "!main 2-4;A.B 5-5;");
  check("auto main() -> int try {\n} catch (...) {\n}\nint x;", "!main 1-3;");
  EXPECT_EQ(runner_for_file("a.c")->find_tests("int main(void) {").size(), 1);
}

TEST(EntryPoint, IsNoDeclarationMethodOrCall) {
  check("int main();\nstruct App { int main() {} };\nint App::main() {}\nvoid f() { main(); }\n// int main() {}", "");
}

}  // namespace
}  // namespace heaplight::runners
