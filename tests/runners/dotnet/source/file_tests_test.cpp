#include "runners/dotnet/source/file_tests.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

namespace heaplight::runners::dotnet {
namespace {

/// As "NAME@LINE-END", with spaces between. A test of one line has no END.
std::string found_in(std::string_view text) {
  std::string found;
  for (const FoundTest& test : tests_in(text)) {
    found += fmt::format("{}{}@{}", found.empty() ? "" : " ", test.name, test.line);
    if (test.end_line != test.line) found += fmt::format("-{}", test.end_line);
  }
  return found;
}

std::string names_in(std::string_view text) {
  std::string names;
  for (const FoundTest& test : tests_in(text)) names += (names.empty() ? "" : " ") + test.name;
  return names;
}

std::string repeated(std::string_view piece, int count) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

TEST(CSharpSource, KnowsTheAttributesOfEachFramework) {
  for (const char* attributes :
       {"[Fact]", "[Theory, InlineData(1)]", "[Trait(\"a\", \"]\")][Fact(Skip = \"no\")]", "[SkippableFact]",
        "[WindowsTheory]", "[Test]", "[TestCase(1), TestCase(2)]", "[TestCase<int, string>(1)]",
        "[TestCaseSource(nameof(Cases))]", "[TestMethod]", "[DataTestMethod]", "[STATestMethod]", "[FactAttribute]",
        "[Xunit.Fact]", "[global::NUnit.Framework.TestAttribute()]", "[method: Fact]", "[ @Fact, ]", "[Check]"}) {
    EXPECT_EQ(names_in(fmt::format("using Check = Xunit.FactAttribute; class C {{ {} void M() {{}} }}", attributes)),
              "C.M")
        << attributes;
  }
  for (const char* attributes : {"", "[SetUp]", "[TestInitialize]", "[InlineData(Fact)]", "[Artifact]", "[Test.Data]",
                                 "[return: Fact]", "[Data<Fact>]", "[TestCategory(\"Fact\")]"}) {
    EXPECT_EQ(names_in(fmt::format("class C {{ {} void M() {{}} }}", attributes)), "") << attributes;
  }
}

TEST(CSharpSource, ATestRunsFromItsNameToTheEndOfItsBody) {
  EXPECT_EQ(found_in(R"(class C
{
    [Theory]
    [InlineData(1)]
    public async Task<(int, int)> Block(int a = 1)
    {
        [Fact] void Local() {}
    }
    [Fact] public (int a, int b) Arrow() =>
        Run(() => { return 1; });
    [Theory] public static void Generic<T>(T value) where T : class, new() {}
})"),
            "C.Block@5-8 C.Arrow@9-10 C.Generic@11");
}

TEST(CSharpSource, QualifiesNamesAsTheRuntimeDoes) {
  EXPECT_EQ(names_in(R"(namespace Shop.@event {
  namespace Inner { public sealed partial class A(Fixture f) : Base(f), IUse<Fixture> {
    public class B { [Fact] void One() {} record struct C { [Fact] void Two() {} } }
    [Fact] void @checked() {}
  }; }
  record R(int X);
  enum E { [Test] Value = 1 }
  record class G<K, [Tag(1, 2)] V> where K : class { class N { [Test] void Größe() {} } }
}
class Outside { [Test] void Three() {} })"),
            "Shop.event.Inner.A+B.One Shop.event.Inner.A+B+C.Two Shop.event.Inner.A.checked Shop.event.G`2+N.Größe "
            "Outside.Three");
  EXPECT_EQ(names_in("namespace A . B;\nusing X;\nclass C { [Fact] void M() {} }"), "A.B.C.M");
}

TEST(CSharpSource, StepsOverOtherMembers) {
  for (const char* member :
       {"int P { get; private set; } = 1;", "int[] a = { 1 }, b =\n[2];", "Func<int> f = () => { return 1; };",
        "static bool operator ==(C a, C b) { return true; }", "static bool operator <(C a, C b) => true;",
        "int this[int i] => 1;", "C() : base(new[] { 1 }) {}", "~C() {}", "event Action E { add {} remove {} }",
        "delegate void D();", "delegate*<int, void> f;", "Record record;", "[Test] int Property => 1;",
        "extension(int i) { int Twice => 2 * i; }"}) {
    EXPECT_EQ(names_in(fmt::format("class C {{ {} [Fact] void M() {{}} }}", member)), "C.M") << member;
  }
}

TEST(CSharpSource, SeesNoCodeInCommentsAndLiterals) {
  for (const char* text : {
           "/* } [Fact] void No() { */",
           "// }\n",
           R"('}', '\'', '"', '\\')",
           R"("}\"}\\")",
           R"(@"\", @"""}
              #if false
              [Fact] void No() {")",
           R"x($"{{ {F("}", '"')} {(a ? "{" : $"{b}}}")} {time:h'h //}")x",
           R"x($@"{F("\"")}""}}\", @$"{new[] { "}" }[0]}")x",
           R"("""  "" } \""", """"  """ }  """", "", ""u8)",
           R"x($$"""{ "a": {{F("""}""")}} } }""", $"""{a /* """ */}""")x",
           "\n#region } don't\n",
       }) {
    // On one line with no indentation, so that only the brackets can tell.
    EXPECT_EQ(names_in(fmt::format("class C {{ void F() {{ {} }} [Fact] void M() {{}} }}", text)), "C.M") << text;
  }
}

TEST(CSharpSource, ReadsEveryBranchThatABuildMayTake) {
  EXPECT_EQ(names_in(R"(class C {
#if NET8_0
  [Fact] void New() {}
#else
  [Fact] void Old() {}
#endif
# if false // It's "off
  [Fact] void Off() { /*
  #if A
  #else
  [Fact] void StillOff() {}
  #endif
#elif true
  [Fact] void On() {}
#else
  [Fact] void Never() {}
#endif
  [Fact]
#if ASYNC
  async Task Either() {
#else
  void Either() {
#endif
  }
  [Fact] void Last() {}
})"),
            "C.New C.Old C.On C.Either C.Last");
}

TEST(CSharpSource, FindsMain) {
  EXPECT_THAT(tests_in("class P {\n static async Task<int> Main(string[] args) {\n }\n}"),
              testing::ElementsAre(FoundTest{"Main", 2, 3, true}));
  EXPECT_EQ(found_in("namespace N; struct P { public static void Main() => Run(); }"), "Main@1");
  EXPECT_EQ(found_in(R"(class P {
  void Main() {}
  static void Main(int a) {}
  static void Main(string[] a, int b) {}
  static void Main<T>() {}
})"),
            "");
}

TEST(CSharpSource, TopLevelStatementsAreMain) {
  EXPECT_THAT(tests_in(R"(#!/usr/bin/env dotnet
using System;
var record = new Order();
if (record is { }) { Run(); }
static void Run() {
}
record Order { static void Main() {} })"),
              testing::ElementsAre(FoundTest{"Main", 3, 6, true}));
  for (const char* statement :
       {"using var a = F();", "using (F()) {}", "using A.B c = F();", "await using var a = F();", "record.Save();",
        "return 3;", "new A().B();", "global::A.B();"}) {
    EXPECT_EQ(found_in(statement), "Main@1") << statement;
  }
  EXPECT_EQ(found_in(R"(extern alias Old;
global using static System.Math;
using static System.Collections.Generic.Comparer<(int, int)>;
using Pair = (int A, int B);
using unsafe Pointer = int*;;
[assembly: Tag("a")]
delegate void D();
file static class C {})"),
            "");
}

constexpr std::string_view before_edit = R"(using Xunit;

namespace Shop
{
    public class A
    {
        [Fact]
        public void First()
        {
            BODY
        }

        MEMBER

        [Fact]
        public void Second()
        {
            BODY
        }
    }

    public class B
    {
        [Fact] public void Third() { }
    }
}
)";

std::string with(std::string text, std::string_view mark, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += replacement.size()) {
    text.replace(at, mark.size(), replacement);
  }
  return text;
}

std::string edited(std::string_view body, std::string_view member) {
  return with(with(std::string(before_edit), "BODY", body), "MEMBER", member);
}

constexpr std::string_view all_three = "Shop.A.First@8-11 Shop.A.Second@16-19 Shop.B.Third@24";

TEST(CSharpSource, CodeThatIsBeingTypedHidesNoTest) {
  const std::string_view body = R"(if (a[0] == '}') { Run($"{b} c", () => { }); })";
  for (std::size_t size = 0; size <= body.size(); ++size) {
    EXPECT_EQ(names_in(edited(body.substr(0, size), "")), names_in(edited("", ""))) << body.substr(0, size);
  }
  const std::string_view member = "[Tag(1)] private static List<int> Make(int[] a) { return [1]; } int b = F(2);";
  for (std::size_t size = 0; size <= member.size(); ++size) {
    EXPECT_EQ(found_in(edited("", member.substr(0, size))), all_three) << member.substr(0, size);
  }
  EXPECT_EQ(found_in(edited("if (a) { Run(", "")), all_three);
  EXPECT_EQ(found_in(edited("}", "")), all_three);
  EXPECT_EQ(found_in(edited("Run());", "}")), all_three);
  EXPECT_EQ(found_in(with(edited("", ""), "using Xunit;", "using Xun")), all_three);
}

TEST(CSharpSource, ReadsAFileAsWindowsSavesIt) {
  EXPECT_EQ(found_in("\uFEFF" + with(edited("", ""), "\n", "\r\n")), all_three);
  EXPECT_EQ(found_in(with(edited("Run(", ""), "    ", "\t")), all_three);
  EXPECT_EQ(found_in(with(edited("", ""), " ", "\u00A0")), all_three);
}

TEST(CSharpSource, AnyTextGivesOrderedLinesWithinIt) {
  constexpr std::array pieces{"{", "}",  "(",       ")",      "[",         "]",       "\"",      "$\"",  "@\"",
                              "'", "\\", "\"\"\"",  "/*",     "\n",        "\n#if A", "\n#else", "=>",   ";",
                              "<", "=",  "class C", "[Fact]", "namespace", "using ",  "public ", "\xC2", "operator"};
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    std::string text = edited("Run();", "static void Main() {}");
    for (int edit = 0; edit < 4; ++edit)
      text.replace(random() % text.size(), random() % 6, pieces[random() % pieces.size()]);
    text.resize(text.size() - random() % 2 * (random() % text.size()));
    int previous = 1;
    for (const FoundTest& test : tests_in(text)) {
      ASSERT_LE(previous, test.line) << text;
      ASSERT_LE(test.line, test.end_line) << text;
      ASSERT_LE(test.end_line, std::ranges::count(text, '\n') + 1) << text;
      previous = test.line;
    }
  }
}

TEST(CSharpSource, EndlessNestingHarmsNothing) {
  for (const char* piece : {"class C {", "$\"{", "$$\"\"\"{{", "(", "[", "$", "\n#if A", "namespace N {", "}"}) {
    EXPECT_EQ(found_in("class A { [Fact] void M() {} }" + repeated(piece, 100'000)), "A.M@1") << piece;
  }
}

}  // namespace
}  // namespace heaplight::runners::dotnet
