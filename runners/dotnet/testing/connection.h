// The socket that a test process connects to. Both of .NET's test platforms know only TCP.
#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "runners/process/descriptor.h"

namespace heaplight::runners::dotnet {

/// The process has gone, or never came.
class Disconnected : public std::runtime_error {
 public:
  Disconnected() : std::runtime_error("The test process has gone.") {}
};

/// It listens on the loopback address, and takes one client. One thread at a time may use it.
class Connection {
 public:
  Connection();

  [[nodiscard]] int port() const { return port_; }

  /// After `stop`, these wait no longer, but what has arrived can still be read. They throw Disconnected.
  void accept(std::stop_token stop);
  void send(std::string_view bytes) const;
  /// At least one byte.
  [[nodiscard]] std::string receive() const;

  void close() { socket_.reset(); }

 private:
  void await(short events) const;

  Descriptor socket_;
  int port_ = 0;
  std::stop_token stop_;
};

}  // namespace heaplight::runners::dotnet
