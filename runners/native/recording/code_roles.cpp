#include "runners/native/recording/code_roles.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

using agent::shared::Role;

bool is_standard_library(const SourceFunction& function) {
  const std::string& name = function.name.qualified;
  return name.starts_with("std::") || name.starts_with("__gnu_cxx::") || name.starts_with("__cxxabiv1::") ||
         function.definition.file.find("/include/c++/") != std::string::npos || name == "_start";
}

bool is_google_test(const SourceFunction& function, std::string_view folder, std::string_view name) {
  if (!name.starts_with("gtest") && !name.starts_with("gmock")) return false;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"/gtest", "/gmock", "/gtest/internal", "/gmock/internal", "/src"},
      [&](std::string_view ending) {
        // Any project has a `src` folder, and may keep its own gtest_main.cc there.
        return folder.ends_with(ending) && (ending != "/src" || function.name.qualified.starts_with("testing::"));
      });
}

bool is_catch2(const SourceFunction& function, std::string_view folder, std::string_view name) {
  if (name == "catch.hpp" || name.starts_with("catch_amalgamated.")) return true;
  if (!name.starts_with("catch_") || (!folder.ends_with("/catch2") && !contains(folder, "/catch2/"))) return false;
  // A project may keep tests of its own in such a folder.
  return name.ends_with(".hpp") || contains(function.name.qualified, "Catch::") || folder.ends_with("/catch2/internal");
}

/// By file where that is known, since projects write their own code in the frameworks' namespaces too.
bool is_framework(const SourceFunction& function, const Binary& binary) {
  const std::string_view file = function.definition.file;
  if (file.empty()) {
    const std::string& name = function.name.qualified;
    return name.starts_with("testing::") || name.starts_with("Catch::") || name.starts_with("doctest::") ||
           is_framework_library(binary);
  }
  const std::size_t slash = file.rfind('/');
  const std::string_view name = file.substr(slash + 1);
  const std::string_view folder = file.substr(0, slash == std::string_view::npos ? 0 : slash);
  const bool is_doctest = name == "doctest.h" || name == "doctest_fwd.h" || contains(file, "/doctest/parts/");
  return is_doctest || is_catch2(function, folder, name) || is_google_test(function, folder, name);
}

/// It makes the fixture and calls the test's method, which leaves no frame of its own if it ends in a tail call.
bool is_catch2_invoker(const SourceFunction& function) {
  const std::string& name = function.name.qualified;
  return name.starts_with("Catch::TestInvokerAsMethod<") || name.starts_with("Catch::TestInvokerFixture<");
}

/// The compiler writes these for a whole source file, and they serve whoever first uses a `thread_local`.
bool starts_thread_locals(const SourceFunction& function) {
  const std::string& name = function.name.full;
  return name.starts_with("__tls_init") || name.starts_with("__cxx_global_var_init") || name.starts_with("TLS ");
}

}  // namespace

bool is_framework_library(const Binary& binary) {
  return std::filesystem::path(binary.path()).filename().native().starts_with("libCatch2");
}

Role role_of(const SourceFunction& function, const Binary& binary) {
  if (binary.kind() != Binary::Kind::other || is_standard_library(function) || is_allocator(function)) {
    return Role::library;
  }
  // In a program that has debug information, a `main` without any came from a library such as gtest_main.
  if (function.name.qualified == "main" && function.definition.file.empty() && binary.has_dwarf()) return Role::library;
  if (is_catch2_invoker(function)) return Role::library;
  return is_framework(function, binary) ? Role::framework : Role::user;
}

Role role_of(const CodeAddress& call) {
  if (call.binary == nullptr) return Role::user;
  if (call.binary->kind() != Binary::Kind::other) return Role::library;
  Role role = Role::library;
  for (const SourceFrame& frame : call.binary->frames_at(call.address)) {
    if (is_allocator(*frame.function)) break;
    if (starts_thread_locals(*frame.function)) continue;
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
