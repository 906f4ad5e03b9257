#include "daemon/profile/line_match.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <string>

namespace heaplight::profile {
namespace {

/// Each letter is a line, and `_` a blank one. The result has each line's new number, with `~` if it was edited.
std::string matched(std::string_view before, std::string_view after) {
  const auto hashes = [](std::string_view letters) {
    std::string text;
    for (const char letter : letters) (text += letter == '_' ? ' ' : letter) += '\n';
    return hash_lines(text);
  };
  std::string text;
  for (const MatchedLine& match : match_lines(hashes(before), hashes(after))) {
    text += (text.empty() ? "" : " ") + std::to_string(match.line) + (match.is_edited ? "~" : "");
  }
  return text;
}

TEST(LineHashes, AreThoseThatStoredRunsHave) {
  EXPECT_EQ(hash_lines("a\n\nfoobar"), (LineHashes{0xE40C292C, 0x811C9DC5, 0xBF9CF968}));
}

TEST(LineHashes, IgnoreSpacingAndLineEnds) {
  EXPECT_EQ(hash_lines("\tint a = 1;\r\n}\r\n"), hash_lines("int a=1;\n  }"));
}

TEST(LineMatch, FollowsInsertionsAndRemovals) {
  EXPECT_EQ(matched("abc", "xyabc"), "3 4 5");
  EXPECT_EQ(matched("abc", "ac"), "1 0 2");
  EXPECT_EQ(matched("abc", ""), "0 0 0");
  EXPECT_EQ(matched("", "abc"), "");
}

TEST(LineMatch, PairsEditedLines) {
  EXPECT_EQ(matched("abc", "axc"), "1 2~ 3");
  EXPECT_EQ(matched("abcd", "xaYd"), "2 3~ 0 4");
  EXPECT_EQ(matched("abc", "a_xc"), "1 3~ 4");
}

TEST(LineMatch, KeepsARepeatedLineWithTheUniqueOnesAroundIt) {
  EXPECT_EQ(matched("f{n}", "g{n}f{n}"), "5 6 7 8");
  EXPECT_EQ(matched("f{n}g{n}", "g{n}"), "0 0 0 0 1 2 3 4");
}

TEST(LineMatch, FollowsCodeThatMoved) { EXPECT_EQ(matched("fa}gbc}", "gbc}fa}"), "5 6 7 1 2 3 4"); }

TEST(LineMatch, AlignsLinesOfWhichNoneIsUnique) { EXPECT_EQ(matched("xababy", "pqababr"), "1~ 3 4 5 6 7~"); }

TEST(LineMatch, NeverGivesALineTwiceOrCallsOtherTextUnedited) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 2000; ++round) {
    const auto version = [&] {
      LineHashes lines(random() % 30);
      for (std::uint32_t& line : lines) line = random() % (2 + round % 40);
      return lines;
    };
    const LineHashes before = version();
    const LineHashes after = version();
    const std::vector<MatchedLine> matches = match_lines(before, after);
    const std::vector<MatchedLine> with_itself = match_lines(before, before);
    std::set<std::uint32_t> taken;
    for (std::size_t i = 0; i < before.size(); ++i) {
      ASSERT_EQ(with_itself.at(i).line, i + 1);
      if (matches.at(i).line == 0) continue;
      ASSERT_TRUE(taken.insert(matches[i].line).second);
      ASSERT_EQ(matches[i].is_edited, before[i] != after.at(matches[i].line - 1));
    }
  }
}

TEST(LineMatch, CopesWithFilesTooLargeForATable) {
  LineHashes before(200'000);
  std::iota(before.begin(), before.end(), 0);
  LineHashes after = before;
  after.insert(after.begin() + 100'000, 3, 7);
  after.erase(after.begin());
  EXPECT_EQ(match_lines(before, after).back().line, after.size());

  for (std::uint32_t& line : before) line %= 2;
  for (std::uint32_t& line : after) line %= 3;
  EXPECT_EQ(match_lines(before, after).size(), before.size());
}

}  // namespace
}  // namespace heaplight::profile
