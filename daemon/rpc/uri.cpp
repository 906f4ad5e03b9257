#include "daemon/rpc/uri.h"

#include <fmt/format.h>

#include <string>

#include "protocol/error.h"
#include "protocol/percent_coding.h"
#include "protocol/text.h"

namespace heaplight::rpc {

std::optional<std::filesystem::path> path_of_uri(std::string_view uri) {
  for (const std::string_view start : {"file://localhost/", "file:///", "file:/"}) {
    if (ascii_lowercase(uri.substr(0, start.size())) != start) continue;
    uri.remove_prefix(start.size());
    if (start == "file:/" && uri.starts_with('/')) break;

    std::string path = '/' + percent_decoded(uri);
    if (path.find('\0') == std::string::npos) return path;
    break;
  }
  return std::nullopt;
}

std::filesystem::path local_path(std::string_view uri) {
  if (auto path = path_of_uri(uri)) return std::move(*path);
  throw UserError(fmt::format("{} is not a file on the daemon's machine.", uri), "Save it in your project.");
}

std::string uri_of(const std::filesystem::path& absolute) { return "file://" + percent_encoded(absolute.native()); }

}  // namespace heaplight::rpc
