// The COM object that the runtime loads and calls: ICorProfilerCallback9, by slot.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "runners/counting/agent/runner_link.h"
#include "runners/dotnet/agent/agent.h"
#include "runners/dotnet/agent/forced_collections.h"
#include "runners/dotnet/agent/handler_search.h"
#include "runners/dotnet/agent/silent_allocator.h"
#include "runners/dotnet/agent/tracker.h"

namespace heaplight::agent::dotnet {
namespace {

constexpr auto no_interface = static_cast<Status>(0x8000'4002);
constexpr auto failed = static_cast<Status>(0x8000'4005);
constexpr auto cancel_activation = static_cast<Status>(0x8013'1375);

constexpr std::uint64_t program_events = events::allocations | events::collections | events::exceptions |
                                         events::generated_code_unloads | events::module_loads | events::no_tiering |
                                         events::stack_snapshots | events::suspensions;
constexpr std::uint64_t test_events = program_events | events::compilation | events::return_values;

/// Set before the runtime is asked for any event.
Agent* the_agent = nullptr;
constinit thread_local HandlerSearch handler_search;

Status initialize(void* /*self*/, void* unknown) {
  const Runtime runtime{ComPointer(unknown)};
  if (!find_runner()) return cancel_activation;
  Answer answer(Topic::attach, 0, runtime.major_version());
  std::array<std::uint64_t, 2> words{};
  if (!answer.read(words)) return cancel_activation;
  const auto [is_test, sample_bytes] = words;

  const std::size_t size = shared::Layout::at(0, 0).size_bytes + managed::Layout::size_in_bytes();
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, answer.descriptor(), 0);
  if (memory == MAP_FAILED) return cancel_activation;
  madvise(memory, size, MADV_DONTFORK);
  madvise(memory, size, MADV_DONTDUMP);
  const auto counting = shared::Layout::at(reinterpret_cast<std::uintptr_t>(memory), 0);
  the_agent = new Agent{runtime, {{counting}, managed::Layout::after(counting)}, sample_bytes};

  if (!runtime.listen_to(is_test != 0 ? test_events : program_events)) return failed;
  if (!disable_silent_allocator(__builtin_return_address(0))) the_agent->tables.report(shared::Gap::silent_allocator);
  if (is_test != 0) {
    the_agent->hooks.emplace(the_agent->runtime, the_agent->window, test_events);
  } else {
    the_agent->time.run_clock();
  }
  serve_collections(the_agent->runtime, *the_agent->tables.managed.header);
  return ok;
}

void collect_finally() {
  if (the_agent->tables.header->counters != 0) collect_and_wait(*the_agent->tables.managed.header);
}

Status shutdown() {
  if (the_agent == nullptr) return ok;
  the_agent->window.end_process();
  the_agent->is_over = true;
  collect_finally();
  return ok;
}

Status module_load_finished(void* /*self*/, ModuleId module, Status status) {
  if (status == ok && the_agent->hooks) the_agent->hooks->add_module(module);
  return ok;
}

Status module_unload_started(void* /*self*/, ModuleId module) {
  the_agent->descriptions.forget(module);
  the_agent->code.forget_all();
  ++the_agent->unloads;
  return ok;
}

Status dynamic_method_unloaded(void* /*self*/, FunctionId function) {
  if (the_agent->code.forget(function)) ++the_agent->unloads;
  return ok;
}

Status jit_compilation_started(void* /*self*/, FunctionId function) {
  if (the_agent->hooks) the_agent->hooks->begin_compiling(function);
  return ok;
}

Status jit_compilation_finished() {
  if (the_agent->hooks) the_agent->hooks->end_compiling();
  return ok;
}

Status jit_inlining(void* /*self*/, FunctionId /*caller*/, FunctionId /*callee*/, std::int32_t* may_inline) {
  *may_inline = 1;
  return ok;
}

Status runtime_suspend_started() {
  the_agent->is_suspending = true;
  return ok;
}

Status runtime_suspend_ended() {
  the_agent->is_suspending = false;
  return ok;
}

Status object_allocated(void* /*self*/, std::uintptr_t object, ClassId type) {
  count_allocation(*the_agent, object, type, HEAPLIGHT_CALLER());
  return ok;
}

Status exception_thrown() {
  TestHooks::notice_throw();
  handler_search.begin(the_agent->runtime);
  return ok;
}

Status exception_search_function_enter(void* /*self*/, FunctionId function) {
  if (handler_search.fails_at(function)) collect_finally();
  return ok;
}

Status garbage_collection_started(void* /*self*/, int count, const std::int32_t* is_collected, int reason) {
  constexpr int induced = 1;
  const auto generations = static_cast<std::uint32_t>(std::count(is_collected, is_collected + count, 1));
  the_agent->objects.begin_collection(std::min(generations - 1, managed::oldest_generation), reason == induced);
  return ok;
}

Status moved_references2(void* /*self*/, std::uint32_t count, const std::uintptr_t* from, const std::uintptr_t* to,
                         const std::size_t* sizes) {
  the_agent->objects.survivors().add({from, count}, to, sizes);
  return ok;
}

Status surviving_references2(void* self, std::uint32_t count, const std::uintptr_t* starts, const std::size_t* sizes) {
  return moved_references2(self, count, starts, starts, sizes);
}

Status garbage_collection_finished() {
  the_agent->objects.end_collection();
  the_agent->window.follow_tasks(the_agent->objects.survivors());
  return ok;
}

/// Failing ends the runtime's walk of the whole heap, which would follow every collection.
Status object_references() { return failed; }

Status ignore() { return ok; }

Status query_callback(void* self, const Guid* wanted, void** object) {
  // The first parts of the ids of IUnknown, and of ICorProfilerCallback to ICorProfilerCallback9.
  constexpr std::array<std::uint32_t, 10> known{0,          0x176FBED1, 0x8A8CC829, 0x4FD2ED52, 0x7B63B2E3,
                                                0x8DFBA405, 0xFC13DF4B, 0xF76A2DBA, 0x5BED9B15, 0x27583EC3};
  *object = std::ranges::count(known, wanted->first) != 0 ? self : nullptr;
  return *object != nullptr ? ok : no_interface;
}

/// A method may leave out the parameters at its end. Nothing is ever released, so references go uncounted.
template <std::size_t Size>
class ComObject {
 public:
  ComObject() { slots_.fill(reinterpret_cast<void*>(ignore)); }
  ComObject(const ComObject&) = delete;
  ComObject& operator=(const ComObject&) = delete;
  ~ComObject() = default;

  template <class Method>
  void set(std::size_t slot, Method* method) {
    slots_[slot] = reinterpret_cast<void*>(method);
  }

 private:
  [[maybe_unused]] void* const* table_ = slots_.data();
  std::array<void*, Size> slots_;
};

Status create_callback(void* /*self*/, void* /*outer*/, const Guid* wanted, void** object) {
  static ComObject<95> callback;
  callback.set(0, query_callback);
  callback.set(3, initialize);
  callback.set(4, shutdown);
  callback.set(14, module_load_finished);
  callback.set(15, module_unload_started);
  callback.set(23, jit_compilation_started);
  callback.set(24, jit_compilation_finished);
  callback.set(28, jit_inlining);
  callback.set(42, runtime_suspend_started);
  callback.set(43, runtime_suspend_ended);
  callback.set(44, runtime_suspend_ended);
  callback.set(50, object_allocated);
  callback.set(52, object_references);
  callback.set(54, exception_thrown);
  callback.set(55, exception_search_function_enter);
  callback.set(73, garbage_collection_started);
  callback.set(75, garbage_collection_finished);
  callback.set(87, moved_references2);
  callback.set(88, surviving_references2);
  callback.set(94, dynamic_method_unloaded);
  return query_callback(&callback, wanted, object);
}

}  // namespace

/// Gives the runtime an IClassFactory.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] Status DllGetClassObject(const Guid* /*type*/, const Guid* /*wanted*/,
                                                                   void** object) {
  static ComObject<5> factory;
  factory.set(3, create_callback);
  *object = &factory;
  return ok;
}

}  // namespace heaplight::agent::dotnet
