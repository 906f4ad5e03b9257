#include "runners/storage/user_folders.h"

#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "protocol/error.h"
#include "protocol/stable_hash.h"

namespace heaplight::runners {
namespace {

namespace fs = std::filesystem;

/// The XDG specification has relative values ignored.
const char* absolute_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && value[0] == '/' ? value : nullptr;
}

fs::path user_folder(const char* variable, const char* under_home) {
  if (const char* folder = absolute_variable(variable)) return fs::path(folder) / "heaplight";
  if (const char* home = absolute_variable("HOME")) return fs::path(home) / under_home / "heaplight";

  passwd entry{};
  passwd* user = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &user);
  if (user != nullptr) return fs::path(user->pw_dir) / under_home / "heaplight";
  throw UserError("There is no home folder to keep Heaplight's files in.", fmt::format("Set HOME or {}.", variable));
}

/// Or could be made so.
bool is_writable_folder(fs::path folder) {
  while (access((folder / ".").c_str(), W_OK | X_OK) != 0) {
    if (errno != ENOENT || !folder.has_relative_path()) return false;
    folder = folder.parent_path();
  }
  return true;
}

}  // namespace

fs::path cache_folder() {
  fs::path usual = user_folder("XDG_CACHE_HOME", ".cache");
  try {
    return is_writable_folder(usual) ? usual : spare_cache_folder();
  } catch (const UserError&) {
    // Whatever fails next then names the folder that the user knows.
    return usual;
  }
}

fs::path spare_cache_folder() {
  const char* parent = absolute_variable("TMPDIR");
  fs::path folder = fs::path(parent != nullptr ? parent : "/tmp") / fmt::format("heaplight-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  // Anyone can take this name first, and programs are run from here.
  struct stat made{};
  if (lstat(folder.c_str(), &made) == 0 && made.st_uid == geteuid() &&
      (made.st_mode & (S_IFMT | ACCESSPERMS)) == (S_IFDIR | S_IRWXU)) {
    return folder;
  }
  throw UserError(fmt::format("Cannot make {} a folder that is yours alone.", folder.string()),
                  "Set TMPDIR to a folder that you may write.");
}

fs::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

std::string name_for(const fs::path& project, std::string_view variant) {
  // Build tools are not all at ease with spaces and punctuation.
  std::string name = project.filename().string().substr(0, 40);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return fmt::format("{}-{:016x}", name, stable_hash(fmt::format("{}\n{}", project.string(), variant)));
}

}  // namespace heaplight::runners
