#include "daemon/web/embedded_daemon.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "daemon/rpc/server.h"
#include "protocol/file.h"
#include "protocol/framing.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::web {
namespace {

namespace fs = std::filesystem;
using messages::Json;

/// The daemon reads sources only under its workspace's folders.
Json workspace_folders(const workspace::ProfileSource& source) {
  std::vector<std::string> roots = source.source_roots;
  roots.emplace_back(".");
  Json folders = Json::array();
  for (const std::string& root : roots) {
    std::string uri = "file://";
    for (const char byte : fs::absolute(root).lexically_normal().string()) {
      uri += byte == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    folders.push_back({{"uri", uri}});
  }
  return folders;
}

Json open_params(const workspace::ProfileSource& source) {
  const bool is_path = !source.location.empty() && source.location.find("://") == std::string::npos;
  Json params{{"path", is_path ? fs::absolute(source.location).string() : source.location}};
  if (source.binary && !source.binary->empty()) params["binary"] = fs::absolute(*source.binary).string();
  return params;
}

std::string choose_metric(const messages::RunInfo& run, const std::optional<std::string>& wanted) {
  std::vector<std::string> names;
  names.reserve(run.totals.size());
  for (const messages::MetricTotal& total : run.totals) names.push_back(total.name);
  if (!wanted) return names.empty() ? "" : names.front();
  if (names.empty()) throw UserError(fmt::format("{} has no metrics.", run.title), "Leave out --metric.");
  if (std::ranges::find(names, *wanted) != names.end()) return *wanted;
  throw UserError(fmt::format("This run has no metric `{}`.", *wanted),
                  fmt::format("Use one of: {}.", fmt::join(names, ", ")));
}

}  // namespace

/// The daemon's thread, the socket to it, and the thread that hands out its replies.
class EmbeddedDaemon::Connection {
 public:
  Connection() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets_.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    daemon_ = std::thread([socket = sockets_[1]] {
      rpc::serve(socket, socket, HEAPLIGHT_VERSION);
      shutdown(socket, SHUT_RDWR);
    });
    reader_ = std::async(std::launch::async, &Connection::read_replies, this);
  }

  ~Connection() {
    shutdown(sockets_[0], SHUT_RDWR);
    daemon_.join();
    wait_for_end();
    for (const int socket : sockets_) close(socket);
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  std::int64_t request(std::string_view method, const Json& params, ReplyHandler on_reply) {
    std::unique_lock lock(handlers_mutex_);
    const std::int64_t id = ++last_id_;
    if (has_ended_) {
      on_reply(nullptr);
      return id;
    }
    handlers_[id] = std::move(on_reply);
    lock.unlock();
    write({{"id", id}, {"method", method}, {"params", params}});
    return id;
  }

  void write(Json message) {
    message["jsonrpc"] = "2.0";
    const std::scoped_lock lock(write_mutex_);
    try {
      write_all(sockets_[0], messages::with_framing(messages::serialize(message)), "the daemon");
    } catch (const UserError&) {
      // The reader sees the end, and tells all who wait.
      shutdown(sockets_[0], SHUT_RDWR);
    }
  }

  void wait_for_end() const { reader_.wait(); }

 private:
  void read_replies() {
    messages::Unframer unframer;
    std::vector<char> buffer(64 << 10);
    for (;;) {
      const ssize_t size = read(sockets_[0], buffer.data(), buffer.size());
      if (size < 0 && errno == EINTR) continue;
      if (size <= 0) break;
      unframer.feed({buffer.data(), static_cast<std::size_t>(size)});
      while (const auto item = unframer.next()) {
        const auto* body = std::get_if<std::string>(&*item);
        body != nullptr ? deliver(Json::parse(*body)) : fail_all_as_too_large();
      }
    }
    const std::scoped_lock lock(handlers_mutex_);
    has_ended_ = true;
    for (const auto& [id, handler] : std::exchange(handlers_, {})) handler(nullptr);
  }

  void deliver(Json message) {
    if (message.contains("method") || !message["id"].is_number_integer()) return;
    const std::scoped_lock lock(handlers_mutex_);
    const auto waiting = handlers_.extract(message["id"].get<std::int64_t>());
    if (!waiting.empty()) waiting.mapped()(std::move(message));
  }

  /// The daemon frames its messages well, so this one was skipped for its size, and whose it was is unknown.
  void fail_all_as_too_large() {
    const messages::Note note{messages::NoteLevel::warning, "A view is too large to show.", "Ask for fewer rows."};
    Json error{{"message", note.cause + " " + note.next_step}};
    encode(note, error["data"]);
    const std::scoped_lock lock(handlers_mutex_);
    for (const auto& [id, handler] : std::exchange(handlers_, {})) handler({{"error", error}});
  }

  std::array<int, 2> sockets_{};  ///< Ours, then the daemon's.
  std::thread daemon_;
  std::future<void> reader_;
  std::mutex write_mutex_;

  std::mutex handlers_mutex_;  ///< Guards everything below.
  std::map<std::int64_t, ReplyHandler> handlers_;
  std::int64_t last_id_ = 0;
  bool has_ended_ = false;
};

EmbeddedDaemon::EmbeddedDaemon(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                               const std::optional<workspace::ProfileSource>& baseline) {
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  connection_ = std::make_unique<Connection>();
  ask("initialize",
      {{"workspaceFolders", workspace_folders(source)}, {"initializationOptions", {{"shows_source", false}}}});
  // The daemon has taken the signal over by now, but under `nohup` the terminal may close.
  if (hang_up.sa_handler == SIG_IGN) sigaction(SIGHUP, &hang_up, nullptr);

  // First, since a page shows the newest run.
  if (baseline) baseline_ = ask(messages::requests::open.name, open_params(*baseline))["run"];
  const Json opened = ask(messages::requests::open.name, open_params(source));
  run_ = messages::decoded<messages::RunInfo>(messages::JsonReader(opened, "result"));
  metric_ = choose_metric(run_, metric);
}

EmbeddedDaemon::~EmbeddedDaemon() = default;

std::int64_t EmbeddedDaemon::send(std::string_view method, const Json& params, ReplyHandler on_reply) {
  return connection_->request(method, params, std::move(on_reply));
}

void EmbeddedDaemon::cancel(std::int64_t id) {
  connection_->write({{"method", "$/cancelRequest"}, {"params", {{"id", id}}}});
}

Json EmbeddedDaemon::ask(std::string_view method, const Json& params) {
  constexpr int shutting_down = -32600;
  constexpr int cancelled = -32800;
  const auto answer = std::make_shared<std::promise<Json>>();
  send(method, params, [answer](Json reply) { answer->set_value(std::move(reply)); });
  Json reply = answer->get_future().get();
  if (reply.is_null()) throw Cancelled();
  if (reply.contains("result")) return std::move(reply["result"]);
  const Json& error = reply["error"];
  if (const int code = error.value("code", 0); code == shutting_down || code == cancelled) throw Cancelled();
  throw UserError(error["data"]["cause"], error["data"]["next_step"]);
}

void EmbeddedDaemon::wait_for_end() { connection_->wait_for_end(); }

}  // namespace heaplight::web
