// That stacks are whole, and name the right functions and lines, however the program was built.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "runners/native/symbols/elf_file.h"
#include "runners/native/symbols/function_name.h"
#include "tests/runners/native/recording/recorded_run.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using testing::HasSubstr;

/// The compiler, then its flags.
class Walking : public testing::TestWithParam<Words> {};

TEST_P(Walking, AgreesWithLibunwind) {
  REQUIRE_TOOL(GetParam().front());
  const Scratch scratch;
  Words words{"stack_shapes.cpp", "-fPIE", "-pie", "-Wl,--no-as-needed", "-lgcc_s", HEAPLIGHT_LIBUNWIND};
  words.insert(words.end(), GetParam().begin() + 1, GetParam().end());
  const std::string program = compile(scratch, "shapes", words, GetParam().front());
  const RecordedRun run = record_run({{program}});
  ASSERT_TRUE(run.end.status.succeeded());

  std::map<std::string, std::int64_t> expected;
  std::istringstream lines(run.output);
  std::int64_t size = 0;
  for (std::string calls; lines >> size && std::getline(lines, calls);) expected[calls] += size;

  std::map<std::string, std::int64_t> found;
  for (const RecordedSite& site : run.sites) {
    if (site.frames.back().name != "allocate") continue;
    std::string calls;
    for (const RecordedFrame& frame : std::span(site.frames).first(site.frames.size() - 1)) {
      if (frame.module == program && !frame.is_inlined) calls += fmt::format(" {}", frame.address);
    }
    found[calls] += site.values.at("alloc_space");
  }
  EXPECT_GT(expected.size(), 2000);
  EXPECT_EQ(found, expected);
}

INSTANTIATE_TEST_SUITE_P(Stacks, Walking,
                         testing::Values(Words{"g++"}, Words{"g++", "-O0"}, Words{"g++", "-fno-omit-frame-pointer"},
                                         Words{"clang++"}));

/// The user's frames of the one allocation in inlining.cpp, as "name:line".
std::string frames_in(const RecordedRun& run, const std::string& program) {
  std::string text;
  for (const RecordedSite& site : run.sites) {
    for (const RecordedFrame& frame : site.frames) {
      if (frame.module != program || frame.is_system) continue;
      text += fmt::format("{} {}:{}\n", frame.name, std::filesystem::path(frame.file).filename().string(), frame.line);
      if (!frame.file.empty()) {
        EXPECT_TRUE(std::filesystem::exists(frame.file)) << frame.file;
      }
    }
  }
  return text;
}

void check_all_frames(const std::string& program) {
  const RecordedRun run = record_run({{program}});
  EXPECT_EQ(frames_in(run, program),
            "main inlining.cpp:26\n"
            "shop::check_out inlining.cpp:19\n"
            "shop::check_out::{lambda#1}::operator() inlining.cpp:18\n"
            "shop::fill inlining.cpp:15\n"
            "shop::(anonymous namespace)::Basket::reserve inlining.cpp:10\n");
  EXPECT_EQ(run.site_in("shop::(anonymous namespace)::Basket::reserve").frames.back().full_name,
            "shop::(anonymous namespace)::Basket::reserve(int)");
  EXPECT_EQ(run.notes, "");
  EXPECT_TRUE(runners::native::has_debug_information(program));
}

class Symbols : public testing::TestWithParam<Words> {};

TEST_P(Symbols, NameInlinedFunctionsAndTheirLines) {
  REQUIRE_TOOL(GetParam().front());
  const Scratch scratch;
  Words words(GetParam().begin() + 1, GetParam().end());
  words.emplace_back("inlining.cpp");
  check_all_frames(compile(scratch, "program", words, GetParam().front()));
}

INSTANTIATE_TEST_SUITE_P(Stacks, Symbols,
                         testing::Values(Words{"g++"}, Words{"g++", "-O0"}, Words{"g++", "-gdwarf-4"},
                                         Words{"g++", "-gsplit-dwarf"}, Words{"g++", "-gsplit-dwarf", "-gdwarf-4"},
                                         Words{"g++", "-gz", "-no-pie"}, Words{"g++", "-flto"},
                                         Words{"g++", "-static-libstdc++", "-ffunction-sections", "-Wl,--gc-sections"},
                                         Words{"clang++"}, Words{"clang++", "-O0"}, Words{"clang++", "-gsplit-dwarf"}));

class TailCalls : public testing::TestWithParam<Words> {};

