#include "runners/native/agent/test_scope.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <optional>

#include "runners/native/agent/leaks/leak_scan.h"
#include "runners/native/agent/loaded_module.h"
#include "runners/native/agent/process_state.h"
#include "runners/native/agent/runner_link.h"

namespace heaplight::agent {
namespace {

// Positions in the virtual tables of testing::internal::TestFactoryBase and testing::Test.
constexpr std::size_t create_test_slot = 2;
constexpr std::size_t deleting_destructor_slot = 1;
constexpr std::size_t set_up_slot = 2;
constexpr std::size_t tear_down_slot = 3;
constexpr std::size_t test_body_slot = 4;

struct Patch {
  void** slot;
  void* original;
};

/// A forked child goes on using these, unlike the rest of the agent's memory.
template <class T>
void keep_in_children(const PageVector<T>& items) {
  if (items.size() != 0) madvise(items.begin(), items.size() * sizeof(T), MADV_DOFORK);
}

PageVector<Patch> factories;
PageVector<int> older_threads;
/// Of the running test's class, by position.
std::array<Patch, test_body_slot + 1> test_methods;
void* running_test;
std::atomic<bool> in_test;

void** slot_of(void* object, std::size_t position) { return *static_cast<void***>(object) + position; }

std::optional<int> protection_at(void** slot) {
  struct Search {
    std::uintptr_t address;
    std::optional<int> protection;
  } search{reinterpret_cast<std::uintptr_t>(slot)};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        auto& [address, protection] = *static_cast<Search*>(data);
        protection = LoadedModule(*info).protection_at(address);
        return protection ? 1 : 0;
      },
      &search);
  return search.protection;
}

/// Returns what the slot held, or null if it cannot be written.
void* overwrite(void** slot, void* function) {
  const std::optional<int> protection = protection_at(slot);
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  void* const page = reinterpret_cast<char*>(slot) - reinterpret_cast<std::uintptr_t>(slot) % page_size;
  if (!protection || mprotect(page, page_size, *protection | PROT_WRITE) != 0) return nullptr;
  void* const original = *slot;
  *slot = function;
  mprotect(page, page_size, *protection);
  return original;
}

void list_other_threads() {
  const long folder = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 4096> entries;
  for (long size = 0; (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (long offset = 0; offset < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(&entries[offset]);
      offset += entry->d_reclen;
      const long thread_id = std::strtol(entry->d_name, nullptr, 10);
      if (thread_id == 0 || thread_id == syscall(SYS_gettid)) continue;
      if (!older_threads.push_back(static_cast<int>(thread_id))) process.tables.report(shared::Gap::out_of_memory);
    }
  }
  syscall(SYS_close, folder);
  keep_in_children(older_threads);
}

void begin_test() {
  const KeepErrno keep;
  const Doing doing(Activity::agent);
  if (!attach()) return;
  // The instances of a parameterized test are one test, and share the threads that they start.
  shared::Header& header = *process.tables.header;
  if (header.tests_begun == 0) {
    list_other_threads();
    header.test_begin_ns = header.clock_ns();
    process.timeline.take_reading_now();
  }
  ++header.tests_begun;
  in_test = true;
  outdate_threads();
}

void end_test() {
  const Doing doing(Activity::agent);
  running_test = nullptr;
  in_test = false;
  if (!attach()) return;
  shared::Header& header = *process.tables.header;
  if (self.state != nullptr && self.process_id == process.id) self.state->live.publish();
  process.timeline.take_reading_now();
  header.test_end_ns = header.clock_ns();
  ++header.tests_ended;
  outdate_threads();
  scan_for_leaks();
}

/// Ends the test when the scope is left, by an exception too, unless told that the test goes on.
struct TestEnd {
  bool is_due = true;
  ~TestEnd() {
    if (is_due) end_test();
  }
};

using Method = void (*)(void*);

Method original_method(std::size_t position) { return reinterpret_cast<Method>(test_methods[position].original); }

void patch_method(std::size_t position, Method replacement) {
  void** const slot = slot_of(running_test, position);
  test_methods[position] = {slot, overwrite(slot, reinterpret_cast<void*>(replacement))};
}

[[gnu::noinline]] void call_as_user(Method method, void* test) {
  if (process.link == ProcessState::Link::attached) {
    const Doing doing(Activity::agent);
    const auto caller = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
    process.code.name_callee(caller, reinterpret_cast<std::uintptr_t>(method), process.tables);
    outdate_threads();
  }
  method(test);
}

/// A method that ends in a tail call leaves no frame, and what it allocates would seem to be the
/// framework's. This frame stays, and stands for it.
template <std::size_t Position>
void call_method(void* test) {
  call_as_user(original_method(Position), test);
  asm volatile("" ::: "memory");
}

void delete_test(void* test) {
  const TestEnd end{test == running_test};
  for (const Patch& patch : test_methods) {
    if (end.is_due && patch.original != nullptr) overwrite(patch.slot, patch.original);
  }
  original_method(deleting_destructor_slot)(test);
}

void* create_test(void* factory) {
  const Patch* const patch = std::ranges::lower_bound(factories, slot_of(factory, create_test_slot), {}, &Patch::slot);
  TestEnd end;
  begin_test();
  running_test = reinterpret_cast<void* (*)(void*)>(patch->original)(factory);
  if (running_test == nullptr) return nullptr;
  patch_method(deleting_destructor_slot, delete_test);
  patch_method(set_up_slot, call_method<set_up_slot>);
  patch_method(tear_down_slot, call_method<tear_down_slot>);
  patch_method(test_body_slot, call_method<test_body_slot>);
  end.is_due = false;
  return running_test;
}

shared::Role role_of(std::uint32_t location) {
  shared::Cell<shared::Role>& role = process.tables.locations[location].role;
  if (role.get() == shared::Role::unknown) {
    const ClockStopped stopped;
    std::array<std::uint64_t, 1> word{};
    if (!Answer(Topic::role, process.id, location).read(word)) return shared::Role::user;
    role.set(static_cast<shared::Role>(word[0]));
  }
  return role.get();
}

}  // namespace

void hook_test_factories() {
  Answer answer(Topic::test_factories, process.id);
  for (std::array<std::uint64_t, 1> table{}; answer.read(table) && factories.reserve(factories.size() + 1);) {
    // A virtual table's symbol starts with the offset to the top and the type information.
    void** const slot = reinterpret_cast<void**>(table[0]) + 2 + create_test_slot;
    if (*slot == reinterpret_cast<void*>(create_test)) continue;
    if (void* const original = overwrite(slot, reinterpret_cast<void*>(create_test))) {
      static_cast<void>(factories.push_back({slot, original}));
    }
  }
  std::ranges::sort(factories, {}, &Patch::slot);
  keep_in_children(factories);
}

bool is_in_test() { return in_test; }

bool is_older_than_test(int thread_id) { return std::ranges::find(older_threads, thread_id) != older_threads.end(); }

bool is_framework_stack(std::uint32_t shared_node) {
  const SharedTables& tables = process.tables;
  for (shared::Node node = tables.nodes[shared_node]; node.parent != 0; node = tables.nodes[node.parent]) {
    const shared::Role role = role_of(node.location);
    if (role != shared::Role::library) return role == shared::Role::framework;
  }
  return false;
}

}  // namespace heaplight::agent
