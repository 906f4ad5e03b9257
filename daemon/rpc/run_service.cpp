#include "daemon/rpc/run_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "daemon/rpc/editor_settings.h"
#include "daemon/rpc/run_messages.h"
#include "daemon/rpc/uri.h"
#include "daemon/workspace/attachment.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/monitor/monitor.h"
#include "daemon/workspace/profile_source.h"
#include "daemon/workspace/settings.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
namespace requests = messages::requests;
using workspace::Run;

std::string test_of(const Run& run) {
  std::string id = run.test_id();
  if (id.empty()) throw UserError("This run is of no test, so it has no history.", "Use a run of a test.");
  return id;
}

}  // namespace

workspace::TestChoice test_choice(const messages::ProfileTestParams& params, const workspace::Documents& documents) {
  const fs::path file = local_path(params.uri);
  if (params.sample_bytes.value_or(0) < 0)
    throw UserError("`sample_bytes` is negative.", "Use 1 to record every allocation.");
  if (params.timeout_ms.value_or(0) < 0) throw UserError("`timeout_ms` is negative.", "Use 0 for no timeout.");
  const std::vector<std::string> environment = params.environment.value_or(std::vector<std::string>());
  for (const std::string& variable : environment) {
    if (variable.starts_with('=') || variable.find('=') == std::string::npos) {
      throw UserError(fmt::format("`{}` sets no variable.", variable), "Write it as NAME=VALUE.");
    }
  }
  std::optional<std::string> working_folder = params.working_folder;
  // The daemon's own folder means nothing to the user.
  if (working_folder && !documents.folders().empty())
    working_folder = fs::path(documents.folders().front()) / *working_folder;
  return {.file = file,
          .name = params.name.value_or(""),
          .line = std::max<std::int64_t>(params.line.value_or(0), 0),
          .build = params.build.value_or(""),
          .choose_build = params.choose_build.value_or(false),
          .open_text = documents.text(file),
          .sample_bytes = static_cast<std::uint64_t>(params.sample_bytes.value_or(0)),
          .launch = {.arguments = params.arguments,
                     .environment = environment,
                     .working_folder = working_folder,
                     .timeout_ms = params.timeout_ms,
                     .build_flags = params.build_flags,
                     .warm_up = params.warm_up,
                     .traced_types = params.traced_types.value_or(std::vector<std::string>())}};
}

RunService::RunService(Client& client, workspace::Workbench& workbench, MarkService& marks)
    : client_(client), workbench_(workbench), marks_(marks) {
  client.command(messages::commands::profile_test,
                 [this](const messages::ProfileTestParams& params, const OptionalToken& token,
                        const SharedReply& reply) { start(params, {token, reply}); });
  client.command(messages::commands::pin, [this](const messages::PinParams& params, const OptionalToken& /*token*/,
                                                 const SharedReply& reply) { pin(params, reply); });
  client.command(messages::commands::monitor,
                 [this](const messages::MonitorParams& params, const OptionalToken& /*token*/,
                        const SharedReply& reply) { monitor(params, reply); });
  client.command(messages::commands::attach,
                 [this](const messages::AttachParams& params, const OptionalToken& /*token*/,
                        const SharedReply& reply) { attach(params, reply); });
  Router& router = client.router;
  router.request(requests::open, std::bind_front(&RunService::open, this));
  router.request(requests::runs,
                 [this](messages::NoParams, const SharedReply& reply) { reply->send(workbench_.runs.list()); });
  router.request(requests::stop, [this](const messages::RunParams& params, const SharedReply& reply) {
    const SharedRun run = workbench_.runs.find(params.run);
    run->stop_or_kill();
    reply->send(run->info());
  });
  router.request(requests::control, [this](const messages::ControlParams& params, const SharedReply& reply) {
    const SharedRun run = workbench_.runs.find(params.run);
    run->control(params.control);
    reply->send(run->info());
  });
  router.request(requests::history, [this](const messages::RunParams& params, const SharedReply& reply) {
    client_.background.answer(
        reply, [test = test_of(*workbench_.runs.find(params.run))] { return workspace::history_of(test); });
  });
}

