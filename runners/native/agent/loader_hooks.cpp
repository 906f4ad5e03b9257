#include "runners/native/agent/loader_hooks.h"

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <atomic>
#include <cstdarg>

#include "runners/native/agent/child_environment.h"
#include "runners/native/agent/hook.h"

using namespace heaplight::agent;

namespace {

struct {
  decltype(&::dlclose) dlclose;
  decltype(&::execve) execve;
  decltype(&::execvpe) execvpe;
  decltype(&::posix_spawn) posix_spawn;
  decltype(&::posix_spawnp) posix_spawnp;
} next_loader;
std::atomic<bool> is_found;

/// Calls `start` with the environment that `program` should have. It is on the stack, since a `vfork`
/// child shares its parent's heap.
template <class Start>
int with_child_environment(const char* program, Lookup lookup, char* const* environment, Start start) {
  find_next_loader_functions();
  const ChildEnvironment child(program, lookup, environment);
  return start(child.build(alloca(child.size_bytes())));
}

int execute(const char* program, Lookup lookup, char* const* arguments, char* const* environment) {
  return with_child_environment(program, lookup, environment, [&](char* const* adjusted) {
    return (lookup == Lookup::on_path ? next_loader.execvpe : next_loader.execve)(program, arguments, adjusted);
  });
}

/// With `has_environment`, that follows the null that ends the arguments.
int execute_list(const char* program, Lookup lookup, const char* first, va_list rest, bool has_environment) {
  std::size_t count = 1;
  va_list counting;
  va_copy(counting, rest);
  for (const char* argument = first; argument != nullptr; argument = va_arg(counting, const char*)) ++count;
  va_end(counting);

  auto** const arguments = static_cast<char**>(alloca(count * sizeof(char*)));
  arguments[0] = const_cast<char*>(first);
  for (std::size_t index = 1; index < count; ++index) arguments[index] = va_arg(rest, char*);
  return execute(program, lookup, arguments, has_environment ? va_arg(rest, char* const*) : environ);
}

}  // namespace

void heaplight::agent::find_next_loader_functions() {
  if (is_found) return;
  const Doing doing(Activity::agent);
  look_up_next(next_loader.dlclose, "dlclose");
  look_up_next(next_loader.execve, "execve");
  look_up_next(next_loader.execvpe, "execvpe");
  look_up_next(next_loader.posix_spawn, "posix_spawn");
  look_up_next(next_loader.posix_spawnp, "posix_spawnp");
  find_agent_path();
  is_found = true;
}

extern "C" {

HEAPLIGHT_HOOK int dlclose(void* library) noexcept {
  find_next_loader_functions();
  if (process.link != ProcessState::Link::attached) return next_loader.dlclose(library);
  ++process.unloads_under_way;
  outdate_threads();
  const int result = next_loader.dlclose(library);
  const Doing doing(Activity::agent);
  process.code.refresh(process.tables);
  --process.unloads_under_way;
  outdate_threads();
  return result;
}

HEAPLIGHT_HOOK int execve(const char* program, char* const* arguments, char* const* environment) noexcept {
  return execute(program, Lookup::as_given, arguments, environment);
}

HEAPLIGHT_HOOK int execv(const char* program, char* const* arguments) noexcept {
  return execute(program, Lookup::as_given, arguments, environ);
}

HEAPLIGHT_HOOK int execvpe(const char* program, char* const* arguments, char* const* environment) noexcept {
  return execute(program, Lookup::on_path, arguments, environment);
}

HEAPLIGHT_HOOK int execvp(const char* program, char* const* arguments) noexcept {
  return execute(program, Lookup::on_path, arguments, environ);
}

#define HEAPLIGHT_EXEC_LIST(name, lookup, has_environment)                          \
  HEAPLIGHT_HOOK int name(const char* program, const char* first, ...) noexcept {   \
    va_list rest;                                                                   \
    va_start(rest, first);                                                          \
    const int result = execute_list(program, lookup, first, rest, has_environment); \
    va_end(rest);                                                                   \
    return result;                                                                  \
  }

HEAPLIGHT_EXEC_LIST(execl, Lookup::as_given, false)
HEAPLIGHT_EXEC_LIST(execle, Lookup::as_given, true)
HEAPLIGHT_EXEC_LIST(execlp, Lookup::on_path, false)

HEAPLIGHT_HOOK int posix_spawn(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                               const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
  return with_child_environment(program, Lookup::as_given, environment, [&](char* const* adjusted) {
    return next_loader.posix_spawn(child, program, actions, attributes, arguments, adjusted);
  });
}

HEAPLIGHT_HOOK int posix_spawnp(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                                const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
  return with_child_environment(program, Lookup::on_path, environment, [&](char* const* adjusted) {
    return next_loader.posix_spawnp(child, program, actions, attributes, arguments, adjusted);
  });
}

}  // extern "C"
