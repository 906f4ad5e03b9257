#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>

#include "daemon/views/method_list.h"
#include "daemon/workspace/history/baseline_source.h"
#include "daemon/workspace/monitor/heap_address.h"
#include "daemon/workspace/monitor/monitor.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/loopback_server.h"
#include "tests/support/scratch.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using workspace::heap_address;

struct Blocks {
  std::string function;
  int in_use = 0;
  int allocated = 0;
  int size = 8;
};

/// A heap profile as Go prints it.
std::string heap(const std::vector<Blocks>& sites, int sample_bytes = 1) {
  std::string text = fmt::format("heap profile: 0: 0 [0: 0] @ heap/{}\n", 2 * sample_bytes);
  for (const auto& [function, in_use, allocated, size] : sites) {
    text += fmt::format("{}: {} [{}: {}] @ {:#x}\n#\t{:#x}\tmain.{}+0x1\t/built/shop/cart.go:7\n\n", in_use,
                        in_use * size, allocated, allocated * size, function[0] + 1, +function[0], function);
  }
  return http_answer(200, text);
}

const std::string unavailable = http_answer(503, "");

/// Asks for one poll after another, until the service has given each of its answers.
class Polls final : public runners::RunHost {
 public:
  explicit Polls(std::vector<std::string> answers, workspace::MonitorSetup setup = {.interval = 1h}) {
    const LoopbackServer service([&](const std::string& /*request*/) {
      return answers.at(std::min<std::size_t>(asked_++, answers.size() - 1));
    });
    polls_left_ = static_cast<int>(answers.size()) - 1;
    is_passive_ = setup.duration > 0ms;
    setup.address = service.address();
    workspace::Monitor monitor(std::move(setup), [] { return false; });
    monitor.begin(*this);
    monitor.go_on(*this);
    profile = profile_of(records_);
  }

  [[nodiscard]] std::vector<std::int64_t> trend() const {
    std::vector<std::int64_t> values;
    const auto& readings = std::ranges::find(profile->gauges, "live_objects", &profile::Gauge::name)->readings;
    values.reserve(readings.size());
    for (std::uint32_t i = 0; i < readings.size(); ++i) values.push_back(readings[profile::ReadingId{i}].value);
    return values;
  }

  /// But for the first, which every such run has.
  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> causes;
    for (std::size_t i = 1; i < profile->notes.size(); ++i) causes.push_back(profile->notes[i].cause);
    return causes;
  }

  std::shared_ptr<const profile::Profile> profile;

 private:
  void emit(const records::Record& record) override { records_.push_back(record); }
  void progress(std::string_view /*activity*/) override {}
  void build_output(std::string_view /*text*/) override {}
  void program_output(std::string_view /*text*/) override {}
  std::size_t ask(const runners::Question& /*question*/) override { throw Cancelled(); }
  [[nodiscard]] bool shares_terminal() const override { return false; }
  [[nodiscard]] runners::StopLevel stop_level() const override {
    return polls_left_ < 0 ? runners::StopLevel::terminate : runners::StopLevel::none;
  }
  std::optional<std::string> take_control() override {
    return !is_passive_ && polls_left_-- > 0 ? std::optional<std::string>("snapshot") : std::nullopt;
  }

  std::vector<records::Record> records_;
  std::atomic<std::size_t> asked_ = 0;
  int polls_left_ = 0;
  bool is_passive_ = false;
};

TEST(HeapAddress, IsFoundFromWhateverNamesTheService) {
  for (const char* typed : {"6060", ":6060", "localhost:6060", " http://localhost:6060/\n", "localhost:6060/debug",
                            "localhost:6060/debug/pprof/", "http://localhost:6060/debug/pprof/heap"}) {
    EXPECT_EQ(heap_address(typed).url, "http://localhost:6060/debug/pprof/heap") << typed;
  }
  EXPECT_EQ(heap_address("https://localhost/shop").url, "https://localhost/shop/debug/pprof/heap");
  EXPECT_EQ(heap_address("localhost/x/pprof/allocs").collecting_url, "http://localhost/x/pprof/allocs?gc=1");

  const workspace::HeapAddress secret = heap_address("me:word@localhost:1?gc=0&key=word");
  EXPECT_FALSE(secret.always_collects);
  EXPECT_TRUE(heap_address("localhost:1?gc=1").always_collects);
  EXPECT_EQ(secret.collecting_url, "http://me:word@localhost:1/debug/pprof/heap?gc=1&gc=0&key=word");
  EXPECT_THAT(secret.server + secret.shown, Not(HasSubstr("word")));
}

TEST(HeapAddress, IsRefusedIfItCannotBeOne) {
  const auto error_for = [](const char* typed) { return error_of([&] { heap_address(typed); }); };
  for (const char* typed : {"", "./heap.pprof", "/debug/pprof", "a b"}) {
    EXPECT_THAT(error_for(typed), HasSubstr("not the address of a service")) << typed;
  }
  EXPECT_THAT(error_for("localhost/debug/pprof/profile"), HasSubstr("is not a heap profile"));
  EXPECT_THAT(error_for("localhost/debug/pprof/heap?seconds=5"), HasSubstr("only what changed"));
  EXPECT_THAT(error_for("ftp://localhost"), HasSubstr("does not fetch ftp"));
}