RunService::SharedRun RunService::start(const messages::ProfileTestParams& params, const Occasion& occasion) {
  client_.require_trust();
  workspace::TestChoice choice = test_choice(params, workbench_.documents);
  const std::string title = params.name.value_or(choice.file.filename());
  SharedRun run = workbench_.runs.add_live(title);
  run->start(std::move(choice),
             {workbench_.documents.editor_paths(), workbench_.documents.folders(), params.start_paused.value_or(false),
              occasion.is_rerun, ask_for_settings(client_, params.uri)},
             ending_of(*run));
  follow(run, "Profiling " + title, occasion);
  return run;
}

void RunService::monitor(const messages::MonitorParams& params, const SharedReply& reply) {
  workspace::MonitorSetup setup{.address = params.url, .source_roots = workbench_.documents.folders()};
  if (params.interval_ms) setup.interval = std::chrono::milliseconds(*params.interval_ms);
  // There is no run before the service has answered, so a wrong address leaves nothing behind.
  client_.background.in_thread(reply, [this, reply, setup] {
    const auto monitor = std::make_shared<workspace::Monitor>(setup, [&] { return reply->is_sent(); });
    return [this, reply, monitor] { start_polling(monitor, reply); };
  });
}

void RunService::start_polling(const std::shared_ptr<workspace::Monitor>& monitor, const SharedReply& reply) {
  if (client_.is_leaving) reply->cancel();
  if (reply->is_sent()) return;
  const SharedRun run = workbench_.runs.add_live(monitor->title());
  const auto poll = [monitor, reply, &live = *run](runners::RunHost& host) {
    monitor->begin(host);
    reply->send(live.info());
    monitor->go_on(host);
  };
  run->start(poll, {workbench_.documents.editor_paths(), workbench_.documents.folders()}, ending_of(*run));
  // The request's progress would end with its reply, so the run has one of its own.
  follow(run, "Monitoring " + monitor->title(), {.reply = reply});
}

void RunService::attach(const messages::AttachParams& params, const SharedReply& reply) {
  const std::vector<std::string>& folders = workbench_.documents.folders();
  const runners::AttachRequest request{params.url, folders.empty() ? "" : folders.front(),
                                       params.traced_types.value_or(std::vector<std::string>())};
  const SharedRun run = workbench_.runs.add_live(workspace::attached_title);
  const std::string& id = run->id();
  const auto on_reached = [this, id, reply] { client_.loop.post([this, id, reply] { on_attached(id, reply); }); };
  run->start(
      [request, on_reached](runners::RunHost& host) { workspace::record_attached(request, {}, host, on_reached); },
      {workbench_.documents.editor_paths(), folders},
      [this, id, reply] { client_.loop.post([this, id, reply] { on_attachment_end(id, reply); }); });
  attaching_[id] = run;
  client_.background.hold();
  reply->on_cancel([this, id] {
    if (const auto waiting = attaching_.find(id); waiting != attaching_.end()) waiting->second->stop();
  });
}

void RunService::on_attached(const std::string& id, const SharedReply& reply) {
  const SharedRun run = std::move(attaching_.extract(id).mapped());
  reply->send(run->info());
  follow(run, "Recording " + run->info().title, {});
  client_.background.release();
}

void RunService::on_attachment_end(const std::string& id, const SharedReply& reply) {
  const auto unreached = attaching_.extract(id);
  if (unreached.empty()) return conclude(id);
  if (const std::optional<messages::Note> error = unreached.mapped()->info().error) {
    reply->fail(UserError(error->cause, error->next_step));
  } else {
    reply->on_cancel(nullptr);
    reply->cancel();
  }
  workbench_.runs.forget(id);
  client_.background.release();
}

std::function<void()> RunService::ending_of(const Run& run) {
  // The run's thread must own no share of the run, or it might be the one to destroy it.
  return [this, id = run.id()] { client_.loop.post([this, id] { conclude(id); }); };
}

void RunService::follow(const SharedRun& run, std::string activity, const Occasion& occasion) {
  client_.background.hold();
  const auto reporter = std::make_shared<RunReporter>(client_, run);
  live_[run->id()] = {run, reporter, occasion};
  reporter->start(std::move(activity), occasion.token, occasion.reply);
  on_start(run);
}

