#include "daemon/rpc/test_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <stop_token>
#include <utility>

#include "daemon/rpc/editor_settings.h"
#include "daemon/rpc/run_messages.h"
#include "daemon/rpc/uri.h"
#include "daemon/workspace/budgets/ranking.h"
#include "daemon/workspace/recording.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"
#include "runners/registry.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
using workspace::Run;

ProtocolError cancellation() {
  return {ErrorCode::cancelled, "The request was cancelled.", "Send it again if it is still wanted."};
}

messages::TestList listed_tests(const fs::path& file, const profile::SourcePathMap& editor_paths,
                                const workspace::AskedSettings& settings, runners::RunHost& host) {
  const auto is_stopped = [&] { return host.stop_level() != runners::StopLevel::none; };
  const workspace::ChosenTest chosen =
      workspace::resolve_file(file, settings(is_stopped).value_or(workspace::EditorSettings()));
  messages::TestList list;
  for (const runners::ListedTest& test : chosen.runner->list_tests(chosen.request, host)) {
    const std::int64_t line = std::max(test.line, 1);
    list.tests.push_back({test.name, test.file.empty() ? file.string() : editor_paths(test.file), line, line});
  }
  return list;
}

/// Those over budget, then the largest, as many as there is room for. The most important comes last.
std::vector<MarkService::Marked> study_ranked(messages::Ranking ranking, const std::string& id,
                                              workspace::Baselines& baselines, const workspace::EditorState& editor,
                                              const std::stop_token& stop) {
  std::ranges::stable_partition(ranking.rows, [](const messages::RankedTest& test) { return !test.overruns.empty(); });
  std::vector<MarkService::Marked> studied;
  for (const messages::RankedTest& test : ranking.rows) {
    if (stop.stop_requested() || studied.size() == MarkService::most_marked_runs) break;
    std::error_code ignored;
    if (!test.path || !fs::exists(*test.path, ignored)) continue;
    const auto run =
        std::make_shared<Run>(id, workspace::load_profile(*test.path, editor.editor_paths, editor.folders), *test.path);
    studied.push_back({run, workspace::study_run(*run, baselines, editor)});
  }
  std::ranges::reverse(studied);
  return studied;
}

}  // namespace

TestService::TestService(Client& client, workspace::Workbench& workbench, RunService& runs, MarkService& marks)
    : client_(client), workbench_(workbench), runs_(runs), marks_(marks) {
  client.router.request(messages::requests::tests, std::bind_front(&TestService::find, this));
  client.router.request(
      messages::requests::list_tests, [this](const messages::DocumentParams& params, const SharedReply& reply) {
        list(params.uri, std::nullopt, reply, [reply](const messages::TestList& tests) { reply->send(tests); });
      });
  client.command(messages::commands::pick_test, [this](const messages::DocumentParams& params,
                                                       const OptionalToken& token, const SharedReply& reply) {
    list(params.uri, token, reply, [=, this](const messages::TestList& tests) { pick(params.uri, tests, reply); });
  });
  client.command(messages::commands::profile_all, std::bind_front(&TestService::profile_all, this));
}

void TestService::stop() {
  for (const auto& [id, stopper] : stoppers_) stopper();
}

void TestService::find(const messages::DocumentParams& params, const SharedReply& reply) {
  const std::optional<fs::path> file = path_of_uri(params.uri);
  if (!file || runners::runner_for_file(*file) == nullptr) return reply->send(messages::TestList());
  searches_.emplace_back(*file, reply);
  if (searches_.size() == 1) search_next_file();
}

/// One at a time: an editor may ask about every file of a workspace at once, and a code lens must not queue behind
/// that.
void TestService::search_next_file() {
  const auto go_on = [this] {
    searches_.pop_front();
    if (!searches_.empty()) search_next_file();
  };
  const fs::path file = searches_.front().first;
  const SharedReply reply = searches_.front().second;
  const auto search = [=, open_text = workbench_.documents.text(file)] {
    const std::string text = open_text ? *open_text : workspace::read_source(file);
    reply->send(messages::TestList{workspace::tests_in_text(file, text), workspace::programs_in_text(file, text)});
    return go_on;
  };
  client_.background.in_pool(reply, search, go_on);
}

