#include "daemon/rpc/server.h"

#include <utility>

#include "daemon/rpc/inquiry_service.h"
#include "daemon/rpc/test_service.h"
#include "daemon/rpc/transport.h"
#include "daemon/rpc/uri.h"
#include "daemon/rpc/view_service.h"
#include "daemon/rpc/watch_service.h"
#include "daemon/workspace/settings/setting.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
using workspace::Run;

/// The daemon's life, and the editor's documents. The services answer all else.
class Server {
 public:
  Server(int input, int output, std::string version) : transport_(loop_, input, output), version_(std::move(version)) {
    bind_lifecycle();
    bind_documents();
    serve_views(client_, workbench_);
    serve_inquiries(client_, workbench_);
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
      reply->send(lsp::InitializeResult{version_, client_.command_names()});
      watches_.recall();
    });
    router_.notification(lsp::initialized, [this](messages::NoParams) {
      // An extension sends them by itself.
      if (client_.abilities.accepts_save_registration && !client_.abilities.has_panel)
        router_.call(lsp::register_capability, {}, [](const auto& /*answer*/) {});
      marks_.diagnose();
    });
    router_.request(lsp::shutdown, [this](messages::NoParams, const SharedReply& reply) {
      phase_ = Phase::shut_down;
      stop_work();
      reply->send_null();
    });
    router_.notification(lsp::exit, [this](messages::NoParams) { leave(phase_ == Phase::shut_down ? 0 : 1); });
  }

  void bind_documents() {
    const auto set_text = [this](const lsp::DocumentText& document) {
      const std::optional<fs::path> file = path_of_uri(document.uri);
      if (!file || !document.text) return;
      workbench_.documents.set_text(*file, document.uri, *document.text);
      marks_.on_edit(*file);
    };
    router_.notification(lsp::did_open, set_text);
    router_.notification(lsp::did_change, set_text);
    router_.notification(lsp::did_close, [this](const lsp::Document& document) {
      const std::optional<fs::path> file = path_of_uri(document.uri);
      if (!file) return;
      workbench_.documents.close(*file);
      marks_.on_edit(*file);
    });
    router_.notification(lsp::did_save, [this](const lsp::Document& document) {
      const std::optional<fs::path> file = path_of_uri(document.uri);
      if (!file) return;
      watches_.on_save(*file);
      marks_.on_save(*file);
      if (file->filename() != workspace::settings_file_name) return;
      workbench_.baselines.clear();
      runs_.study_again("");
    });
    router_.notification(lsp::did_change_folders,
                         [this](const lsp::FolderChange& change) { add_folders(change.added_uris); });
  }

  void admit(std::string_view method) const {
    if (method == lsp::exit.name || method == "$/cancelRequest") return;
    if (client_.is_leaving) {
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
      if (const auto folder = path_of_uri(uri)) workbench_.documents.add_folder(*folder);
    }
  }

  void stop_work() {
    if (std::exchange(client_.is_leaving, true)) return;
    watches_.stop();
    tests_.stop();
    workbench_.runs.for_each(&Run::stop);
  }

  /// Stops every run, and the loop once each request has its answer.
  void leave(int status) {
    if (!exit_status_) exit_status_ = status;
    stop_work();
    // An editor that is closing does not wait long, so a test has less time to shut down than after Stop.
    loop_.post_after(std::chrono::seconds(2), [this] {
      workbench_.runs.for_each(&Run::stop_or_kill);
      tests_.stop();
      // A download from a server that never answers would keep the daemon alive.
      router_.cancel_all();
    });
    stop_if_done();
  }

  void stop_if_done() {
    if (exit_status_ && background_.is_idle()) loop_.stop();
  }

  /// Any thread may call it.
  void log(const std::string& text) {
    loop_.post([this, text] { router_.notify(lsp::log_message, {lsp::MessageType::error, text}); });
  }

  EventLoop loop_;
  Transport transport_;
  Router router_{
      transport_,
      {.admit = [this](std::string_view method) { admit(method); }, .log = std::bind_front(&Server::log, this)}};
  Background background_{loop_, {.on_idle = [this] { stop_if_done(); }, .log = std::bind_front(&Server::log, this)}};
  Client client_{loop_, transport_, router_, background_};
  std::string version_;
  Phase phase_ = Phase::starting;
  std::optional<int> exit_status_;
  workspace::Workbench workbench_;
  MarkService marks_{client_, workbench_};
  RunService runs_{client_, workbench_, marks_};
  TestService tests_{client_, workbench_, runs_, marks_};
  WatchService watches_{client_, workbench_, runs_, marks_};
};

}  // namespace

int serve(int input, int output, const std::string& version) { return Server(input, output, version).run(); }

}  // namespace heaplight::rpc
