#include "runners/native/recording/code_roles.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace heaplight::runners::native {
namespace {

using agent::shared::Role;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_standard_library(const SourceFunction& function) {
  const std::string& name = function.name.qualified;
  return name.starts_with("std::") || name.starts_with("__gnu_cxx::") || name.starts_with("__cxxabiv1::") ||
         function.definition.file.find("/include/c++/") != std::string::npos || name == "_start";
}

/// By file where that is known, since some projects write their tests in `namespace testing`.
bool is_google_test(const SourceFunction& function) {
  const std::string_view file = function.definition.file;
  if (file.empty()) return function.name.qualified.starts_with("testing::");
  const std::size_t slash = file.rfind('/');
  const std::string_view name = file.substr(slash + 1);
  const std::string_view folder = file.substr(0, slash == std::string_view::npos ? 0 : slash);
  if (!name.starts_with("gtest") && !name.starts_with("gmock")) return false;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"/gtest", "/gmock", "/gtest/internal", "/gmock/internal", "/src"},
      [&](std::string_view ending) {
        // Any project has a `src` folder, and may keep its own gtest_main.cc there.
        return folder.ends_with(ending) && (ending != "/src" || function.name.qualified.starts_with("testing::"));
      });
}

}  // namespace

Role role_of(const SourceFunction& function, const Binary& binary) {
  if (binary.kind() != Binary::Kind::other || is_standard_library(function) || is_allocator(function)) {
    return Role::library;
  }
  // In a program that has debug information, a `main` without any came from a library such as gtest_main.
  if (function.name.qualified == "main" && function.definition.file.empty() && binary.has_dwarf()) return Role::library;
  return is_google_test(function) ? Role::framework : Role::user;
}

Role role_of(const CodeAddress& call) {
  if (call.binary == nullptr) return Role::user;
  if (call.binary->kind() != Binary::Kind::other) return Role::library;
  Role role = Role::library;
  for (const SourceFrame& frame : call.binary->frames_at(call.address)) {
    if (is_allocator(*frame.function)) break;
    if (const Role inner = role_of(*frame.function, *call.binary); inner != Role::library) role = inner;
  }
  return role;
}

bool is_allocator(const SourceFunction& function) {
  return is_one_of(function.name.qualified, {"operator new", "operator new[]", "operator new []", "malloc", "calloc",
                                             "realloc", "reallocarray", "aligned_alloc", "posix_memalign", "memalign"});
}

bool is_deallocator(const SourceFunction& function) {
  return is_one_of(function.name.qualified, {"operator delete", "operator delete[]", "operator delete []", "free"});
}

bool keeps_its_blocks(const SourceFunction& function, const Binary& binary) {
  return binary.kind() == Binary::Kind::c_runtime &&
         is_one_of(function.name.qualified, {"_IO_file_doallocate", "_IO_wfile_doallocate", "setlocale", "tzset",
                                             "__tz_convert", "__cxa_atexit", "__cxa_thread_atexit_impl"});
}

}  // namespace heaplight::runners::native
