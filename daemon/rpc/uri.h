#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heaplight::rpc {

/// The path of a `file:` URI on this machine; nothing for any other, such as that of an untitled document.
std::optional<std::filesystem::path> path_of_uri(std::string_view uri);

/// The same, but throws UserError for any other.
std::filesystem::path local_path(std::string_view uri);

std::string uri_of(const std::filesystem::path& absolute);

}  // namespace heaplight::rpc
