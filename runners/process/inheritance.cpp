#include "runners/process/inheritance.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runners/process/numbered_entries.h"

namespace heaplight::runners {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

FileIdentity identity_of(int descriptor) {
  struct stat file{};
  fstat(descriptor, &file);
  return {file.st_dev, file.st_ino};
}

struct EntryState {
  EntryState() {
    for_each_descriptor([&](int descriptor) {
      const bool survives_exec = (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0;
      if (descriptor > STDERR_FILENO && survives_exec) files[descriptor] = identity_of(descriptor);
    });
    pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
    sigemptyset(&ignored);
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction action{};
      if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) sigaddset(&ignored, number);
    }
  }

  std::map<int, FileIdentity> files;
  sigset_t ignored{};
  sigset_t blocked{};
};

// Taken before `main` can open a file or handle a signal.
const EntryState on_entry;

}  // namespace

Inheritance::Inheritance() {
  sigemptyset(&ignored_);
  sigemptyset(&blocked_);
}

Inheritance Inheritance::as_on_entry() {
  Inheritance inheritance;
  inheritance.ignored_ = on_entry.ignored;
  inheritance.blocked_ = on_entry.blocked;
  for (const auto& [descriptor, identity] : on_entry.files) {
    // The number may since have gone to a file of Heaplight's own.
    if (identity_of(descriptor) == identity) inheritance.descriptors_.push_back(descriptor);
  }
  return inheritance;
}

void Inheritance::apply() const {
  // Marked and not closed, since the launcher reports a failed exec through one of them.
  for_each_descriptor([&](int descriptor) {
    if (descriptor <= STDERR_FILENO) return;
    fcntl(descriptor, F_SETFD, std::ranges::count(descriptors_, descriptor) != 0 ? 0 : FD_CLOEXEC);
  });
  for (int number = 1; number < NSIG; ++number) {
    std::signal(number, sigismember(&ignored_, number) == 1 ? SIG_IGN : SIG_DFL);
  }
  sigprocmask(SIG_SETMASK, &blocked_, nullptr);
}

}  // namespace heaplight::runners
