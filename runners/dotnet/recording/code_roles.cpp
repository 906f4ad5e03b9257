#include "runners/dotnet/recording/code_roles.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>

#include "runners/dotnet/agent/managed_tables.h"

namespace heaplight::runners::dotnet {
namespace {

bool has_prefix_among(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

}  // namespace

Origin origin_of(std::string_view path, bool has_lines) {
  if (path.find(agent::managed::framework_folder) != std::string_view::npos) return Origin::runtime;
  std::string name(path.substr(path.rfind('/') + 1));
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (has_prefix_among(name,
                       {"xunit.abstractions.", "xunit.assert.", "xunit.core.", "xunit.execution.", "xunit.runner.",
                        "xunit.v3.", "nunit.engine.", "nunit.framework.", "nunit3.testadapter.", "testcentric.engine.",
                        "mstest.testadapter.", "mstest.testframework.", "mstestadapter.", "testhost.dll",
                        "microsoft.testplatform.", "microsoft.testing.", "microsoft.visualstudio.testplatform."})) {
    return Origin::test_framework;
  }
  // A self-contained program has the runtime beside it.
  const bool is_like_runtime = has_prefix_among(name, {"system.", "microsoft.", "fsharp.core."});
  return is_like_runtime && !has_lines ? Origin::runtime : Origin::user;
}

bool serves_test_host(std::string_view path) { return path.ends_with("/Newtonsoft.Json.dll"); }

bool is_stub(std::string_view generated_name) {
  return generated_name.empty() || has_prefix_among(generated_name, {"IL_STUB_", "InvokeStub_"});
}

agent::dotnet::Role role_in_runtime(std::string_view method) {
  using agent::dotnet::Role;
  // How many threads the pool starts, and when, is a matter of chance.
  if (method.starts_with("System.Threading.PortableThreadPool.")) {
    const bool runs_work = method.ends_with(".WorkerThreadStart") || method.ends_with(".WorkerDoWork");
    return runs_work ? Role::plumbing : Role::framework;
  }
  // The runtime's own finalizers, such as the one that trims array pools, clean up after the whole process.
  if (method == "System.GC.RunFinalizers") return Role::framework;
  const bool is_plumbing = has_prefix_among(
      method, {"System.Threading.Thread", "System.Threading.Timer", "System.Threading.ExecutionContext.",
               "System.Threading.Lock", "System.Threading.LowLevel", "System.Threading.WaitSubsystem.",
               "System.Runtime.", "System.GC."});
  // The frameworks wait for a test with these. Only `WhenAll` allocates a result as it goes on.
  const bool continues_tasks = has_prefix_among(method, {"System.Threading.Tasks.Task.", "System.Threading.Tasks.Task<",
                                                         "System.Threading.Tasks.TaskFactory.",
                                                         "System.Threading.Tasks.AwaitTaskContinuation."}) &&
                               method.find("WhenAll") == std::string_view::npos;
  // The test host polls for the end of its parent, which is no child that the system would tell it of.
  const bool polls_process = method.starts_with("System.Diagnostics.ProcessWaitState.");
  return is_plumbing || continues_tasks || polls_process || is_allocator(method) ? Role::plumbing : Role::library;
}

bool is_allocator(std::string_view method) {
  return has_prefix_among(
      method, {"System.Runtime.CompilerServices.CastHelpers.Box", "System.Runtime.CompilerServices.RuntimeHelpers.Box",
               "System.RuntimeTypeHandle.InternalAlloc", "System.Array.CreateInstanceMDArray", "System.Array.Ctor",
               "System.String.FastAllocateString", "string.FastAllocateString"});
}

bool is_transition(std::string_view method) {
  return has_prefix_among(
      method,
      {"System.Runtime.EH.", "System.Runtime.StackFrameIterator.", "System.Runtime.ExceptionServices.InternalCalls.",
       "System.Runtime.CompilerServices.InitHelpers.", "System.Runtime.CompilerServices.StaticsHelpers.",
       "System.Runtime.CompilerServices.GenericsHelpers.", "System.Runtime.CompilerServices.VirtualDispatchHelpers."});
}

bool starts_async_body(std::string_view method) {
  return method.starts_with("System.Runtime.CompilerServices.") &&
         method.find("MethodBuilder") != std::string_view::npos && method.find(".Start") != std::string_view::npos;
}

}  // namespace heaplight::runners::dotnet
