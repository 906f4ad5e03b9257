// Where a VM's service listens.
#pragma once

#include <string>
#include <string_view>

namespace heaplight::runners::dart {

struct ServiceAddress {
  std::string host;
  std::string port;
  std::string path;  ///< Of the WebSocket. It holds the VM's secret, so no message shows it.

  /// "127.0.0.1:8181"
  [[nodiscard]] std::string authority() const;
};

/// `text` is the service's URL, a link to DevTools, or a whole line that holds either. Throws UserError.
ServiceAddress parse_address(std::string_view text);

}  // namespace heaplight::runners::dart
