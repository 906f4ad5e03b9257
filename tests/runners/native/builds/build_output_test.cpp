// What build tools print and record, without the tools.
#include <gmock/gmock.h>

#include "runners/native/builds/dependency_records.h"
#include "runners/native/builds/first_error.h"
#include "runners/native/symbols/source_files.h"
#include "tests/support/scratch.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(MakeDependencies, AreThePrerequisitesWithoutTheirEscapes) {
  EXPECT_THAT(make_dependencies("# a: comment\nmy\\ a.o: my\\ a.cpp \\\n b$$.h\\\r\n c\\#.h\r\n\nb$$.h:\nd.o : e:f.h"),
              ElementsAre("b$.h", "c#.h", "e:f.h", "my a.cpp"));
}

std::string words(std::initializer_list<std::uint32_t> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(std::uint32_t)};
}

TEST(NinjaDependencies, AreThoseOfTheLastWholeRecord) {
  std::string log = "# ninjadeps\n" + words({4});
  for (const char* path : {"a.o", "b.o", "x.h", "y.h"}) log += words({8}) + std::string(path, 4) + words({0});
  const auto record = [](std::uint32_t output, std::uint32_t input) {
    return words({1U << 31 | 16, output, 7, 0, input});
  };
  log += record(0, 2) + record(1, 99);
  const std::size_t before_last = log.size();
  log += record(0, 3);

  const auto read = [](std::string_view text) {
    return ninja_dependencies(text, [](std::string_view /*output*/) { return true; });
  };
  EXPECT_THAT(read(log), ElementsAre("y.h"));
  for (std::size_t size = 0; size < log.size(); ++size) {
    const bool has_first_record = size >= before_last - record(1, 99).size();
    EXPECT_EQ(read(std::string_view(log).substr(0, size)),
              has_first_record ? std::set<std::string>{"x.h"} : std::set<std::string>())
        << size;
  }
}

TEST(FirstError, IsInTheFolderThatTheToolIsIn) {
  const test::Scratch scratch;
  for (const char* name : {"a.cpp", "done/a.cpp", "sub/a.cpp"}) scratch.write(name, "");
  const std::string left = "make: Entering directory 'done'\nmake: Leaving directory 'done'\n";
  const std::string error = "a.cpp:3:1: error: no";
  EXPECT_EQ(first_error(left + error, scratch.path()), scratch / error);
  EXPECT_EQ(first_error("ninja: Entering directory `sub'\n" + left + error, scratch.path()), scratch / "sub" / error);
}

TEST(FirstError, IsTheBuildSystemsOnlyIfNoCompilerHasOne) {
  const std::string bazel = "ERROR: /w/BUILD:1:8: Compiling a.cc failed: (Exit 1): gcc failed: error executing command";
  EXPECT_EQ(first_error(bazel + "\na.cc:2:1: error: no\nFAILED", "/none"), "a.cc:2:1: error: no");
  EXPECT_EQ(first_error("Loading:\n" + bazel + "\nINFO: 1\nINFO: 2\nFAILED", "/none"), bazel);
}

TEST(LocateSource, LeadsFromBazelsFoldersToTheUsers) {
  const test::Scratch scratch;
  const fs::path root = fs::canonical(scratch.path());
  const std::string source = scratch.write(root / "work/lib/a.cc", "");
  const std::string fetched = scratch.write(root / "base/external/dep/b.cc", "");
  const fs::path outputs = root / "base/execroot/_main/bazel-out";
  fs::create_directories(outputs / "_virtual_includes");
  fs::create_symlink(source, outputs / "_virtual_includes/a.cc");
  fs::create_directory_symlink(outputs, root / "work/bazel-out");

  const auto locate = [&](const std::string& file) { return locate_source(file, root / "work"); };
  EXPECT_EQ(locate("lib/a.cc"), source);
  EXPECT_EQ(locate("/proc/self/cwd/./lib/a.cc"), source);
  EXPECT_EQ(locate("/base/sandbox/linux-sandbox/7/execroot/_main/lib/a.cc"), source);
  EXPECT_EQ(locate("/proc/self/cwd/bazel-out/_virtual_includes/a.cc"), source);
  EXPECT_EQ(locate("/proc/self/cwd/external/dep/b.cc"), fetched);
  EXPECT_EQ(locate("/proc/self/cwd/gone.cc"), "gone.cc");
  EXPECT_EQ(locate("/usr/include/stdio.h"), "/usr/include/stdio.h");
}

}  // namespace
}  // namespace heaplight::runners::native
