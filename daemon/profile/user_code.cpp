#include "daemon/profile/user_code.h"

#include <algorithm>

namespace heaplight::profile {
namespace {

constexpr std::string_view system_folders[] = {
    "/bin",      "/lib",           "/lib64",         "/nix/store",         "/sbin",
    "/usr/bin",  "/usr/include",   "/usr/lib",       "/usr/lib64",         "/usr/libexec",
    "/usr/sbin", "/usr/src/debug", "/usr/local/lib", "/usr/local/include", "/usr/local/lib64",
};

/// Where package managers and toolchains put other people's code, at any depth.
constexpr std::string_view fetched_folders[] = {
    "/_deps/", "/vcpkg_installed/", "/vcpkg/", "/.conan/", "/.conan2/", "/.cache/CPM/", "/include/c++/", "/sysroot/",
};

bool is_under(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
}

}  // namespace

bool is_user_path(std::string_view path, std::string_view project_root) {
  // The project is the user's wherever it lies, so only the folders within it count.
  if (is_under(path, project_root)) {
    path.remove_prefix(project_root.size());
  } else if (std::ranges::any_of(system_folders, [&](std::string_view folder) { return is_under(path, folder); })) {
    return false;
  }
  return std::ranges::none_of(fetched_folders,
                              [&](std::string_view folder) { return path.find(folder) != std::string_view::npos; });
}

}  // namespace heaplight::profile
