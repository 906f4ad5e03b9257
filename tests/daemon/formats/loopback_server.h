// A web server on a free port of 127.0.0.1 that lasts as long as a test, and says exactly what it is told to.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "runners/process/descriptor.h"

namespace heaplight::test {

class LoopbackServer {
 public:
  /// From a request's head to the whole answer. With none, the connection stays open and silent.
  using Answer = std::function<std::optional<std::string>(const std::string& request)>;

  /// Without `answer`, it holds the port and refuses every connection.
  explicit LoopbackServer(Answer answer);
  ~LoopbackServer();
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;

  /// `127.0.0.1:PORT`
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  runners::Descriptor listener_;
  std::string address_;
  std::thread thread_;
};

/// `headers` are whole lines.
std::string http_answer(int status, const std::string& body, const std::string& headers = {});

}  // namespace heaplight::test
