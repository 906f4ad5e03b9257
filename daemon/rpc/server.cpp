#include "daemon/rpc/server.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "daemon/rpc/run_messages.h"
#include "daemon/rpc/run_reporter.h"
#include "daemon/rpc/transport.h"
#include "daemon/rpc/uri.h"
#include "daemon/views/blocks.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_views.h"
#include "daemon/views/functions.h"
#include "daemon/views/graph.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "daemon/views/tree.h"
#include "daemon/workspace/documents.h"
#include "daemon/workspace/profile_source.h"
#include "daemon/workspace/runs.h"
#include "daemon/workspace/settings.h"
#include "daemon/workspace/view_context.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
namespace requests = messages::requests;
using SharedReply = Router::SharedReply;
using workspace::Run;

std::vector<messages::Test> find_tests(const std::optional<fs::path>& file,
                                       const std::optional<std::string>& open_text) {
  if (!file) return {};
  return workspace::tests_in_text(*file, open_text ? *open_text : workspace::read_source(*file));
}

messages::TestList test_list(const std::string& /*uri*/, const std::vector<messages::Test>& tests) { return {tests}; }

std::vector<lsp::CodeLens> code_lenses(const std::string& uri, const std::vector<messages::Test>& tests) {
  std::vector<lsp::CodeLens> lenses;
  lenses.reserve(tests.size());
  for (const messages::Test& test : tests) lenses.push_back({test.line - 1, {uri, test.name, test.line}});
  return lenses;
}

class Server {
 public:
  Server(int input, int output, std::string version) : transport_(loop_, input, output), version_(std::move(version)) {
    bind_lifecycle();
    bind_documents();
    bind_runs();
    bind_views();
  }

  int run() {
    loop_.on_stop_signal([this] { leave(0); });
    transport_.start({.on_message = [this](const std::string& body) { router_.receive(body); },
                      .on_bad_framing = [this](const UserError& error) { router_.reject(error); },
                      .on_closed = [this] { leave(0); }});
    loop_.run();
    return exit_status_.value_or(0);
  }

 private:
  enum class Phase : std::uint8_t { starting, serving, shut_down };

  void bind_lifecycle() {
    router_.request(lsp::initialize, [this](const lsp::InitializeParams& params, const SharedReply& reply) {
      client_.abilities = params;
      add_folders(params.folder_uris);
      phase_ = Phase::serving;
      reply->send(lsp::InitializeResult{version_});
    });
    router_.request(lsp::shutdown, [this](messages::NoParams, const SharedReply& reply) {
      phase_ = Phase::shut_down;
      runs_.for_each(&Run::stop);
      reply->send_null();
    });
    router_.notification(lsp::exit, [this](messages::NoParams) { leave(phase_ == Phase::shut_down ? 0 : 1); });
  }

  void bind_documents() {
    const auto set_text = [this](const lsp::DocumentText& document) {
      if (const auto file = path_of_uri(document.uri); file && document.text)
        documents_.set_text(*file, *document.text);
    };
    router_.notification(lsp::did_open, set_text);
    router_.notification(lsp::did_change, set_text);
    router_.notification(lsp::did_close, [this](const lsp::Document& document) {
      if (const auto file = path_of_uri(document.uri)) documents_.close(*file);
    });
    router_.notification(lsp::did_change_folders,
                         [this](const lsp::FolderChange& change) { add_folders(change.added_uris); });
    bind_tests(requests::tests, test_list);
    bind_tests(lsp::code_lens, code_lenses);
  }

  void bind_runs() {
    router_.request(lsp::execute_command, std::bind_front(&Server::profile_test, this));
    router_.request(requests::open, std::bind_front(&Server::open, this));
    router_.request(requests::runs,
                    [this](messages::NoParams, const SharedReply& reply) { reply->send(runs_.list()); });
    router_.request(requests::stop, [this](const messages::RunParams& params, const SharedReply& reply) {
      Run& run = runs_.find(params.run);
      run.stop_or_kill();
      reply->send(run.info());
    });
    router_.request(requests::control, [this](const messages::ControlParams& params, const SharedReply& reply) {
      Run& run = runs_.find(params.run);
      run.control(params.control);
      reply->send(run.info());
    });
    router_.notification(lsp::cancel_progress, [this](const lsp::TokenParams& params) {
      for (const auto& [id, reporter] : reporters_) reporter->cancel_progress(params.token);
    });
  }