void TestService::list(const std::string& uri, const OptionalToken& token, const SharedReply& reply,
                       const OnList& on_list) {
  client_.require_trust();
  const fs::path file = local_path(uri);
  const std::string id = fmt::format("listing-{}", ++started_);
  const auto run = std::make_shared<Run>(id, file.filename());
  const auto found = std::make_shared<std::optional<messages::TestList>>();
  // The reporter owns the run, and its thread no share of it.
  const auto conclude = [=, this, &ended = *run] {
    const std::shared_ptr<RunReporter> reporter = std::move(listings_.extract(id).mapped());
    stoppers_.erase(id);
    reporter->finish();
    reply->on_cancel(nullptr);
    if (*found) {
      on_list(**found);
    } else if (const std::optional<messages::Note> error = ended.info().error) {
      reply->fail(UserError(error->cause, error->next_step));
    } else {
      reply->fail(cancellation());
    }
    client_.background.release();
  };
  run->start([=, editor_paths = workbench_.documents.editor_paths(), settings = ask_for_settings(client_, uri)](
                 runners::RunHost& host) { *found = listed_tests(file, editor_paths, settings, host); },
             [this, conclude] { client_.loop.post(conclude); });
  client_.background.hold();
  stoppers_[id] = [&live = *run] { live.stop_or_kill(); };
  listings_[id] = std::make_shared<RunReporter>(client_, run, RunReporter::Purpose::build);
  listings_[id]->start("Listing the tests of " + file.filename().string(), token, reply);
}

void TestService::pick(const std::string& uri, const messages::TestList& list, const SharedReply& reply) {
  if (list.tests.empty()) {
    return reply->fail(UserError("The framework lists no test for this file.", "Pick from a file that defines tests."));
  }
  lsp::Message question{lsp::MessageType::info, "Which test is to be profiled?"};
  for (const messages::Test& test : list.tests) question.actions.push_back(printable(test.name));
  client_.router.call(lsp::show_message_request, question, [=, this](const std::optional<lsp::ChosenAction>& action) {
    const auto chosen = std::ranges::find(question.actions, action ? action->title : std::nullopt);
    try {
      if (!action) {
        throw UserError("This editor cannot ask which test to profile.",
                        "Use `heaplight test FILE --name NAME` in a terminal.");
      }
      // Declining is no fault, which an editor would show as one.
      if (chosen == question.actions.end())
        return reply->send(messages::RunInfo{.state = messages::RunState::cancelled});
      const messages::Test& test = list.tests[chosen - question.actions.begin()];
      if (!reply->is_sent()) runs_.start({uri, test.name, test.line}, {.reply = reply});
    } catch (const UserError& error) {
      reply->fail(error);
    }
  });
}

void TestService::profile_all(const messages::DocumentParams& params, const OptionalToken& token,
                              const SharedReply& reply) {
  client_.require_trust();
  const fs::path path = local_path(params.uri);
  const std::string id = fmt::format("ranking-{}", ++started_);
  const auto stop = std::make_shared<std::stop_source>();
  const auto cancel = [stop] { stop->request_stop(); };
  stoppers_[id] = cancel;
  reply->on_cancel(cancel);
  const auto progress =
      WorkProgress::begin(client_, "Profiling the tests of " + path.filename().string(), token, cancel);
  const auto end = [this, id, progress] {
    stoppers_.erase(id);
    progress->end();
  };
  const auto on_test_end = [this, progress](const messages::RankedTest& test, std::size_t ended, std::size_t count) {
    client_.loop.post(
        [progress, text = fmt::format("{} of {}: {}", ended, count, test.name)] { progress->report(text); });
  };
  const auto job = [=, this, editor = workbench_.editor(), settings = ask_for_settings(client_, params.uri)] {
    const auto told = settings([&] { return stop->stop_requested(); });
    messages::Ranking ranking;
    try {
      ranking = workspace::rank_tests(path, told.value_or(workspace::EditorSettings()), stop->get_token(), on_test_end);
    } catch (const Cancelled&) {
      throw cancellation();
    }
    for (messages::RankedTest& test : ranking.rows) test.file = editor.editor_paths(test.file);
    return [=, this, studied = study_ranked(ranking, id, workbench_.baselines, editor, stop->get_token())] {
      end();
      marks_.add(studied);
      client_.tell(ranking_message(ranking));
      reply->send(ranking);
    };
  };
  client_.background.in_thread(reply, job, end);
}

}  // namespace heaplight::rpc
