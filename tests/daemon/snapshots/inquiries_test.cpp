// An inquiry's way to the runner and back.
#include <gmock/gmock.h>

#include <cstdlib>
#include <latch>

#include "daemon/workspace/pending_inquiry.h"
#include "daemon/workspace/run.h"
#include "daemon/workspace/timeout.h"
#include "tests/daemon/folded_run.h"
#include "tests/support/scratch.h"

namespace heaplight::test {
namespace {

/// Asks a live run each of `count` times about its second type, and then lets the runner `respond` and end.
std::vector<std::string> heard_after(int count, const std::function<void(runners::RunHost&)>& respond) {
  records::Record header = records_of("main 1").front();
  header.mutable_header()->set_knows_instances(true);
  records::Record types;
  for (const char* name : {"Order", "Order", "Cart"}) types.mutable_types()->add_types()->set_name(name);

  std::latch has_begun(1);
  std::latch was_asked(1);
  std::latch has_ended(1);
  std::vector<std::string> heard;
  workspace::Run run("1", "app");
  const auto work = [&](runners::RunHost& host) {
    host.emit(header);
    host.emit(types);
    has_begun.count_down();
    was_asked.wait();
    workspace::run_within(std::chrono::hours(1), host, respond);
  };
  // The run's file goes to the cache.
  const Scratch cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  run.start(work, {}, [&] { has_ended.count_down(); });
  has_begun.wait();
  unsetenv("XDG_CACHE_HOME");
  const workspace::Asker asker{{},
                               [&](const runners::Inquiry::Answer& answer) {
                                 heard.push_back(std::to_string(std::get<messages::InstanceList>(answer).count));
                               },
                               [&](const UserError& error) { heard.emplace_back(error.what()); }};
  for (int i = 0; i < count; ++i) {
    run.inquire(std::make_shared<workspace::PendingInquiry>(runners::InstancesQuestion{.type = 2}, asker));
  }
  was_asked.count_down();
  has_ended.wait();
  return heard;
}

TEST(Inquiry, NamesItsTypeAsTheRecordsDoAndIsAnsweredOnce) {
  const auto respond = [](runners::RunHost& host) {
    const auto inquiry = host.take_inquiry();
    inquiry->answer(messages::InstanceList{.count = std::get<runners::InstancesQuestion>(inquiry->question()).type});
    inquiry->refuse("Too late.", "");
  };
  EXPECT_THAT(heard_after(1, respond), testing::ElementsAre("3"));
}

TEST(Inquiry, IsAnsweredWhetherItIsRefusedDroppedOrNeverTaken) {
  const auto respond = [](runners::RunHost& host) {
    host.take_inquiry()->refuse("It is gone.", "");
    const auto dropped = host.take_inquiry();
    throw UserError("The runner failed.", "");
  };
  const auto ended = testing::HasSubstr("needs the live program");
  EXPECT_THAT(heard_after(3, respond), testing::ElementsAre("It is gone.", ended, ended));
}

}  // namespace
}  // namespace heaplight::test
