// Input past each limit of docs/limits.md, given to the real binary with too little memory to take it in.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "protocol/limits.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/session.h"

namespace heaplight::test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool can_cap_memory = false;  // A sanitizer reserves terabytes.
#else
constexpr bool can_cap_memory = true;
#endif

std::string many(std::size_t count, std::string_view piece) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

class OverLimit : public testing::Test {
 protected:
  Finished run_capped(const std::string& script) {
    return run_script(folder, (can_cap_memory ? "ulimit -v 400000; " : "") + script);
  }

  void check(const std::string& script, const std::string& message) {
    const Finished finished = run_capped(script);
    EXPECT_EQ(finished.status, 2) << script;
    EXPECT_THAT(finished.errors, testing::HasSubstr(message)) << script;
  }

  void check_settings(const std::string& settings, const std::string& message) {
    folder.write("heaplight.toml", settings);
    check("heaplight run -- true", message);
  }

  Scratch folder;
};

TEST_F(OverLimit, AFileIsRefusedUnread) {
  write_run(folder / "a.run", records_of("main 1"));
  check("truncate -s 5G a.run && heaplight report a.run", "a.run is too large to open: it is over 4096 MiB.");
  check("truncate -s 5G a.pprof && heaplight report a.pprof", "a.pprof is too large to open: it is over 4096 MiB.");
  check("truncate -s 1G a_test.go && heaplight test a_test.go", "a_test.go is too large to open: it is over 16 MiB.");
  check("truncate -s 1G heaplight.toml && heaplight run -- true", ".toml is too large to open: it is over 16 MiB.");
}

TEST_F(OverLimit, ALineWithoutEndIsRefused) {
  check("tr '\\0' a </dev/zero | heaplight report /dev/stdin", "one line or entry of it is over 64 MiB.");
}

TEST_F(OverLimit, AGzipBombIsRefusedEarly) {
  folder.write("part", many(64, std::string(64 << 10, '#') + '\n'));
  ASSERT_EQ(run_script(folder, "gzip -9 part").status, 0);
  folder.write("bomb.gz", many(100, folder.read("part.gz")));
  check("heaplight report bomb.gz", "bomb.gz is too large to open: it unpacks to over 500 times its size.");
}

TEST_F(OverLimit, AStackIsRefusedOnlyPastItsDepth) {
  folder.write("deep", many(limits::stack_frames, "f;") + "g 1\n");
  check("heaplight report deep", "deep is too large to open: one stack of it has over 1048576 frames.");
  folder.write("deep", many(limits::stack_frames - 1, "f;") + "g 1\n");
  EXPECT_EQ(run_script(folder, "heaplight export deep --format folded | cmp - deep").status, 0);
}

TEST_F(OverLimit, ARecordEndsItsRun) {
  std::vector<records::Record> run = records_of("main 1");
  run.pop_back();
  write_run(folder / "a.run", run);
  const Finished finished =
      run_capped(R"(printf '\377\377\377\377\7' >>a.run && truncate -s 3G a.run && heaplight report a.run)");
  EXPECT_THAT(finished.output + finished.errors, testing::HasSubstr("is damaged part of the way through"));
}

TEST_F(OverLimit, SettingsAreRefusedWithTheirLine) {
  constexpr std::size_t count = 1'000'000;
  for (const std::string& deep : {"a = " + many(count, "["), "a = " + many(count, "{a="), many(count, "a.") + "a = 1",
                                  '[' + many(count, "a.") + "a]"}) {
    check_settings("# [[[\n" + deep, "heaplight.toml:2: This is nested more than 64 deep.");
  }
  check_settings("a = [" + many(count, "0,") + ']', "heaplight.toml:1: The file has more than 500000 values.");
  check_settings(many(count, "a") + " = 1", "heaplight.toml:1: A setting's name is over 500 bytes long.");
  folder.write("heaplight.toml",
               "[[program]]\narguments = ['" + many(100, "[.") + "', \"\\\"" + many(100, "{") + "\"]");
  EXPECT_EQ(run_script(folder, "heaplight run -- true").status, 0);
}

TEST_F(OverLimit, SourceThatIsNestedTooDeeplyHidesNoOtherTest) {
  constexpr std::size_t count = 50'000;
  const std::string blocks = many(count, "{(") + many(count, ")}");
  folder.write("a_test.cpp", "void f() {" + blocks + "}\nTEST(Cpp, Found) {}");
  folder.write("a_test.go", "package a\nfunc TestGoFound(t *testing.T) {" + blocks + "}\n");
  folder.write("A.cs", many(count, "class A {") + many(count, "}") + "class Sharp { [Fact] void Found() {} }");
  folder.write("a_test.dart",
               "void main() {" + many(count, "group('a', () {") + many(count, "});") + "test('dart found', () {}); }");
  using testing::HasSubstr;
  EXPECT_THAT(run_capped("heaplight list").output, testing::AllOf(HasSubstr("Cpp.Found"), HasSubstr("TestGoFound"),
                                                                  HasSubstr("Sharp.Found"), HasSubstr("dart found")));
}

// Each of these took the square of its size, which at this size is far beyond the test's timeout.
TEST_F(OverLimit, TextThatRepeatsItselfIsReadInOnePass) {
  constexpr std::size_t count = 500'000;
  folder.write("a_test.cpp", "TEST(Cpp, Found) {}" + many(count, "R\""));
  folder.write("a_test.go", "package a\nfunc TestGoFound(t *testing.T) {" + many(count, "var type "));
  folder.write("a_test.dart", "void main() { test('dart found', () {});" + many(count / 10, "a()=>"));
  using testing::HasSubstr;
  EXPECT_THAT(run_script(folder, "heaplight list").output,
              testing::AllOf(HasSubstr("Cpp.Found"), HasSubstr("TestGoFound"), HasSubstr("dart found")));
  folder.write("log", many(count, "gc 1 @0s 0% ("));
  check("heaplight report log", "none of its gc lines is whole");
}

TEST_F(OverLimit, DartGroupsThatMultiplyFitInMemory) {
  std::string source = "void f0() { test('" + many(100'000, "a") + "', () {}); }\nvoid main() { f30(); }\n";
  for (int step = 1; step <= 30; ++step) source += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}\n", step, step - 1);
  folder.write("a_test.dart", source);
  EXPECT_THAT(run_capped("heaplight list").output, testing::HasSubstr("aaaa"));
}

TEST_F(OverLimit, LackOfMemoryIsAnErrorLikeAnyOther) {
  if (!can_cap_memory) GTEST_SKIP() << "A sanitizer cannot run under a cap on memory.";
  check("ulimit -v 150000; seq -f 'main;function%0999.0f 1' 1000000 | heaplight report /dev/stdin",
        "Heaplight ran out of memory.\nGive it more");
}

}  // namespace
}  // namespace heaplight::test
