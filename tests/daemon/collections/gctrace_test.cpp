// Reading Go's gctrace logs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "daemon/views/collections.h"
#include "daemon/views/timeline.h"
#include "tests/daemon/formats/imported.h"

namespace heaplight::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::int64_t mebibyte = 1 << 20;

/// It takes 4 ms, and leaves as many MB live as its number.
std::string gc(int number, double seconds) {
  return fmt::format("gc {0} @{1:.3f}s 2%: 1+2+1 ms clock, 2+1/2/3+2 ms cpu, 50->60->{0} MB, 70 MB goal, 2 P", number,
                     seconds);
}

std::string log_of(std::initializer_list<std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::vector<messages::CollectionRow> rows_of(const std::string& log) {
  return views::collections(*imported(log), {}).rows;
}

/// `NUMBER@MILLISECONDS` for each collection.
void check_order(const std::string& log, const std::string& expected) {
  std::string text;
  for (const auto& row : rows_of(log)) text += fmt::format("{}{}@{}", text.empty() ? "" : " ", row.number, row.time_ms);
  EXPECT_EQ(text, expected) << log;
}

std::string phases_of(const messages::CollectionRow& row) {
  std::string text;
  for (const messages::Phase& phase : row.phases) {
    text += fmt::format("{}{} {} {}{}\n", phase.is_part ? "  " : "", phase.name,
                        phase.clock_ms ? fmt::to_string(*phase.clock_ms) : "-", phase.cpu_ms.value_or(-1),
                        phase.is_pause ? " pause" : "");
  }
  return text;
}

std::vector<std::int64_t> readings_of(const std::string& log, const std::string& label) {
  const auto profile = imported(log);
  std::vector<std::int64_t> values;
  for (const profile::Gauge& gauge : profile->gauges) {
    for (std::size_t i = 0; gauge.label == label && i < gauge.readings.size(); ++i) {
      values.push_back(gauge.readings[static_cast<profile::ReadingId>(i)].value);
    }
  }
  return values;
}

TEST(Gctrace, ReadsEveryFigureOfALine) {
  const auto row =
      rows_of(
          "gc 7 @12.345s 3%: 0.021+140+0.25 ms clock, 0.16+0.5/3.25/120+2 ms cpu, 310->322->150 MB, 330 MB goal, 8 P\n")
          .at(0);
  EXPECT_EQ(std::tuple(row.number, row.time_ms, row.cpu_percent, row.processors, row.is_forced),
            std::tuple(7, 12'345, 3, 8, false));
  EXPECT_EQ(std::tuple(row.heap_before, row.heap_at_end, row.heap_after, row.heap_goal),
            std::tuple(310 * mebibyte, 322 * mebibyte, 150 * mebibyte, 330 * mebibyte));
  EXPECT_EQ(std::tuple(row.duration_ms, row.pause_ms, row.cpu_ms), std::tuple(140.271, 0.271, 125.91));
  EXPECT_EQ(phases_of(row),
            "Sweep termination 0.021 0.16 pause\n"
            "Mark and scan 140 123.75\n"
            "  Assist - 0.5\n"
            "  Background - 3.25\n"
            "  Idle - 120\n"
            "Mark termination 0.25 2 pause\n");
}

TEST(Gctrace, ReadsTheLinesOfOtherVersions) {
  EXPECT_EQ(
      phases_of(rows_of("gc 1 @0.1s 1%: 1+2+3+4+5 ms clock, 6+7+0+1/2/3+9 ms cpu, 5->5->3 MB, 4 MB goal, 8 P").at(0)),
      "Sweep termination 1 6 pause\nScan 2 7\nSynchronize 3 0\nMark 4 6\n"
      "  Assist - 1\n  Background - 2\n  Idle - 3\nMark termination 5 9 pause\n");
  const auto row = rows_of(
                       "gc 2 @0.1s 1% (checking for goroutine leaks): 1+2+3 ms clock, 1+0/1/0+3 ms cpu, 7->7->3 MB, "
                       "8532210231539 MB goal, 1 MB stacks, 0 MB globals, 4 P (forced)")
                       .at(0);
  EXPECT_EQ(std::tuple(row.heap_after, row.heap_goal, row.processors, row.is_forced),
            std::tuple(3 * mebibyte, std::nullopt, 4, true));
}

TEST(Gctrace, ReadsLinesThatALoggerHasWrapped) {
  for (const char* form : {"2026-01-05T10:00:00.123456789Z stderr F {}\n", "Jan 05 10:00:00 host app[812]: {}\r\n",
                           "web-1  | {}\n", "\x1B[31m{}\x1B[0m\n", "level=info msg=\"{}\" stream=stderr\n",
                           "{{\"MESSAGE\":\"{}\"}}\n", "\xEF\xBB\xBF{}\r"}) {
    const std::string log = fmt::format(fmt::runtime(form), gc(1, 1)) + fmt::format(fmt::runtime(form), gc(2, 2));
    check_order(log, "1@1000 2@2000");
    check_order(gzipped(log), "1@1000 2@2000");
    EXPECT_EQ(rows_of(log).at(1).is_forced, false) << log;
  }
  check_order(
      R"({"log":"gc 1 @1.000s 2%: 1+2+1 ms clock, 2+1\/2\/3+2 ms cpu, 4-\u003e4-\u003e1 MB, 5 MB goal, 2 P\n"})",
      "1@1000");
  check_order(std::string("sent \0\n", 7) + gc(1, 1), "1@1000");
  check_order("gc\u00A0" + gc(1, 1).substr(3), "1@1000");
  std::string utf16 = "\xFF\xFE";
  for (const char letter : "starting\r\n" + gc(1, 1) + "\r\n") utf16 += {letter, '\0'};
  check_order(utf16, "1@1000");
}

TEST(Gctrace, IsFoundAfterOutputThatLooksLikeFoldedStacks) {
  std::string log;
  for (int i = 0; i < 5000; ++i) log += fmt::format("served;request {}\nitems;in;all 1,{}\n", i, i);
  check_order(log + gc(1, 1), "1@1000");
  EXPECT_EQ(stacks_of(*imported("main;gc 1\nmain;scvg 2\n")), "main;gc 1\nmain;scvg 2\n");
}

TEST(Gctrace, CountsEachTornLineOnceWhereverItIsTorn) {
  const std::vector<std::string> writes{"gc ", "2",     " @", "2.000",       "s ",        "2", "%: ", "1", "+",
                                        "2",   "+",     "1",  " ms clock, ", "2",         "+", "1",   "/", "2",
                                        "/",   "3",     "+",  "2",           " ms cpu, ", "5", "->",  "6", "->",
                                        "2",   " MB, ", "7",  " MB goal, ",  "2",         " P"};
  for (std::size_t tear = 1; tear < writes.size(); ++tear) {
    std::string torn;
    for (std::size_t i = 0; i < writes.size(); ++i) torn += (i == tear ? "handled a request\n" : "") + writes[i];
    const std::string log = log_of({gc(1, 1), torn, "no line end" + gc(3, 3)});
    check_order(log, "1@1000 3@3000");
    EXPECT_THAT(notes_of(*imported(log)),
                testing::AllOf(HasSubstr("could not read 1 gc line of in"), Not(HasSubstr("skip"))))
        << log;
  }
}

TEST(Gctrace, DoesNotGuessWhetherATornLineWasForced) {
  EXPECT_EQ(rows_of(gc(1, 1) + "handled a request\n (forced)\n").at(0).is_forced, std::nullopt);
}

TEST(Gctrace, SaysWhatIsMissing) {
  const std::string notes =
      notes_of(*imported(log_of({gc(1, 1), "scvg0: inuse: 3, idle", "scav 4 KiB wo", gc(5, 2), "gc 6 @3.0"})));
  EXPECT_THAT(notes, HasSubstr("could not read 1 gc line of in (line 5)"));
  EXPECT_THAT(notes, HasSubstr("could not read 2 scavenger lines of in (the first on line 2)"));
  EXPECT_THAT(notes, HasSubstr("skip 3 collections"));
  EXPECT_THAT(
      notes_of(*imported(log_of({"init os @0.4 ms, 0.1 ms clock, 96 bytes, 2 allocs", gc(1, 1), "disk 50% utilized"}))),
      Not(HasSubstr("could not")));
}

TEST(Gctrace, RefusesALogWithNoWholeCollection) {
  EXPECT_THAT(import_error("gc 1 @0.1s 2%: 1+hello\n2+1 ms clock\n"), HasSubstr("none of its gc lines is whole"));
  EXPECT_THAT(import_error("scav 8 KiB work, 64 KiB total, 93% util\n"), HasSubstr("GODEBUG=gctrace=1"));
}

TEST(Gctrace, PutsProcessesOneAfterAnother) {
  const std::string restarted = log_of({gc(1, 1), gc(2, 2), gc(1, 1), gc(2, 2), gc(3, 3)});
  check_order(restarted, "1@1000 2@2000 1@3004 2@4004 3@5004");
  EXPECT_THAT(notes_of(*imported(restarted)), HasSubstr("from 2 processes"));
  EXPECT_EQ(views::timeline(*imported(restarted), {}).marks.at(0).time_ms, 2004);
  check_order(log_of({gc(8, 8), gc(1, 1), gc(9, 9), gc(2, 2), gc(10, 10)}), "8@8000 9@9000 10@10000 1@11004 2@12004");
  check_order(log_of({"a[1]: " + gc(1, 1), "a[2]: " + gc(1, 1), "a[1]: " + gc(2, 5), "a[2]: " + gc(2, 2)}),
              "1@1000 2@5000 1@6004 2@7004");
}

TEST(Gctrace, TakesRepeatedAndReversedLinesForOneProcess) {
  check_order(log_of({gc(1, 1), gc(1, 1), gc(2, 2), gc(2, 2)}), "1@1000 2@2000");
  check_order(log_of({gc(3, 3), gc(2, 2), gc(1, 1)}), "1@1000 2@2000 3@3000");
}

TEST(Gctrace, ChartsTheHeapAndTheScavengerOfEachEra) {
  const std::string log = log_of(
      {gc(1, 1), "scvg0: 9 MB released", "scvg-1: inuse: 10, idle: 20, sys: 30, released: 1, consumed: 29 (MB)",
       "scvg: 8 KB released", "forced scvg: inuse: 11, idle: 20, sys: 31, released: 2, consumed: 29 (MB)", gc(2, 2),
       "scav 16 KiB work, 3072 KiB total, 91% util", "scav 7 24 KiB work, 4096 KiB total, 92% util (forced)",
       "scav 24 KiB work (bg), 8 KiB work (eager), 5120 KiB now, 93% util"});
  EXPECT_THAT(readings_of(log, "Heap in use"), ElementsAre(50 << 20, 60 << 20, 1 << 20, 50 << 20, 60 << 20, 2 << 20));
  EXPECT_THAT(readings_of(log, "Heap goal"), ElementsAre(70 << 20, 70 << 20));
  EXPECT_THAT(readings_of(log, "Spans in use"), ElementsAre(10 << 20, 11 << 20));
  EXPECT_THAT(readings_of(log, "Taken from the system"), ElementsAre(30 << 20, 31 << 20));
  EXPECT_THAT(readings_of(log, "Released"), ElementsAre(1 << 20, 2 << 20, 3 << 20, 4 << 20, 5 << 20));
  EXPECT_THAT(readings_of(log, "Share in use"), ElementsAre(91, 92, 93));
  EXPECT_THAT(notes_of(*imported(log)), Not(HasSubstr("could not")));
}

TEST(Gctrace, KeepsTheWholeLinesOfADamagedLog) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  const std::vector<std::string> damage{"",  "99999999999999999999", "999999999999", "-", "inf", "+1", "/", "(", "\\",
                                        "\n"};
  for (int round = 0; round < 300; ++round) {
    std::string lines = log_of({gc(2, 2), "scav 7 24 KiB work, 4096 KiB total, 92% util"});
    for (int i = 0; i < 2; ++i) lines.replace(random() % lines.size(), random() % 3, damage[random() % damage.size()]);
    const std::vector<messages::CollectionRow> rows = rows_of(log_of({gc(1, 1), lines}));
    EXPECT_EQ(std::pair(rows.at(0).heap_after, rows.size() <= 2), std::pair(std::optional(mebibyte), true)) << lines;
  }
}

}  // namespace
}  // namespace heaplight::test
