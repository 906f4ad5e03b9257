// Folded stacks, pprof's legacy text forms, and files that are neither.
#include <gmock/gmock.h>

#include <random>

#include "daemon/formats/stack_trie.h"
#include "daemon/formats/system_code.h"
#include "tests/daemon/formats/imported.h"

namespace heaplight::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

void check(const std::string& file, const std::string& stacks, const testing::Matcher<std::string>& notes = IsEmpty()) {
  const auto profile = imported(file);
  EXPECT_EQ(stacks_of(*profile), stacks) << file;
  EXPECT_THAT(notes_of(*profile), notes) << file;
}

void check_error(const std::string& file, const std::string& message, formats::Limits limits = {}) {
  EXPECT_THAT(import_error(file, limits), HasSubstr(message)) << file.substr(0, 200);
}

std::string utf16(const std::string& ascii, bool is_big_endian) {
  std::string wide;
  for (const char letter : ascii) wide += is_big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

TEST(FoldedImport, AddsUpEqualStacksAndKeepsSpacesInNames) {
  check("a;b 1\na;operator new(unsigned long) 4\na;b 2\na 5\n", "a 5\na;b 3\na;operator new(unsigned long) 4\n");
  EXPECT_EQ(metrics_of(*imported("a;a;a 3\nb -1\n")), "samples/count=2");
}

TEST(FoldedImport, ReadsTheFileHoweverItWasSaved) {
  const std::string plain = "a;b 1\r\n\r\nc 2\r\n";
  for (const std::string& file :
       {plain, "a;b 1\rc 2\r"s, "a;b 1\nc 2"s, "\n  a; b;\t1 \n\nc   2.0\n"s, "\xEF\xBB\xBF" + plain,
        "a;b 1\n\xEF\xBB\xBF"s + "c +2\n", plain + '\x1A', "\xFF\xFE" + utf16(plain, false),
        "\xFE\xFF" + utf16(plain, true), utf16(plain, false), gzipped(plain),
        gzipped("a;b 1\n") + gzipped("c 2\n") + "\0\0"s}) {
    check(file, "a;b 1\nc 2\n");
  }
}

TEST(FoldedImport, TakesANameWithAControlCharacter) { check("ring\a;b 1\n", "ring\a;b 1\n"); }

TEST(FoldedImport, CountsStrayLinesInANote) {
  check("# taken on day 3\r\na;b 1\r\n\r\nwarning: lost events\r\n", "a;b 1\n",
        HasSubstr("in has 2 lines (from line 1)"));
}

TEST(FoldedImport, NeverGuessesSilentlyAtAValue) {
  check("a;b 1\na;c 2.6\n", "a;b 1\na;c 3\n", HasSubstr("1 line (line 2) with a fraction"));
  check("a;b 10 12\n", "a;b 10 12\n", HasSubstr("ending in two numbers"));
  check_error("a;b 1\na;c 1,234\n", "`1,234` on line 2 of in");
  check_error("a;b 99999999999999999999\n", "on line 1 of in is not a number");
}

TEST(Import, RefusesWhatIsNoProfile) {
  check_error("", "in is empty.");
  check_error(" \r\n\n", "in is empty.");
  check_error(gzipped(""), "in is empty.");
  check_error("<!DOCTYPE html>\n<p>Chapter 1\n", "It is an HTML page");
  check_error("\177ELF\2\1\1\0"s, "It is a program");
  for (const std::string& file :
       {"{\n\"a\": 1\n}\n"s, "Dear all,\nsee page 12\nand write back.\n"s, "\x89PNG\r\n\x1A\n\0\0"s}) {
    check_error(file, "Nor is it a pprof profile or folded stacks");
  }
  check_error("goroutine 1 [running]:\nmain.main()\n", "leave out `debug=`");
}

TEST(Import, RefusesGzipThatIsCutOffOrDamaged) {
  std::string file = gzipped("a;b 1\n");
  for (std::size_t size = 2; size < file.size(); ++size) check_error(file.substr(0, size), "in was cut off");
  file[file.size() - 6] ^= 1;
  check_error(file, "in is damaged");
}

TEST(Import, RefusesWhatIsTooLarge) {
  constexpr std::size_t mebibyte = 1 << 20;
  const std::string long_line = gzipped(std::string(2 * mebibyte, 'a'));
  check_error(long_line, "too large to open: its content is over 1 MiB", {.content_bytes = mebibyte});
  check_error(long_line, "too large to open: one line or entry of it is over 1 MiB", {.item_bytes = mebibyte});
  std::string deep_stack;
  while (deep_stack.size() < mebibyte) deep_stack += "a;";
  check_error(gzipped(deep_stack + " 1"), "too large to open: in memory", {.memory_bytes = mebibyte});
}

TEST(LegacyHeap, UnsamplesGoValuesAndKeepsASampleWithNoStack) {
  // At a rate of 1,024, a block of 1,024 bytes is seen with probability 1 - 1/e = 0.63212.
  const auto profile = imported(
      "heap profile: 11: 1058816 [21: 1069056] @ heap/2048\n"
      "10: 10240 [20: 20480] @ 0x401011 0x402021\n"
      "1: 1048576 [1: 1048576] @\n");
  EXPECT_EQ(stacks_of(*profile), "0x402020;0x401010 16199\n[no stack] 1048576\n");
  EXPECT_EQ(metrics_of(*profile),
            "inuse_space/bytes=1064775 alloc_objects/count=32 alloc_space/bytes=1080974 inuse_objects/count=16");
  EXPECT_EQ(profile->sample_bytes, 1024);
  EXPECT_EQ(profile->sites[profile::SiteId{1}].size_class, 10);
}

TEST(LegacyHeap, TakesNamesFromGoComments) {
  check(
      "heap profile: 1: 8 [1: 8] @ heap/2\n"
      "1: 8 [1: 8] @ 0x41 0x51 0x61\n"
      "#\t0x50\tmain.(*T).grow+0x1a\t/my app/t.go:12\n"
      "#\t0x60\tmain.main+0x2\t\t/my app/main.go:5\n"
      "\n# runtime.MemStats\n# Alloc = 8\n",
      "main.main@5;main.(*T).grow@12 8\n");
}

TEST(LegacyHeap, GivesGperftoolsFramesTheirModules) {
  const std::string samples =
      "heap profile:  2:  64 [  2:  64] @ heapprofile\n"
      "  2:  64 [  2:  64] @ 0x7f0000001011 0x400101 0x9\n\n";
  const std::string stacks = "0x8;app+0x400100;libz.so+0x3010 64\n";
  check(samples +
            "MAPPED_LIBRARIES:\n"
            "00400000-00401000 r-xp 00000000 08:01 12 /my bin/app (deleted)\n"
            "7f0000000000-7f0000001000 r--p 00000000 08:01 13 /lib/libz.so\n"
            "7f0000001000-7f0000002000 r-xp 00003000 08:01 13 /lib/libz.so\n",
        stacks);
  const auto brief = imported(samples +
                              "--- Memory map: ---\nbuild=/out\n"
                              "  00400000-00401000: $build/app\n"
                              "  7f0000001000-7f0000002000: /lib/libz.so (@3000) ab01\n");
  EXPECT_EQ(stacks_of(*brief), stacks);
  EXPECT_EQ(metrics_of(*brief), "space/bytes=64 objects/count=2");
  EXPECT_EQ(brief->sample_bytes, 0);
  EXPECT_EQ(function_named(*brief, "app+0x400100").module_path, "/out/app");
  EXPECT_EQ(function_named(*brief, "libz.so+0x3010").build_id, "\xAB\x01");
}

TEST(LegacyThreads, CountsThreadsByStack) {
  check("threadcreate profile: total 3\n2 @ 0x11 0x21\n1 @\n", "0x20;0x10 2\n[no stack] 1\n");
  check(
      "--- threadz 1 ---\n\n"
      "--- Thread 7f01 (name: main/1) stack: ---\n  PC: 0x10 wait\n  0x21 0x31\n"
      "--- Thread 7f02 (name: pool/2) stack: ---\n  -- same as previous thread --\n"
      "--- Thread 7f03 (name: pool/3) stack: ---\n  0x40\n",
      "0x30;0x20;0x10 2\n0x40 1\n");
}

TEST(LegacyText, SaysWhenItWasCutOff) {
  check("goroutine profile: total 3\n2 @ 0x11\n", "0x10 2\n",
        AllOf(HasSubstr("only 2 of its total of 3"), HasSubstr("cut off")));
  const std::string header = "heap profile: 1: 8 [1: 8] @ heap/2\n";
  check(header + "1: 8 [1: 8] @ 0x41", "0x40 8\n", HasSubstr("cut off"));
  check_error(header + "1: 8 [1", "in was cut off: line 2 is not a sample.");
  check_error(header + "1: 8 [1: 8] @ main\n", "in is damaged: line 2 is not a sample.");
  check_error("heap profile: 1: 8 [1: 8] @ other/2\n", "line 1 is not the header of a known kind");
}

TEST(SystemCode, IsGoOwnLibraryAndNotWhatLooksLikeIt) {
  using formats::is_system_function;
  EXPECT_TRUE(is_system_function("net/http.(*conn).serve", "/usr/local/go/src/net/http/server.go"));
  EXPECT_TRUE(is_system_function("runtime.main", "runtime/proc.go"));
  EXPECT_TRUE(is_system_function("aeshashbody", "/go/src/runtime/asm_amd64.s"));
  EXPECT_TRUE(is_system_function("strings.Repeat", ""));
  EXPECT_FALSE(is_system_function("main.main", "/home/me/src/database/main.go"));
  EXPECT_FALSE(is_system_function("shop/cart.Add", "shop/cart/cart.go"));
  EXPECT_FALSE(is_system_function("database/store.Put", "/srv/store/put.go"));
  EXPECT_FALSE(is_system_function("go.uber.org/zap.New", ""));
  EXPECT_FALSE(is_system_function("sort", "/app/src/sort/sort.c"));
}

TEST(StackTrie, GivesEqualStacksOneNodeAndOthersTheirOwn) {
  std::mt19937 random(1);
  formats::StackTrie trie;
  std::map<std::vector<std::uint32_t>, std::uint32_t> nodes;
  for (int i = 0; i < 50'000; ++i) {
    std::vector<std::uint32_t> stack(random() % 12);
    for (std::uint32_t& step : stack) step = random() % 6;
    std::uint32_t node = trie.add(stack);
    ASSERT_EQ(nodes.try_emplace(stack, node).first->second, node);
    for (; !stack.empty(); stack.pop_back(), node = trie.nodes()[node].parent)
      ASSERT_EQ(trie.nodes()[node].step, stack.back());
    ASSERT_EQ(node, 0);
  }
}

}  // namespace
}  // namespace heaplight::test
