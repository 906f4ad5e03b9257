#include "daemon/web/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <thread>
#include <vector>

namespace heaplight::web {
namespace {

using Command = std::vector<std::string>;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

/// By custom, $BROWSER lists commands between colons, and `%s` in one stands for the address. No shell reads them.
std::vector<Command> browser_commands(const std::string& url) {
  const char* variable = std::getenv("BROWSER");
  std::vector<Command> commands;
  for (const std::string& entry : split(variable != nullptr ? variable : "", ':')) {
    // A program's own path may hold spaces.
    Command command = access(entry.c_str(), X_OK) == 0 ? Command{entry} : split(entry, ' ');
    if (command.empty()) continue;
    const auto slot =
        std::ranges::find_if(command, [](const std::string& word) { return word.find("%s") != std::string::npos; });
    if (slot == command.end()) {
      command.push_back(url);
    } else {
      slot->replace(slot->find("%s"), 2, url);
    }
    commands.push_back(std::move(command));
  }
  commands.push_back({"xdg-open", url});
  return commands;
}

/// In a session of its own, so that Ctrl-C misses it, and with none of our descriptors, so that it does not keep
/// the port or a pipe open.
bool start_detached(Command command) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const bool has_started = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ) == 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (has_started) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return has_started;
}

}  // namespace

bool open_in_browser(const std::string& url) { return std::ranges::any_of(browser_commands(url), start_detached); }

}  // namespace heaplight::web
