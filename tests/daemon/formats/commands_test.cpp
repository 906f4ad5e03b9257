// Importing, exporting and merging, as a user does them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "daemon/workspace/profile_source.h"
#include "runners/native/symbols/elf_file.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/daemon/session.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Files : public testing::Test {
 protected:
  Files() { write_run(folder / "a.run", records_of("main;parse@4 100 2")); }

  void check(const std::string& script, const std::string& output,
             const testing::Matcher<std::string>& errors = testing::_) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(std::pair(finished.status, finished.output), std::pair(0, output)) << script << '\n' << finished.errors;
    EXPECT_THAT(finished.errors, errors) << script;
  }

  void check_error(const std::string& script, const std::string& message) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(finished.status, 2) << script;
    EXPECT_THAT(finished.errors, HasSubstr(message)) << script;
  }

  std::shared_ptr<const profile::Profile> open(const std::string& file, const std::optional<std::string>& binary = {}) {
    return workspace::open_profile({folder / file, binary, {folder.path()}});
  }

  /// The end of the stack that heap_writer.cpp prints.
  static std::string written_stack() {
    std::ifstream source(HEAPLIGHT_SOURCE_DIR "/tests/daemon/formats/programs/heap_writer.cpp");
    std::vector<int> marked;
    std::string line;
    for (int number = 1; std::getline(source, line); ++number) {
      if (line.ends_with("marked line.")) marked.push_back(number);
    }
    return fmt::format("main@{};shop::report@{};~shop::print_sample@{} 64\n", marked.at(2), marked.at(1), marked.at(0));
  }

  Scratch folder;
};

TEST_F(Files, AreToldApartByContentThroughPipesAndGzip) {
  const std::string fold = " | heaplight export /dev/stdin --format folded";
  check("heaplight export a.run --format pprof --metric alloc_objects" + fold, "main;parse 2\n");
  check("heaplight export a.run --format pprof | gzip -d" + fold, "main;parse 100\n");
  check("gzip -c a.run" + fold, "main;parse 100\n");
  check("head -c -1 a.run" + fold, "main;parse 100\n", HasSubstr("/dev/stdin was cut off"));
  check_error("head -c 10 a.run" + fold, "/dev/stdin was cut off before its first record");
  check("echo 'main;_ZN4shop4Cart3addEi 3'" + fold, "main;shop::Cart::add 3\n");
}

TEST_F(Files, GetAClearErrorAndNoOutput) {
  check_error("touch empty; heaplight export empty --format pprof -o out", "empty is empty.");
  check_error("heaplight export a.run --format pprof | head -c 60 > cut; heaplight report cut", "cut was cut off");
  check_error("echo 'a;b 1' > b; heaplight export b --format pprof -o out --metric cpu",
              "`cpu`.\nUse one of: samples.");
  check_error("heaplight export a.run --format proto -o out", "Use --format pprof.");
  check_error("heaplight merge -o out a.run b", "b has no metric in common");
  check_error("heaplight report server:6060/debug/pprof/heap", "Start a URL with http://");
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_F(Files, ThatAreBinaryAreKeptFromATerminal) {
  for (const std::string output : {"", " -o /dev/tty"}) {
    Session session(folder, "heaplight export a.run --format pprof" + output, Session::Line::terminal);
    EXPECT_THAT(session.read_rest(), AllOf(HasSubstr("not for a terminal"), HasSubstr("-o profile.pb.gz")));
    EXPECT_EQ(session.wait(), 2);
  }
}

TEST_F(Files, OfAnyKindMergeEvenIntoOneOfThem) {
  check("heaplight export a.run --format pprof -o b && head -c -1 a.run > cut && heaplight merge -o a.run a.run b cut",
        "", AllOf(HasSubstr("cut was cut off"), HasSubstr("Merged 3 profiles into a.run")));
  check("heaplight export a.run --format folded; ls -A | grep -c tmp || true", "main;parse 300\n0\n",
        HasSubstr("cut was cut off"));
}

TEST_F(Files, ThatAreMergedSurviveAFullDisk) {
  check_error("seq -f 'main;f%g 1' 2000 > b; cp b before; ulimit -f 4; heaplight merge -o b b b", "Cannot write b");
  EXPECT_EQ(folder.read("b"), folder.read("before"));
}

TEST_F(Files, FromAnotherMachineLeadToTheSourcesHere) {
  const std::string source = folder.write("checkout/src/app.cpp", "");
  check("heaplight export a.run --format pprof -o b", "");
  for (const char* file : {"a.run", "b"}) {
    const auto profile = open(file);
    EXPECT_EQ(profile->files[function_named(*profile, "parse").file], source);
  }
}

TEST_F(Files, WithoutNamesGetThemFromTheBinary) {
  for (const std::string program : {HEAP_WRITER_MOVABLE, HEAP_WRITER_FIXED}) {
    check(fmt::format("'{0}' > heap && cp '{0}' renamed", program), "");
    EXPECT_THAT(stacks_of(*open("heap", program)), EndsWith(written_stack()));
    EXPECT_THAT(stacks_of(*open("heap", folder / "renamed")), EndsWith(written_stack()));
    // The file that the map names has no build id to vouch for it.
    EXPECT_THAT(stacks_of(*open("heap")), AllOf(HasSubstr("heap_writer_"), Not(HasSubstr("shop::"))));
    EXPECT_THAT(notes_of(*open("heap")), HasSubstr("no function names"));
  }
  check_error("heaplight report heap --binary nowhere", "There is no file nowhere.");
  check_error("heaplight report heap --binary heap", "heap is not an ELF executable");
}

TEST_F(Files, WithoutAMemoryMapGetNamesOnlyFromAProgramAtAFixedAddress) {
  check("'" HEAP_WRITER_FIXED "' | head -n 2 > fixed; '" HEAP_WRITER_MOVABLE "' | head -n 2 > movable", "");
  EXPECT_THAT(stacks_of(*open("fixed", HEAP_WRITER_FIXED)), AllOf(EndsWith(written_stack()), Not(HasSubstr("+0x"))));
  EXPECT_THAT(notes_of(*open("movable", HEAP_WRITER_MOVABLE)), HasSubstr("None of the profile's addresses is in"));
}

TEST_F(Files, WithoutNamesGetThemFromTheirOwnBuildOnly) {
  const auto binary = runners::native::ElfFile::open(HEAP_WRITER_FIXED);
  std::string build_id;
  for (const unsigned char byte : binary->build_id()) build_id += fmt::format("{:02x}", byte);
  const auto write_profile = [&](const std::string& id) {
    check(fmt::format("'{0}' | head -n 2 > heap; printf 'MAPPED_LIBRARIES:\\n400000-800000: %s {1}\\n' '{0}' >> heap",
                      HEAP_WRITER_FIXED, id),
          "");
  };
  write_profile(build_id);
  EXPECT_THAT(stacks_of(*open("heap")), EndsWith(written_stack()));
  EXPECT_THAT(error_of([&] { open("heap", HEAP_WRITER_MOVABLE); }), HasSubstr("their build ids differ"));
  write_profile("00" + build_id);
  EXPECT_THAT(stacks_of(*open("heap")), Not(HasSubstr("shop::")));
}

}  // namespace
}  // namespace heaplight::test
