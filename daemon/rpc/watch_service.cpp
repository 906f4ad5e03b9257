#include "daemon/rpc/watch_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "daemon/rpc/editor_settings.h"
#include "daemon/rpc/uri.h"
#include "daemon/workspace/editing/test_inputs.h"
#include "daemon/workspace/editing/watch_store.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/settings/setting.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
using messages::RunState;

/// Long enough to take in a Save All, and short beside any build.
constexpr std::chrono::milliseconds debounce{15};
constexpr std::chrono::milliseconds activity_interval{100};

bool are_settings_of(const fs::path& file, const fs::path& test_file) {
  return file.filename() == workspace::settings_file_name &&
         test_file.native().starts_with((file.parent_path() / "").native());
}

}  // namespace

WatchService::WatchService(Client& client, workspace::Workbench& workbench, RunService& runs, MarkService& marks)
    : client_(client), workbench_(workbench), runs_(runs), marks_(marks) {
  client.command(messages::commands::watch, [this](const messages::WatchParams& params, const OptionalToken& /*token*/,
                                                   const SharedReply& reply) { toggle(params, reply); });
  client.command(messages::commands::stop_watching, [this](messages::NoParams, const OptionalToken& /*token*/,
                                                           const SharedReply& reply) { stop_watching(reply); });
  client.router.request(messages::requests::watched,
                        [this](messages::NoParams, const SharedReply& reply) { reply->send(list()); });
  runs.on_start = std::bind_front(&WatchService::adopt, this);
  runs.on_end = std::bind_front(&WatchService::record_end, this);
}

void WatchService::recall() {
  const std::vector<std::string>& folders = workbench_.documents.folders();
  workspace_ = workspace::real_path(folders.empty() ? "." : folders.front());
  for (const messages::ProfileTestParams& params : workspace::recall_watched(workspace_)) {
    const std::optional<fs::path> file = path_of_uri(params.uri);
    if (std::error_code ignored; !file || !params.name || !fs::exists(*file, ignored)) continue;
    tests_[workspace::test_id(*file, *params.name)] = {.params = params, .file = workspace::real_path(*file)};
  }
  last_notice_ = messages::to_json_text(list());
  if (!tests_.empty()) announce_members();
}

void WatchService::stop() {
  queue_.clear();
  for (auto& [id, test] : tests_) interrupt(test);
}

void WatchService::toggle(const messages::WatchParams& params, const SharedReply& reply) {
  const auto apply = [this, reply](const messages::WatchParams& named) {
    const std::string id = workspace::test_id(local_path(named.uri), *named.name);
    const bool is_on = named.is_watched.value_or(!tests_.contains(id));
    if (is_on) {
      watch(id, named);
    } else {
      unwatch(id);
    }
    announce_members();
    client_.tell({lsp::MessageType::info,
                  printable(*named.name) + (is_on ? " runs again on each save." : " no longer runs on save.")});
    start_next();
    reply->send(list());
  };
  const workspace::TestChoice choice = test_choice(params, workbench_.documents);
  if (!choice.name.empty()) return apply(params);
  client_.background.in_pool(reply, [=] {
    messages::WatchParams named = params;
    named.name = workspace::resolve(choice).request.name;
    return [=] { apply(named); };
  });
}

void WatchService::watch(const std::string& id, const messages::ProfileTestParams& params) {
  client_.require_trust();
  const fs::path file = local_path(params.uri);
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
    throw UserError(fmt::format("There is no file {}.", file.string()), "Save it first.");
  }
  messages::ProfileTestParams lasting = params;
  lasting.choose_build = lasting.start_paused = std::nullopt;
  try {
    workspace::remember_watched(workspace_, id, lasting);
  } catch (const UserError& error) {
    const std::string text = fmt::format("The test is watched only until the editor closes. {}", error.what());
    client_.router.notify(lsp::show_message, {lsp::MessageType::warning, text});
  }
  Watched& test = tests_[id];
  test.params = std::move(lasting);
  test.file = workspace::real_path(file);
  // A run that is under way does as the first.
  for (const SharedRun& run : workbench_.runs.all()) {
    if (!test.live && !run->has_ended() && run->test_id() == id) return adopt(run);
  }
  enqueue(id, test, false);
}

void WatchService::unwatch(const std::string& id) {
  workspace::forget_watched(workspace_, id);
  const auto found = tests_.find(id);
  if (found == tests_.end()) return;
  if (found->second.is_live_by_hand) found->second.live.reset();
  interrupt(found->second);
  marks_.set_failure(id, std::nullopt);
  std::erase(queue_, id);
  tests_.erase(found);
}

void WatchService::stop_watching(const SharedReply& reply) {
  while (!tests_.empty()) unwatch(std::string(tests_.begin()->first));
  announce_members();
  announce();
  client_.tell({lsp::MessageType::info, "No test runs on save now."});
  reply->send(list());
}

void WatchService::on_save(const fs::path& file) {
  if (tests_.empty() || !client_.abilities.is_trusted) return;
  const fs::path real = workspace::real_path(file);
  for (auto& [id, test] : tests_) judge_save(id, test, real);
  ++unsettled_saves_;
  client_.loop.post_after(debounce, [this] {
    --unsettled_saves_;
    start_next();
  });
  announce();
}

void WatchService::judge_save(const std::string& id, Watched& test, const fs::path& real) {
  if (real == test.file || are_settings_of(real, test.file) ||
      (test.inputs && workspace::is_input(real, test.file, *test.inputs))) {
    return enqueue(id, test, true);
  }
  // A build that failed may have stopped short of the file that mends it.
  if (test.error || (test.inputs ? test.inputs->empty() : test.live || is_queued(id))) {
    const std::vector<std::string> folders = test.project ? std::vector{*test.project} : workbench_.documents.folders();
    if (workspace::may_be_input(real, test.file, folders)) enqueue(id, test, true);
  } else if (test.live || test.lookup || !test.inputs) {
    test.undecided.insert(real);
    if (!test.live && !test.lookup) look_up_inputs(id, test);
  }
}

