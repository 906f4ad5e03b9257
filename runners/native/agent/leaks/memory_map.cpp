#include "runners/native/agent/leaks/memory_map.h"

#include <charconv>
#include <csignal>
#include <memory>
#include <string_view>
#include <utility>

#include "runners/native/agent/leaks/proc_file.h"

namespace heaplight::agent {
namespace {

/// `line` is "start-end permissions offset device inode name".
Mapping mapping_in(std::string_view line) {
  Mapping mapping;
  const char* const last = std::to_address(line.end());
  const char* const dash = std::from_chars(std::to_address(line.begin()), last, mapping.range.start, 16).ptr;
  if (dash != last) std::from_chars(dash + 1, last, mapping.range.end, 16);
  if (line.find('/') != std::string_view::npos) {
    mapping.kind = Mapping::Kind::file;
  } else if (line.ends_with(" [heap]")) {
    mapping.kind = Mapping::Kind::main_heap;
  } else if (line.ends_with(" [stack]")) {
    mapping.kind = Mapping::Kind::main_stack;
  }
  return mapping;
}

}  // namespace

MemoryMap::MemoryMap() {
  Mapping mapping;
  unsigned long resident = 0, written = 0, swapped = 0;
  const bool is_whole = for_each_line("/proc/self/smaps", [&](std::string_view line) {
    if (line.empty() || read_field(line, "Rss:", resident) || read_field(line, "Anonymous:", written) ||
        read_field(line, "Swap:", swapped)) {
      return;
    }
    // A field's name starts with a capital, and an address never does.
    if (line.front() < 'A' || line.front() > 'Z') mapping = mapping_in(line);
    if (!line.starts_with("VmFlags:")) return;
    const auto has = [&](const char* flag) { return line.find(flag) != std::string_view::npos; };
    // The advice that `map_pages` gives.
    if (has(" dc") && has(" rr")) mapping.kind = Mapping::Kind::agent;
    const bool is_device = has(" io") || has(" pf");
    const bool is_written = written + swapped != 0 || (has(" sh") && has(" wr") && resident != 0) || has(" ht");
    mapping.may_hold_pointers = has(" rd") && is_written && !is_device;
    mapping.is_partly_swapped = swapped != 0;
    mappings_.add(mapping);
  });
  // Our own stack proves that this kernel tells the agent's memory apart.
  const Mapping* const own = mapping_at(range_of(mapping).start);
  if (!is_whole || own == nullptr || own->kind != Mapping::Kind::agent) give_up_scan();
  survive_faults();
}

const Mapping* MemoryMap::mapping_at(std::uintptr_t address) const {
  const Mapping* const found =
      std::ranges::partition_point(mappings_, [&](const Mapping& each) { return each.range.end <= address; });
  return found != mappings_.end() && found->range.holds(address) ? found : nullptr;
}

bool MemoryMap::is_partly_swapped(Range range) const {
  const Mapping* each = mapping_at(range.start);
  for (; each != nullptr && each != mappings_.end() && each->range.start < range.end; ++each) {
    if (each->is_partly_swapped) return true;
  }
  return false;
}

void MemoryMap::survive_faults() {
  is_reading = false;
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  action.sa_sigaction = [](int, siginfo_t* fault, void*) {
    if (!std::exchange(is_reading, false)) give_up_scan();
    fault_address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
    siglongjmp(recovery, 1);
  };
  sigset_t faults;
  sigemptyset(&faults);
  for (const int signal : {SIGSEGV, SIGBUS}) {
    sigaction(signal, &action, nullptr);
    sigaddset(&faults, signal);
  }
  sigprocmask(SIG_UNBLOCK, &faults, nullptr);
}

}  // namespace heaplight::agent
