#include "runners/process/launch.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

// Some versions of Boost.Process use these without including them.
#include <algorithm>
#include <boost/core/exchange.hpp>
#include <boost/optional.hpp>
#include <boost/type_traits/decay.hpp>
#include <boost/type_traits/is_convertible.hpp>
#include <utility>

// Before Boost 1.86 the default is Boost.Filesystem, which would have to be linked.
#include <boost/version.hpp>
#if BOOST_VERSION < 108600
#define BOOST_PROCESS_USE_STD_FS
#endif

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include "protocol/error.h"
#include "runners/process/inheritance.h"
#include "runners/process/keeper.h"

namespace heaplight::runners {
namespace {

namespace process = boost::process::v2;
using boost::system::error_code;

std::vector<std::string> environment_of(const Command& command) {
  auto changes = command.environment;
  if (!command.directory.empty()) changes.try_emplace("PWD", std::filesystem::absolute(command.directory));

  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!changes.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + '=' + *value);
  }
  return entries;
}

std::vector<const char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(text.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

/// The launcher's hooks. Boost's own for streams and descriptors are not reliable in 1.81.
class ChildSetup {
 public:
  ChildSetup(const Command& command, const LaunchDescriptors& descriptors)
      : command_(command),
        descriptors_(descriptors),
        inheritance_(shares_terminal() ? Inheritance::as_on_entry() : Inheritance()),
        environment_(environment_of(command)),
        environment_pointers_(pointers_to(environment_)),
        argument_pointers_(pointers_to(command.arguments)) {}

  template <class Launcher, class Path>
  error_code on_setup(Launcher& launcher, const Path& /*program*/, const char* const*& arguments) {
    // The launcher would replace the first argument with the program's full path.
    arguments = argument_pointers_.data();
    launcher.env = environment_pointers_.data();
    for (const int descriptor : inheritance_.descriptors()) launcher.fd_whitelist.push_back(descriptor);
    return {};
  }

  template <class Launcher, class Path>
  error_code on_exec_setup(Launcher& /*launcher*/, const Path& /*program*/, const char* const*& /*arguments*/) {
    const KeeperSetup keeper{descriptors_.keeper_line, descriptors_.output_reader, command_.grace,
                             command_.scratch_folder.c_str()};
    const bool is_ready = fork_under_keeper(keeper) && (shares_terminal() || leave_terminal()) &&
                          (command_.directory.empty() || chdir(command_.directory.c_str()) == 0);
    if (!is_ready) return {errno, boost::system::system_category()};
    inheritance_.apply();
    return {};
  }

  /// The launcher would call `exit`, which flushes Heaplight's buffers a second time. It looks for this
  /// hook with other arguments than it passes, so it has to take any.
  template <class... Arguments>
  void on_exec_error(const Arguments&... /*arguments*/) {
    _exit(127);
  }

 private:
  [[nodiscard]] bool shares_terminal() const { return descriptors_.output_writer < 0; }

  /// A session, not only a group: a password prompt on /dev/tty must fail instead of waiting unseen.
  [[nodiscard]] bool leave_terminal() const {
    return setsid() >= 0 && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
           dup2(descriptors_.output_writer, STDOUT_FILENO) >= 0 && dup2(descriptors_.output_writer, STDERR_FILENO) >= 0;
  }

  const Command& command_;
  LaunchDescriptors descriptors_;
  Inheritance inheritance_;
  std::vector<std::string> environment_;
  std::vector<const char*> environment_pointers_;
  std::vector<const char*> argument_pointers_;
};

/// Heaplight's signal handlers must not run in the child of a fork.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t previous_{};
};

UserError launch_error(const Command& command, const error_code& error) {
  const std::string& program = command.arguments.front();
  switch (error.value()) {
    case ENOSPC:
    case EDQUOT:
    case EROFS:
      return {fmt::format("Cannot make the folder {}: {}.", command.scratch_folder.string(), error.message()),
              "Make room there. TMPDIR and XDG_CACHE_HOME move Heaplight's temporary files."};
    case ENOENT:
      return {fmt::format("{} needs an interpreter or loader that is not installed.", program),
              "Check its #! line, or the system that it was built for."};
    case ENOEXEC:
      return {fmt::format("{} is not a program that this system can run.", program),
              "Build it for this system or, if it is a script, give it a #! line."};
    default:
      return {fmt::format("{} could not be started: {}.", program, error.message()),
              "Check that it starts without Heaplight, then run again."};
  }
}

}  // namespace

pid_t launch(const Command& command, const LaunchDescriptors& descriptors) {
  const std::string found = find_program(command);
  const std::string& name = command.arguments.front();
  // A script sees this path as $0.
  const process::filesystem::path program = name.find('/') == std::string::npos ? found : name;

  ChildSetup setup(command, descriptors);
  boost::asio::io_context context;
  process::posix::default_launcher launcher;
  error_code error;
  const SignalsBlocked blocked;
  // After a failed exec, Boost 1.91 loops for as long as errno is EINTR, even a stale one.
  errno = 0;
  auto keeper = launcher(context.get_executor(), error, program, std::vector<std::string>(), setup);
  if (error) {
    if (launcher.pid > 0) waitpid(launcher.pid, nullptr, 0);
    throw launch_error(command, error);
  }
  // Boost would kill the keeper, which has to be the last to go.
  return keeper.detach().id();
}

}  // namespace heaplight::runners
