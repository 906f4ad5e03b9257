// HTTP on loopback, one request for each connection. This is all that knows Boost.Beast; it knows no address of
// the site.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "daemon/web/loopback.h"

namespace heaplight::web {

struct HttpRequest {
  std::string method;
  std::string path;  ///< As it was sent, without its query.
  std::string host;  ///< Empty unless there is exactly one such header.
  std::optional<std::string> origin;
  std::string content_type;
  std::string body;
};

struct HttpResponse {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
};

class HttpServer {
 public:
  /// Any thread may call it, once, while the server exists.
  using Respond = std::function<void(HttpResponse)>;
  /// Called if the client leaves before it has its response. It may be empty.
  using OnAbandoned = std::function<void()>;
  using Handler = std::function<OnAbandoned(const HttpRequest&, const Respond&)>;

  /// Takes the port, and answers nobody yet. Throws UserError.
  explicit HttpServer(const LoopbackAddress& address);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  /// With the port that was taken.
  [[nodiscard]] LoopbackAddress address() const;

  /// Calls `handler` on a thread of the server's for as long as `wait` takes on this one.
  void serve_during(Handler handler, const std::function<void()>& wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::web
