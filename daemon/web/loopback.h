// The addresses that only this machine can reach.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace heaplight::web {

struct LoopbackAddress {
  std::string ip = "127.0.0.1";
  std::uint16_t port = 0;  ///< 0 for any that is free.

  /// As in a URL: `127.0.0.1:9000` or `[::1]:9000`.
  [[nodiscard]] std::string authority() const;
};

/// Reads `[HOST]:PORT`, or a bare port. Throws UserError, above all for a host that other machines could reach.
LoopbackAddress parse_loopback_address(std::string_view text);

/// Whether a Host header names this machine in a way that no name server can change. Any port will do, since a
/// tunnel has its own.
bool is_loopback_host(std::string_view header);

}  // namespace heaplight::web