  void bind_views() {
    bind_view(requests::summary, views::summary);
    bind_view(requests::flame, views::flame);
    bind_view(requests::tree, views::tree);
    bind_view(requests::methods, views::method_list);
    bind_view(requests::callers, views::callers);
    bind_view(requests::callees, views::callees);
    bind_view(requests::functions, views::functions);
    bind_view(requests::lines, views::line_list);
    bind_view(requests::types, views::type_list);
    bind_view(requests::sizes, views::sizes);
    bind_view(requests::timeline, views::timeline);
    bind_view(requests::graph, views::graph);
    bind_view(requests::peek, views::peek);
    bind_view(requests::source, views::source_listing);
    bind_view(requests::disasm, views::disassembly);
  }

  template <class Params, class Result>
  void bind_view(messages::Request<Params, Result> method,
                 Result (*view)(const profile::Profile&, const Params&, const views::Context&)) {
    router_.request(method, [this, view](const Params& params, const SharedReply& reply) {
      const Run& run = runs_.find(params.run);
      std::vector<std::string> folders = documents_.folders();
      if (const auto project = run.trusted_folder()) folders.push_back(*project);
      in_pool(reply, [=, profile = run.profile(), editor_paths = documents_.editor_paths()] {
        reply->send(
            view(*profile, params, workspace::view_context(*profile, folders, editor_paths, reply->stop_token())));
      });
    });
  }

  /// Answers with what `present(uri, tests)` makes of a document's tests.
  template <class Params, class Result, class Present>
  void bind_tests(messages::Request<Params, Result> method, Present present) {
    router_.request(method, [this, present](const Params& params, const SharedReply& reply) {
      const std::optional<fs::path> file = path_of_uri(params.uri);
      in_pool(reply, [=, text = file ? documents_.text(*file) : std::nullopt] {
        reply->send(present(params.uri, find_tests(file, text)));
      });
    });
  }

  /// Skips `work` if the request is cancelled first. What it throws becomes the answer.
  void in_pool(const SharedReply& reply, EventLoop::Task work) {
    ++pool_tasks_;
    loop_.post_to_pool([this, reply, work = std::move(work)] {
      try {
        if (!reply->is_sent()) work();
      } catch (const std::exception& error) {
        reply->fail(error);
      }
      loop_.post([this] {
        --pool_tasks_;
        stop_if_done();
      });
    });
  }

  void admit(std::string_view method) const {
    if (method == lsp::exit.name || method == "$/cancelRequest") return;
    if (phase_ == Phase::shut_down || exit_status_) {
      throw ProtocolError(ErrorCode::invalid_request, "The daemon is shutting down.", "Start a new one.");
    }
    if (phase_ == Phase::starting && method != lsp::initialize.name) {
      throw ProtocolError(ErrorCode::not_initialized, "The daemon is not initialized.", "Send `initialize` first.");
    }
    if (phase_ == Phase::serving && method == lsp::initialize.name) {
      throw ProtocolError(ErrorCode::invalid_request, "The daemon is initialized already.", "Send `initialize` once.");
    }
  }

  void add_folders(const std::vector<std::string>& uris) {
    for (const std::string& uri : uris) {
      if (const auto folder = path_of_uri(uri)) documents_.add_folder(*folder);
    }
  }

