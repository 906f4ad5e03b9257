// Whose code a module or a method is.
#pragma once

#include <cstdint>
#include <string_view>

#include "runners/dotnet/agent/messages.h"

namespace heaplight::runners::dotnet {

enum class Origin : std::uint8_t { runtime, test_framework, user };

/// `path` is only a name if the module has no file.
Origin origin_of(std::string_view path, bool has_lines);

/// Whether it is a package that the test host uses too, so that only its caller tells whose work it does.
bool serves_test_host(std::string_view path);

/// Whether a generated method is one of the runtime's transitions, and not code that a library has made.
bool is_stub(std::string_view generated_name);

// These take the name of one of the runtime's methods, such as "System.GC.AllocateArray<T>".

agent::dotnet::Role role_in_runtime(std::string_view method);
/// It is what `new` or boxing comes down to, so the allocation is its caller's.
bool is_allocator(std::string_view method);
/// It does in managed code what other versions of the runtime do in native code.
bool is_transition(std::string_view method);
/// It comes between an async method and the first run of its body.
bool starts_async_body(std::string_view method);

}  // namespace heaplight::runners::dotnet
