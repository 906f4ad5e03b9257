// Has the compiler put hooks into the test's methods, and tells the window of their calls. Any thread may call it.
//
// While the runtime is asked for hooks, it uses no precompiled code of a module that it loads. So they are asked for
// only at the moment when one of these methods is compiled.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>

#include "runners/dotnet/agent/messages.h"
#include "runners/dotnet/agent/runtime.h"
#include "runners/dotnet/agent/test_window.h"

namespace heaplight::agent::dotnet {

class TestHooks {
 public:
  /// `events` is what the agent listens to otherwise. There can be only one of these.
  TestHooks(const Runtime& runtime, TestWindow& window, std::uint64_t events);

  void add_module(ModuleId module);
  void begin_compiling(FunctionId function);
  void end_compiling();

  /// No hook tells of an exception that leaves a method. After a throw, the stack of each allocation does.
  static void notice_throw();
  [[nodiscard]] static bool may_have_thrown();
  /// The calling thread is in no hooked method.
  void notice_outside();

 private:
  enum class Result : std::uint8_t { plain, task, unknown_task };

  struct Method {
    TestHook hook;
    Result result;
  };

  /// A generic method may be compiled several times.
  struct Compiled {
    const Method* method;
    FunctionId function;
  };

  /// The outermost hooked call that a thread is in.
  struct Call {
    const Compiled* compiled;
    int depth;
    bool may_have_thrown;
  };

  static std::uintptr_t map_function(FunctionId function, void* data, std::int32_t* is_hooked);
  static void enter(std::uintptr_t compiled, std::uintptr_t call);
  static void leave(std::uintptr_t compiled, std::uintptr_t call);
  static void tail_call(std::uintptr_t compiled, std::uintptr_t call);
  /// Null unless that is the end of the thread's outermost call.
  static const Compiled* pop(std::uintptr_t compiled);

  static TestHooks* instance;
  static constinit thread_local Call own_call;
  /// What this thread is about to compile, if it has asked for hooks.
  static constinit thread_local const Compiled* own_compilation;

  const Runtime& runtime_;
  TestWindow& window_;
  std::uint64_t events_;
  std::mutex mutex_;
  std::map<Definition, Method> methods_;
  std::deque<Compiled> compiled_;
  int threads_compiling_ = 0;
};

}  // namespace heaplight::agent::dotnet
