// Framing, the JSON binding, and mending text.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "protocol/framing.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::messages {
namespace {

using namespace std::string_literals;

/// The bodies and errors that `input` yields must not depend on how it is cut up.
void check_unframing(std::string_view input, const std::vector<std::string>& expected) {
  for (const std::size_t piece : {input.size(), std::size_t{1}, std::size_t{7}}) {
    Unframer unframer;
    std::vector<std::string> items;
    for (std::size_t at = 0; at < input.size(); at += piece) {
      unframer.feed(input.substr(at, piece));
      while (const auto item = unframer.next()) {
        items.push_back(item->index() == 0 ? std::get<0>(*item) : "! "s + std::get<1>(*item).what());
      }
    }
    EXPECT_EQ(items, expected) << "in pieces of " << piece;
  }
}

TEST(Framing, SplitsMessages) {
  check_unframing(with_framing("{}") + with_framing("") + with_framing("é\r\n\r\n"), {"{}", "", "é\r\n\r\n"});
}

TEST(Framing, AcceptsOtherHeadersAnyCaseAndBareLineFeeds) {
  check_unframing("\r\nContent-Type: application/json\ncontent-length:2 \n\nab", {"ab"});
}

TEST(Framing, ReportsABadHeaderOnceAndFindsTheNextMessage) {
  const auto check_recovery = [](const std::string& bad, const std::string& cause) {
    check_unframing(bad + with_framing("next"), {"! " + cause, "next"});
  };
  check_recovery("Content-Length: -1\r\n\r\n{}", "The Content-Length `-1` is not a number of bytes.");
  check_recovery("Content-Length: 99999999999\r\n\r\n{}",
                 "A message of 99999999999 bytes is over the limit of 64 MiB.");
  check_recovery("Content-Type: text\r\n\r\n{}", "A message has no Content-Length header.");
  check_recovery("hello\r\n", "A header has no colon.");
  check_recovery(R"({"text": "Content-Length: x"})", "The input has other text where a header should be.");
  check_recovery(std::string(5000, 'x'), "The input has other text where a header should be.");
}

TEST(Framing, RecoversFromALengthThatIsTooSmall) {
  check_unframing("Content-Length: 3\r\n\r\n[1,2]" + with_framing("next"),
                  {"[1,", "! The input has other text where a header should be.", "next"});
}

template <class Params>
std::string round_trip(const char* text) {
  try {
    return to_json_text(decoded<Params>(JsonReader(Json::parse(text), "params")));
  } catch (const DecodeError& error) {
    return error.what() + " "s + error.next_step();
  }
}

TEST(Binding, ReadsNullAsAbsentAndOmitsWhatIsAbsent) {
  EXPECT_EQ(round_trip<TreeParams>(R"({"run": "1", "query": null, "limit": 3.0, "expanded": [["a"], []], "new": 1})"),
            R"({"expanded":[["a"],[]],"limit":3,"run":"1"})");
}

TEST(Binding, NamesTheFieldThatIsWrong) {
  EXPECT_EQ(round_trip<TreeParams>("{}"), "`params.run` is missing. Send a string.");
  EXPECT_EQ(round_trip<TreeParams>("[]"), "`params` is an array. Send an object.");
  EXPECT_EQ(round_trip<TreeParams>(R"({"run": "1", "expanded": [[], ["a", 5]]})"),
            "`params.expanded[1][1]` is 5. Send a string.");
  EXPECT_EQ(round_trip<TreeParams>(R"({"run": "1", "limit": 1e30})"), "`params.limit` is 1e+30. Send a whole number.");
  EXPECT_EQ(round_trip<Note>(R"({"level": "loud"})"),
            R"(`params.level` is "loud". Send one of "info", "warning", "undercount".)");
}

TEST(Binding, WritesAnyBytesAsAscii) {
  EXPECT_EQ(to_json_text(Output{"1", "\xFF\x1B\xC2\x9B"}), R"({"run":"1","text":"\ufffd\u001b\u009b"})");
}

TEST(Text, ReadsEveryEncodingAlike) {
  for (const std::string& bytes :
       {"ab é\n😀"s,
        "\xEF\xBB\xBF"
        "ab é\r\n😀"s,
        "ab é\r😀"s,
        "\xFF\xFE"
        "a\0b\0 \0\xE9\0\r\0\n\0\x3D\xD8\0\xDE"s,
        "\xFE\xFF\0a\0b\0 \0\xE9\0\n\xD8\x3D\xDE\0"s, "a\0b\0 \0\xE9\0\n\0\x3D\xD8\0\xDE"s}) {
    EXPECT_EQ(decode_text(bytes), "ab é\n😀");
  }
}

TEST(Text, KeepsTheLinesAroundInvalidBytes) { EXPECT_EQ(decode_text("caf\xE9\n\xC0\x80\n"), "caf�\n��\n"); }

TEST(Text, LeavesATerminalNothingToObey) { EXPECT_EQ(printable("a\x1B[2J\n\x7F\xC2\x9B…"), "a�[2J���…"); }

TEST(Text, HoldsBackHalfACharacter) {
  EXPECT_EQ(whole_characters_size("a\xE2\x80"), 1);
  EXPECT_EQ(whole_characters_size("a…"), 4);
}

TEST(Text, MendsAnyBytesIntoTextThatJsonAccepts) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random() % 12, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string text = decode_text(bytes);
    EXPECT_EQ(Json::parse(Json(text).dump()), valid_utf8(text));
  }
}

}  // namespace
}  // namespace heaplight::messages
