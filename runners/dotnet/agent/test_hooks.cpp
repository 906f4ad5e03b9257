#include "runners/dotnet/agent/test_hooks.h"

#include <array>
#include <bit>
#include <string>
#include <utility>

#include "runners/counting/agent/runner_link.h"

namespace heaplight::agent::dotnet {

TestHooks* TestHooks::instance = nullptr;
constinit thread_local TestHooks::Call TestHooks::own_call{};
constinit thread_local const TestHooks::Compiled* TestHooks::own_compilation = nullptr;

TestHooks::TestHooks(const Runtime& runtime, TestWindow& window, std::uint64_t events)
    : runtime_(runtime), window_(window), events_(events) {
  instance = this;
  runtime.set_hooks(map_function, enter, leave, tail_call);
}

void TestHooks::add_module(ModuleId module) {
  const std::string path = runtime_.module_path(module);
  if (path.empty() || path.find(managed::framework_folder) != std::string::npos) return;
  Answer answer(Topic::test_hooks, 0, 0, path);
  std::array<std::uint64_t, 1> is_framework{};
  // Without tiering, optimizing code that runs once and is not counted would double the time to start.
  if (answer.read(is_framework) && is_framework[0] != 0) runtime_.metadata_of(module, true).forbid_optimizing();
  for (std::array<std::uint64_t, sizeof(TestHook) / sizeof(std::uint64_t)> words{}; answer.read(words);) {
    const auto hook = std::bit_cast<TestHook>(words);
    const auto token = static_cast<std::uint32_t>(hook.token);
    const Metadata metadata = runtime_.metadata_of(module, true);
    metadata.forbid_inlining(token);

    const std::string returned = metadata.return_type_name(token);
    // A ValueTask starts with its task, or null if it is done.
    const bool is_task = returned == "System.Threading.Tasks.Task" || returned == "System.Threading.Tasks.Task`1" ||
                         returned == "System.Threading.Tasks.ValueTask";
    const bool goes_on = hook.is_async != 0 || returned == "System.Threading.Tasks.ValueTask`1" ||
                         returned == "Microsoft.FSharp.Control.FSharpAsync`1";
    const Result other = goes_on ? Result::unknown_task : Result::plain;
    const std::scoped_lock lock(mutex_);
    methods_.insert({{module, token}, {hook, is_task ? Result::task : other}});
  }
}

void TestHooks::begin_compiling(FunctionId function) {
  const auto definition = runtime_.definition_of(function);
  const std::scoped_lock lock(mutex_);
  const auto method = definition ? methods_.find(*definition) : methods_.end();
  if (method == methods_.end()) return;
  const bool has_asked = own_compilation != nullptr;
  own_compilation = &compiled_.emplace_back(Compiled{&method->second, function});
  if (!has_asked && threads_compiling_++ == 0) runtime_.listen_to(events_ | events::enter_and_leave);
}

void TestHooks::end_compiling() {
  if (std::exchange(own_compilation, nullptr) == nullptr) return;
  const std::scoped_lock lock(mutex_);
  if (--threads_compiling_ == 0) runtime_.listen_to(events_);
}

std::uintptr_t TestHooks::map_function(FunctionId function, void* /*data*/, std::int32_t* is_hooked) {
  const Compiled* const compiled = own_compilation;
  *is_hooked = compiled != nullptr && compiled->function == function ? 1 : 0;
  if (*is_hooked == 0) return static_cast<std::uintptr_t>(function);
  // The compiler has its flags now, and has yet to load what the method refers to.
  instance->end_compiling();
  return reinterpret_cast<std::uintptr_t>(compiled);
}

void TestHooks::notice_throw() { own_call.may_have_thrown = own_call.compiled != nullptr; }

bool TestHooks::may_have_thrown() { return own_call.may_have_thrown; }

void TestHooks::notice_outside() {
  if (const Compiled* const left = std::exchange(own_call, {}).compiled) window_.end(left->method->hook);
}

void TestHooks::enter(std::uintptr_t compiled, std::uintptr_t /*call*/) {
  const auto* const entered = reinterpret_cast<const Compiled*>(compiled);
  if (own_call.compiled == nullptr) {
    own_call.compiled = entered;
    instance->window_.begin(entered->method->hook);
  }
  if (own_call.compiled == entered) ++own_call.depth;
}

const TestHooks::Compiled* TestHooks::pop(std::uintptr_t compiled) {
  if (own_call.compiled != reinterpret_cast<const Compiled*>(compiled) || --own_call.depth != 0) return nullptr;
  return std::exchange(own_call, {}).compiled;
}

void TestHooks::leave(std::uintptr_t compiled, std::uintptr_t call) {
  const Compiled* const left = pop(compiled);
  if (left == nullptr) return;
  const auto& [hook, result] = *left->method;
  const std::uintptr_t task = result == Result::task ? instance->runtime_.returned_word(left->function, call) : 0;
  if (task != 0) {
    instance->window_.end_with(hook, task);
  } else if (result == Result::unknown_task) {
    instance->window_.end_later(hook);
  } else {
    instance->window_.end(hook);
  }
}

void TestHooks::tail_call(std::uintptr_t compiled, std::uintptr_t /*call*/) {
  if (const Compiled* const left = pop(compiled)) instance->window_.end_later(left->method->hook);
}

}  // namespace heaplight::agent::dotnet
