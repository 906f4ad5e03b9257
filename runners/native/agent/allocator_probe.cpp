#include "runners/native/agent/allocator_probe.h"

#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>

#include "runners/counting/agent/runner_link.h"
#include "runners/native/agent/next_allocator.h"
#include "runners/native/agent/process_state.h"

namespace heaplight::agent {
namespace {

constexpr std::size_t probe_size = 24;
/// A request this large is an arena refilling itself, and not the probe with a header.
constexpr std::size_t chunk_size = 1024;

NextAllocator real;

void end_if_probe(std::size_t size) {
  if (size >= probe_size && size < chunk_size) syscall(SYS_exit_group, 0);
}

/// Exits with 0 if `allocate` passes the request on to us.
[[noreturn]] void try_allocator(void* (*allocate)(std::size_t)) {
  // Whatever the allocator does here must leave no trace: no output, no core file, no hang.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(stream);
  prctl(PR_SET_DUMPABLE, 0);
  static_cast<void>(std::signal(SIGALRM, SIG_DFL));
  alarm(2);

  real = next;
  next.malloc = [](std::size_t size) { return end_if_probe(size), real.malloc(size); };
  next.calloc = [](std::size_t count, std::size_t size) {
    return end_if_probe(count * size), real.calloc(count, size);
  };
  next.realloc = [](void* block, std::size_t size) { return end_if_probe(size), real.realloc(block, size); };
  next.aligned_alloc = next.memalign = [](std::size_t alignment, std::size_t size) {
    return end_if_probe(size), real.memalign(alignment, size);
  };
  next.posix_memalign = [](void** result, std::size_t alignment, std::size_t size) {
    return end_if_probe(size), real.posix_memalign(result, alignment, size);
  };
  allocate(probe_size);
  _exit(1);
}

/// The executable's constructors have not run yet, so its allocator is tried in a throwaway copy of the process.
bool reaches_agent(std::uint64_t function) {
  // Unlike `fork`, this runs no handlers and sends no SIGCHLD.
  const long child = syscall(SYS_clone, 0, nullptr, nullptr, nullptr, nullptr);
  if (child == 0) try_allocator(reinterpret_cast<void* (*)(std::size_t)>(function));
  int status = -1;
  while (child > 0 && waitpid(static_cast<pid_t>(child), &status, __WALL) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace

void probe_own_allocator() {
  std::array<std::uint64_t, 2> functions{};
  const std::uint32_t executable = process.code.module_id_at(getauxval(AT_ENTRY), process.tables);
  if (!Answer(Topic::own_allocator, process.id, executable).read(functions)) return;
  const auto [own_malloc, own_new] = functions;
  if (own_malloc != 0 && !reaches_agent(own_malloc)) process.tables.report(shared::Gap::own_malloc);
  if (own_new != 0 && !reaches_agent(own_new)) process.tables.report(shared::Gap::own_operator_new);
}

}  // namespace heaplight::agent