TEST(Polling, RefusesAFirstAnswerThatIsNoHeapProfile) {
  const auto error_for = [](const std::string& answer) { return error_of([&] { const Polls polls({answer}); }); };
  EXPECT_THAT(error_for(http_answer(404, "")), HasSubstr("imports net/http/pprof"));
  EXPECT_THAT(error_for(http_answer(200, "<html>")), HasSubstr("HTML page"));
  EXPECT_THAT(error_for(http_answer(200, "main;work 3\n")), HasSubstr("is not a heap profile"));
  EXPECT_THAT(error_of([] { const Polls polls({heap({})}, {.interval = 0ms}); }), HasSubstr("interval"));
}

TEST(Polling, DefinesEachSiteOnceAndHasAnEpochForEachPoll) {
  const Polls polls({heap({{"a", 5, 10}}), heap({{"b", 1, 1}, {"a", 2, 12}}), heap({{"b", 4, 4}, {"a", 2, 12}})});
  EXPECT_EQ(polls.profile->sites.size(), 1 + 2);
  ASSERT_EQ(polls.profile->epochs.size(), 3);
  EXPECT_EQ(polls.profile->epochs.back()->sites_size(), 1);
  EXPECT_THAT(polls.trend(), ElementsAre(5, 3, 6));
  EXPECT_EQ(polls.profile->metric({}).name, "inuse_space");
  EXPECT_EQ(polls.profile->metric({}).total, 6 * 8);
  EXPECT_EQ(polls.profile->metric("alloc_objects").total, 16);
  EXPECT_THAT(polls.notes(), ElementsAre());
}

TEST(Polling, LabelsASampledServiceSo) { EXPECT_EQ(Polls({heap({}, 4096)}).profile->sample_bytes, 4096); }

TEST(Polling, AddsUpTheAllocationsOfAServiceThatRestarts) {
  // In all it has allocated more by then, and only one size tells.
  const Polls polls({heap({{"a", 5, 10}, {"b", 1, 1, 64}}), heap({{"a", 2, 50}}), heap({{"a", 3, 51}})});
  EXPECT_THAT(polls.notes(), ElementsAre(HasSubstr("restarted")));
  EXPECT_EQ(polls.profile->metric("alloc_objects").total, 11 + 51);
  EXPECT_EQ(polls.profile->metric("inuse_objects").total, 3);
}

TEST(Polling, TakesNoStackThatIsSpelledAnewForARestart) {
  const Polls polls({heap({{"a", 0, 10}, {"b", 0, 1}}), heap({{"a", 0, 10}, {"c", 0, 1}})});
  EXPECT_THAT(polls.notes(), ElementsAre());
  EXPECT_EQ(polls.profile->metric("alloc_objects").total, 11);
}

TEST(Polling, NotesOnceThatAServiceWasAway) {
  const Polls polls({heap({{"a", 1, 1}}), unavailable, http_answer(200, "<html>"), heap({{"a", 2, 2}})});
  EXPECT_THAT(polls.notes(), ElementsAre(HasSubstr("HTTP status 503"), HasSubstr("answered again")));
  EXPECT_THAT(polls.trend(), ElementsAre(1, 2));
}

TEST(Polling, GivesUpAServiceThatStaysAwayAndKeepsItsData) {
  const Polls polls({heap({{"a", 1, 1}}), unavailable}, {.interval = 100ms, .duration = 1h, .longest_absence = 1ms});
  EXPECT_THAT(polls.notes(), ElementsAre(HasSubstr("gave no profile"), HasSubstr("stayed away")));
  EXPECT_TRUE(polls.profile->outcome.has_value());
  EXPECT_THAT(polls.trend(), ElementsAre(1));
}

TEST(Polling, PollsOnceMoreAtTheEndOfItsDuration) {
  EXPECT_THAT(Polls({heap({{"a", 1, 1}}), heap({{"a", 2, 2}})}, {.interval = 1h, .duration = 1ms}).trend(),
              ElementsAre(1, 2));
}

TEST(Polling, FindsTheSourcesOfAServiceThatWasBuiltElsewhere) {
  const Scratch project;
  const std::string file = project.write("shop/cart.go", "");
  const Polls polls({heap({{"a", 1, 1}}), heap({{"a", 2, 2}})}, {.interval = 1h, .source_roots = {project.path()}});
  const auto rows = views::line_list(*polls.profile, {}).rows;
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].source.value_or(messages::SourceLine()).file, file);
}

TEST(Polling, KeepsTheFirstPollApartHoweverLongItGoesOn) {
  std::vector<std::string> answers;
  for (int objects = 1; objects <= 600; ++objects) answers.push_back(heap({{"a", objects, objects}}));
  const Polls polls(answers);
  EXPECT_LT(polls.profile->epochs.size(), 600);
  EXPECT_EQ(workspace::range_start_of(*polls.profile, {.from_ms = 0})->metric("inuse_objects").total, 1);
}

}  // namespace
}  // namespace heaplight::test