TEST_P(TailCalls, ArePutBackAsFarAsTheyAreCertain) {
  REQUIRE_TOOL(GetParam().front());
  const Scratch scratch;
  const std::string program = compile(scratch, "program", {"tail_calls.cpp", GetParam().back()}, GetParam().front());
  // Clang does not describe a jump to `malloc`, so it cannot be told that `make` leads there.
  const std::string last_of_chain = GetParam().front() == "g++" ? "make tail_calls.cpp:6\n" : "";
  EXPECT_EQ(frames_in(record_run({{program}}), program),
            "main tail_calls.cpp:23\nforward tail_calls.cpp:11\n" + last_of_chain +
                "main tail_calls.cpp:24\neither tail_calls.cpp:14\nstays tail_calls.cpp:8\n"
                "main tail_calls.cpp:25\nambiguous tail_calls.cpp:18\n");
}

INSTANTIATE_TEST_SUITE_P(Stacks, TailCalls,
                         testing::Values(Words{"g++", "-gdwarf-5"}, Words{"g++", "-gdwarf-4"},
                                         Words{"g++", "-gsplit-dwarf"}, Words{"clang++", "-gdwarf-5"}));

TEST(DebugFile, IsFoundByItsLinkUnlessItIsFromAnotherBuild) {
  for (const std::string build_id : {"-Wl,--build-id", "-Wl,--build-id=none"}) {
    const Scratch scratch;
    const std::string program = compile(scratch, "program", {"inlining.cpp", build_id});
    output_of(scratch, {"objcopy", "--only-keep-debug", "program", "program.debug"});
    output_of(scratch, {"objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", "program"});
    check_all_frames(program);

    compile(scratch, "program.debug", {"inlining.cpp", build_id, "-O0"});
    EXPECT_FALSE(runners::native::has_debug_information(program));
  }
}

TEST(MissingDebugInformation, LeavesNamesFromTheSymbolTableAndANote) {
  const Scratch scratch;
  const std::string program = compile(scratch, "program", {"inlining.cpp", "-g0"});
  const RecordedRun run = record_run({{program}});
  EXPECT_EQ(frames_in(run, program), "main :0\nshop::check_out :0\nshop::check_out::{lambda#1}::operator() :0\n");
  EXPECT_THAT(run.notes, HasSubstr("warning: " + program + " has no debug information"));
  EXPECT_THAT(run.notes, HasSubstr("Compile it with -g"));
}

TEST(MissingDebugInformation, LeavesAddressesInAStrippedProgram) {
  const Scratch scratch;
  const std::string program = compile(scratch, "program", {"inlining.cpp", "-s"});
  EXPECT_THAT(frames_in(record_run({{program}}), program), testing::MatchesRegex("(program\\+0x[0-9a-f]+ :0\n){4}"));
}

TEST(MissingDebugInformation, ALostSplitFileIsNoted) {
  const Scratch scratch;
  const std::string object = compile(scratch, "part.o", {"inlining.cpp", "-c", "-gsplit-dwarf"});
  const std::string program = compile(scratch, "program", {object});
  std::filesystem::remove(scratch / "part.dwo");
  const RecordedRun run = record_run({{program}});
  EXPECT_THAT(run.notes, HasSubstr(".dwo files are gone"));
  EXPECT_THAT(frames_in(run, program), HasSubstr("shop::check_out inlining.cpp:19\n"));
}

TEST(FunctionName, HasNeitherReturnTypeNorParameters) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"main", "main"},
      {"parse.cold", "parse"},
      {"_Znot a symbol", "_Znot a symbol"},
      {"_ZN4shop4Cart3addEi.isra.0.cold", "shop::Cart::add"},
      {"_ZNKR4shop4Cart4nameB5cxx11Ev", "shop::Cart::name"},
      {"_ZN12_GLOBAL__N_14growEi", "(anonymous namespace)::grow"},
      {"_Z3maxIjET_S0_S0_", "max<unsigned int>"},
      {"_Z4makeIiESt6vectorIT_SaIS1_EEv", "make<int>"},
      {"_Z4callIFviEEvPT_", "call<void (int)>"},
      {"_Z4pickIiEPFvT_Ev", "pick<int>"},
      {"_Z4nextIiEDTplfp_Li1EET_", "next<int>"},
      {"_ZN1AclEv", "A::operator()"},
      {"_ZN1AltERKS_", "A::operator<"},
      {"_ZN1AptEv", "A::operator->"},
      {"_ZlsIiER1AS1_T_", "operator<< <int>"},
      {"_ZNK1AcvjEv", "A::operator unsigned int"},
      {"_Znam", "operator new[]"},
      {"_Z12operator_sumv", "operator_sum"},
      {"_ZZNK1A3runEiENKUlcE0_clEc", "A::run::{lambda#2}::operator()"},
  };
  for (const auto& [symbol, name] : names) EXPECT_EQ(runners::native::name_of_symbol(symbol).qualified, name) << symbol;
  EXPECT_EQ(runners::native::name_of_symbol("_ZN4shop4Cart3addEi.part.0").full, "shop::Cart::add(int)");
}

}  // namespace
}  // namespace heaplight::test