void WatchService::look_up_inputs(const std::string& id, Watched& test) {
  if (test.lookup) test.lookup->request_stop();
  const std::stop_token stop = test.lookup.emplace().get_token();
  client_.background.in_thread(nullptr, [this, id, stop, asked = test_choice(test.params, workbench_.documents),
                                         settings = ask_for_settings(client_, test.params.uri)] {
    workspace::TestChoice choice = asked;
    choice.launch.editor_settings =
        settings([&] { return stop.stop_requested(); }).value_or(workspace::EditorSettings());
    return [this, id, stop, inputs = workspace::find_inputs(choice, stop)] {
      if (stop.stop_requested()) return;
      Watched& looked_up = tests_.at(id);
      looked_up.lookup.reset();
      looked_up.inputs = inputs;
      for (const fs::path& real : std::exchange(looked_up.undecided, {})) judge_save(id, looked_up, real);
      start_next();
    };
  });
}

void WatchService::enqueue(const std::string& id, Watched& test, bool is_by_save) {
  interrupt(test);
  test.is_queued_by_save = is_by_save;
  if (!is_queued(id)) queue_.push_back(id);
}

void WatchService::interrupt(Watched& test) {
  if (test.lookup) std::exchange(test.lookup, std::nullopt)->request_stop();
  test.undecided.clear();
  if (test.live && test.is_live_by_hand) test.live->stop();
  if (test.live && !test.is_live_by_hand) test.live->abandon();
}

void WatchService::start_next() {
  const bool is_building = std::ranges::any_of(
      tests_, [](const auto& entry) { return entry.second.live && !entry.second.live->has_profile(); });
  const auto next = std::ranges::find_if(queue_, [&](const std::string& id) { return !tests_.at(id).live; });
  if (next != queue_.end() && !is_building && unsettled_saves_ == 0 && !client_.is_leaving) {
    const std::string id = std::move(*next);
    queue_.erase(next);
    Watched& test = tests_.at(id);
    try {
      test.live = runs_.start(test.params, {.is_rerun = test.is_queued_by_save});
      test.is_live_by_hand = false;
      own_runs_.insert(test.live->id());
    } catch (const UserError& error) {
      test.error = {messages::NoteLevel::warning, error.what(), error.next_step()};
    }
  }
  announce();
  const bool is_busy =
      !queue_.empty() || std::ranges::any_of(tests_, [](const auto& entry) { return entry.second.live != nullptr; });
  if (!is_busy || std::exchange(is_tick_due_, true)) return;
  client_.loop.post_after(activity_interval, [this] {
    is_tick_due_ = false;
    start_next();
  });
}

void WatchService::adopt(const SharedRun& run) {
  const auto found = tests_.find(run->test_id());
  if (found == tests_.end()) return;
  // An editor saves before it profiles, and a second run of the same code would hide the change.
  Watched& test = found->second;
  if (test.is_live_by_hand) test.live.reset();
  interrupt(test);
  std::erase(queue_, found->first);
  test.live = run;
  test.is_live_by_hand = true;
  client_.loop.post([this] { start_next(); });
}

void WatchService::record_end(const SharedRun& run) {
  const messages::RunInfo info = run->info();
  if (own_runs_.erase(run->id()) > 0 && !run->has_profile()) workbench_.runs.forget(run->id());
  if (const auto found = tests_.find(run->test_id()); found != tests_.end() && !client_.is_leaving) {
    auto& [id, test] = *found;
    if (test.live == run) test.live.reset();
    if (run->has_profile()) {
      test.last_run = run->id();
      test.project = run->trusted_folder();
    }
    if (info.state != RunState::cancelled) {
      test.error = info.error;
      mark_failure(id, info);
    }
    if (!test.live && !is_queued(id)) look_up_inputs(id, test);
  }
  start_next();
}

void WatchService::mark_failure(const std::string& id, const messages::RunInfo& run) {
  if (!run.error) return marks_.set_failure(id, std::nullopt);
  client_.background.in_pool(nullptr, [this, id, run, editor = workbench_.editor()] {
    return [this, id, failure = workspace::place_failure(run, editor)] {
      if (tests_.contains(id) && tests_.at(id).error) marks_.set_failure(id, failure);
    };
  });
}

bool WatchService::is_queued(const std::string& id) const { return std::ranges::count(queue_, id) > 0; }

messages::WatchList WatchService::list() const {
  messages::WatchList list;
  for (const auto& [id, test] : tests_) {
    std::optional<std::string> activity;
    if (is_queued(id)) {
      activity = "Queued";
    } else if (test.live) {
      activity = test.live->info().activity.value_or("Running");
    }
    list.tests.push_back({id, test.params.uri, *test.params.name, activity, test.last_run, test.error});
  }
  std::ranges::stable_sort(list.tests, {}, &messages::WatchedTest::name);
  return list;
}

void WatchService::announce() {
  if (!client_.abilities.has_panel) return;
  const messages::WatchList now = list();
  if (const std::string notice = messages::to_json_text(now); notice != std::exchange(last_notice_, notice)) {
    client_.router.notify(messages::notifications::watched_changed, now);
  }
}

void WatchService::announce_members() {
  std::set<std::string> ids;
  for (const auto& [id, test] : tests_) ids.insert(id);
  workbench_.runs.set_watched(ids);
  marks_.set_watched(std::move(ids));
}

}  // namespace heaplight::rpc