  void profile_test(const lsp::ExecuteCommandParams& params, const SharedReply& reply) {
    const messages::ProfileTestParams& test = params.argument;
    const std::optional<fs::path> file = path_of_uri(test.uri);
    if (!file) {
      throw UserError(fmt::format("{} is not a file on the daemon's machine.", test.uri), "Save it in your project.");
    }
    if (test.sample_bytes.value_or(0) < 0)
      throw UserError("`sample_bytes` is negative.", "Use 0 to record every allocation.");
    workspace::TestChoice choice{.file = *file,
                                 .name = test.name.value_or(""),
                                 .line = std::max<std::int64_t>(test.line.value_or(0), 0),
                                 .build = test.build.value_or(""),
                                 .choose_build = test.choose_build.value_or(false),
                                 .open_text = documents_.text(*file),
                                 .sample_bytes = static_cast<std::uint64_t>(test.sample_bytes.value_or(0))};
    const std::shared_ptr<Run> run = runs_.add_live(test.name.value_or(file->filename()));
    const auto reporter = std::make_shared<RunReporter>(client_, run);
    reporter->start(params.work_done_token);
    // The run's thread must own no share of the run, or it might be the one to destroy it. The reporter holds one.
    run->start(
        std::move(choice), {documents_.editor_paths(), documents_.folders(), test.start_paused.value_or(false)},
        [this, &ended = *run, reply, has_panel = client_.abilities.has_panel] {
          loop_.post([this, id = ended.id(), reply, message = has_panel ? std::nullopt : closing_message(ended)] {
            reporters_.extract(id).mapped()->finish(message, *reply);
            stop_if_done();
          });
        });
    reporters_[run->id()] = reporter;
    reply->on_cancel([live = std::weak_ptr(run)] {
      if (const std::shared_ptr<Run> cancelled = live.lock()) cancelled->stop();
    });
  }

  void open(const messages::OpenParams& params, const SharedReply& reply) {
    in_pool(reply, [this, reply, params, folders = documents_.folders(), editor_paths = documents_.editor_paths()] {
      const std::string& path = params.path;
      // Reading a pipe could hold a thread of the pool for ever.
      if (std::error_code ignored; fs::is_other(path, ignored)) {
        throw UserError(fmt::format("{} is a device or a pipe.", path), "Name a run file.");
      }
      const workspace::ProfileSource source{path, params.binary, workspace::with_configured_roots(folders)};
      loop_.post([this, reply, path, profile = workspace::open_profile(source, editor_paths, reply->stop_token())] {
        if (reply->is_sent()) return;
        const messages::RunInfo info = runs_.add_stored(profile, path)->info();
        if (client_.abilities.has_panel) router_.notify(messages::notifications::run_updated, info);
        reply->send(info);
      });
    });
  }

  /// Stops every run, and the loop once each request has its answer.
  void leave(int status) {
    if (!exit_status_) exit_status_ = status;
    runs_.for_each(&Run::stop);
    // An editor that is closing does not wait long, so a test has less time to shut down than after Stop.
    loop_.post_after(std::chrono::seconds(2), [this] {
      runs_.for_each(&Run::stop_or_kill);
      // A download from a server that never answers would keep the daemon alive.
      router_.cancel_all();
    });
    stop_if_done();
  }

  void stop_if_done() {
    if (exit_status_ && reporters_.empty() && pool_tasks_ == 0) loop_.stop();
  }

  EventLoop loop_;
  Transport transport_;
  Router router_{
      transport_,
      {.admit = [this](std::string_view method) { admit(method); },
       .log = [this](const std::string& text) { router_.notify(lsp::log_message, {lsp::MessageType::error, text}); }}};
  Client client_{loop_, transport_, router_};
  std::string version_;
  Phase phase_ = Phase::starting;
  std::optional<int> exit_status_;
  std::size_t pool_tasks_ = 0;
  workspace::Documents documents_;
  workspace::Runs runs_;
  std::map<std::string, std::shared_ptr<RunReporter>> reporters_;  ///< Of the live runs, by id.
};

}  // namespace

int serve(int input, int output, const std::string& version) { return Server(input, output, version).run(); }

}  // namespace heaplight::rpc
