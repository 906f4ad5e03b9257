#include "runners/counting/recording/agent_memory.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

namespace heaplight::runners {
namespace {

namespace shared = agent::shared;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// Growing a file past the limit would kill us with SIGXFSZ, even a sparse one in memory.
void check_file_size_limit(std::size_t size) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
    throw std::system_error(EFBIG, std::generic_category());
  }
}

}  // namespace

AgentMemory::AgentMemory(std::uint32_t shrink, std::uint32_t process_id, std::string process_name,
                         Descriptor& for_agent, std::size_t extra_bytes)
    : process_id_(process_id), process_name_(std::move(process_name)) {
  shrink = std::min(shrink, shared::Layout::max_shrink);
  size_bytes_ = shared::Layout::at(0, shrink).size_bytes + extra_bytes;
  check_file_size_limit(size_bytes_);
  for_agent = Descriptor(memfd_create("heaplight", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  check(for_agent && ftruncate(for_agent.get(), static_cast<off_t>(size_bytes_)) == 0);
  check(fcntl(for_agent.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0);

  // The agent's mapping keeps its open file, and so this lock, for exactly as long as it can write.
  // Unlike a process id, that tells of `exec` too, and cannot come to mean another process.
  check(flock(for_agent.get(), LOCK_EX) == 0);
  file_ = Descriptor(open(fmt::format("/proc/self/fd/{}", for_agent.get()).c_str(), O_RDWR | O_CLOEXEC));
  check(static_cast<bool>(file_));
  void* const memory = mmap(nullptr, size_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  check(memory != MAP_FAILED);
  madvise(memory, size_bytes_, MADV_DONTDUMP);
  layout_ = shared::Layout::at(reinterpret_cast<std::uintptr_t>(memory), shrink);
}

AgentMemory::~AgentMemory() { munmap(layout_.header, size_bytes_); }

bool AgentMemory::is_abandoned() const { return flock(file_.get(), LOCK_SH | LOCK_NB) == 0; }

std::uint64_t AgentMemory::clock_ns() const {
  const std::uint32_t begun = header().tests_begun;
  const bool is_after_test = begun != 0 && begun == header().tests_ended;
  const std::uint64_t claimed = is_after_test ? header().test_end_ns.load() : header().clock_ns();
  return std::min(claimed, shared::monotonic_ns());
}

std::string AgentMemory::current_name(const shared::Thread& thread) const {
  std::string name;
  if (!is_abandoned()) {
    std::getline(std::ifstream(fmt::format("/proc/{}/task/{}/comm", process_id(), thread.thread_id)), name);
  }
  return name.empty() ? text_in(thread.name) : name;
}

template <class T>
std::uint32_t AgentMemory::count_of(const shared::Table<T>& table, const std::atomic<std::uint32_t>& last) const {
  return std::min(last.load(), table.capacity - 1);
}

std::uint32_t AgentMemory::counter_count() const { return count_of(layout_.counters, header().counters); }
std::uint32_t AgentMemory::module_count() const { return count_of(layout_.modules, header().modules); }
std::uint32_t AgentMemory::reading_count() const { return count_of(layout_.readings, header().readings); }

std::optional<shared::Node> AgentMemory::node(std::uint32_t id) const {
  if (id == 0 || id > count_of(layout_.nodes, header().nodes)) return std::nullopt;
  const shared::Node node = layout_.nodes[id];
  return node.parent < id ? std::optional(node) : std::nullopt;
}

std::optional<shared::Thread> AgentMemory::thread(std::uint32_t id) const {
  return layout_.threads.holds(id) ? std::optional(layout_.threads[id]) : std::nullopt;
}

std::optional<shared::LoggedCounts> AgentMemory::logged_counts(std::uint32_t id) const {
  return layout_.log.holds(id) ? std::optional(layout_.log[id]) : std::nullopt;
}

}  // namespace heaplight::runners