void RunService::conclude(const std::string& id) {
  const Live& live = live_.at(id);
  const auto job = [this, id, run = live.run, is_rerun = live.occasion.is_rerun, abilities = client_.abilities,
                    editor = workbench_.editor()] {
    const auto study = run->has_profile() ? workspace::study_run(*run, workbench_.baselines, editor) : nullptr;
    std::optional<lsp::Message> message;
    if (!is_rerun && !abilities.has_panel) message = closing_message(*run);
    // The lens tells how a re-run went, if the editor can be made to show it anew.
    if (is_rerun && study && !abilities.refreshes_lenses) message = rerun_message(study->info);
    return [this, id, run, study, message] {
      if (study) marks_.add({{run, study}});
      finish(id, message);
    };
  };
  client_.background.in_pool(nullptr, job, [this, id] { finish(id, std::nullopt); });
}

void RunService::finish(const std::string& id, const std::optional<lsp::Message>& message) {
  const Live live = std::move(live_.extract(id).mapped());
  live.reporter->finish();
  if (message) client_.tell(*message);
  if (live.occasion.reply) live.occasion.reply->send(live.run->info());
  client_.background.release();
  on_end(live.run);
}

void RunService::open(const messages::OpenParams& params, const SharedReply& reply) {
  client_.background.in_pool(reply, [this, reply, params, editor = workbench_.editor()] {
    const std::string& path = params.path;
    // Reading a pipe could hold a thread of the pool for ever.
    if (std::error_code ignored; fs::is_other(path, ignored)) {
      throw UserError(fmt::format("{} is a device or a pipe.", path), "Name a run file.");
    }
    const workspace::ProfileSource source{path, params.binary, workspace::with_configured_roots(editor.folders)};
    return [this, reply, path, profile = workspace::open_profile(source, editor.editor_paths, reply->stop_token())] {
      if (!reply->is_sent()) add_opened(workbench_.runs.add_stored(profile, path), reply);
    };
  });
}

void RunService::add_opened(const SharedRun& run, const SharedReply& reply) {
  if (!client_.abilities.shows_source) return reply->send(run->info());
  client_.background.in_pool(reply, [this, run, reply, editor = workbench_.editor()] {
    return [this, run, reply, study = workspace::study_run(*run, workbench_.baselines, editor)] {
      marks_.add({{run, study}});
      announce(*run);
      reply->send(run->info());
    };
  });
}

void RunService::pin(const messages::PinParams& params, const SharedReply& reply) {
  const SharedRun run = workbench_.runs.find(params.run);
  const std::string test = test_of(*run);
  const auto profile = run->profile();
  if (!run->has_ended())
    throw UserError(fmt::format("{} is still running.", profile->title), "Pin it when it has ended.");
  const bool is_pinned = params.is_pinned.value_or(true);
  const std::string text = is_pinned ? fmt::format("Later runs of {} are compared with this one.", profile->title)
                                     : fmt::format("Each run of {} is compared with the one before.", profile->title);
  client_.background.in_pool(reply, [=, this] {
    workspace::pin_run(test, is_pinned ? std::optional(profile->start_unix_ms) : std::nullopt);
    return [=, this] {
      study_again(test, reply, [=, this] {
        client_.tell({lsp::MessageType::info, printable(text)});
        reply->send(run->info());
      });
    };
  });
}

void RunService::study_again(const std::string& test_id, const SharedReply& reply, const EventLoop::Task& then) {
  const std::vector<SharedRun> listed = workbench_.runs.all();
  std::set<SharedRun> runs(listed.begin(), listed.end());
  for (const MarkService::Marked& marked : marks_.marked()) runs.insert(marked.run);
  std::erase_if(runs, [&](const SharedRun& run) {
    const std::string its_test = run->test_id();
    return !run->has_ended() || !run->has_profile() || its_test.empty() || (!test_id.empty() && its_test != test_id);
  });
  client_.background.in_pool(reply, [=, this, editor = workbench_.editor()] {
    std::vector<MarkService::Marked> studied;
    std::set<SharedRun> changed;
    for (const SharedRun& run : runs) {
      const std::int64_t revision = run->info().revision;
      studied.push_back({run, workspace::study_run(*run, workbench_.baselines, editor)});
      if (studied.back().study->info.revision != revision) changed.insert(run);
    }
    return [=, this] {
      marks_.update(studied);
      for (const SharedRun& run : listed) {
        if (changed.contains(run)) announce(*run);
      }
      if (then) then();
    };
  });
}

void RunService::announce(const Run& run) {
  if (client_.abilities.has_panel) client_.router.notify(messages::notifications::run_updated, run.info());
}

}  // namespace heaplight::rpc
