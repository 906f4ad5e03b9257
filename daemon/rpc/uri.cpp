#include "daemon/rpc/uri.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <string>

#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::rpc {

std::optional<std::filesystem::path> path_of_uri(std::string_view uri) {
  for (const std::string_view start : {"file://localhost/", "file:///", "file:/"}) {
    if (ascii_lowercase(uri.substr(0, start.size())) != start) continue;
    uri.remove_prefix(start.size());
    if (start == "file:/" && uri.starts_with('/')) break;

    // Unlike in a form, `+` is itself. So is a `%` that escapes nothing, which lax clients send.
    std::string path = "/";
    while (!uri.empty()) {
      unsigned char byte = 0;
      const bool is_escape =
          uri.size() >= 3 && uri[0] == '%' && std::from_chars(&uri[1], &uri[2] + 1, byte, 16).ptr == &uri[2] + 1;
      path += is_escape ? static_cast<char>(byte) : uri[0];
      uri.remove_prefix(is_escape ? 3 : 1);
    }
    if (path.find('\0') == std::string::npos) return path;
    break;
  }
  return std::nullopt;
}

std::filesystem::path local_path(std::string_view uri) {
  if (auto path = path_of_uri(uri)) return std::move(*path);
  throw UserError(fmt::format("{} is not a file on the daemon's machine.", uri), "Save it in your project.");
}

std::string uri_of(const std::filesystem::path& absolute) {
  std::string uri = "file://";
  for (const char letter : absolute.native()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        (byte < 0x80 && std::isalnum(byte) != 0) || std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace heaplight::rpc
