// The client's end of a WebSocket. This is all of the Dart runner that knows Beast.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "runners/dart/service/address.h"

namespace heaplight::runners::dart {

/// It makes progress only within `receive`, and starts to connect there.
class WebSocket {
 public:
  struct Failure {
    std::string reason;
    unsigned status = 0;   ///< That of a server which declined the handshake.
    std::string location;  ///< Where it pointed instead.
  };

  explicit WebSocket(const ServiceAddress& address);
  ~WebSocket();
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;

  [[nodiscard]] bool has_opened() const;
  /// Messages that came before it can still be received.
  [[nodiscard]] const std::optional<Failure>& failure() const;

  void send(std::string text);
  /// Nothing if no message comes within `time`, or as soon as the socket opens or fails.
  std::optional<std::string> receive(std::chrono::milliseconds time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::dart
