// Writes down each module, method and type at first sight, so that the runner can name it even once the process is
// gone. Any thread may call it. An id is 0 if there was no room.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "runners/dotnet/agent/runtime.h"
#include "runners/dotnet/agent/tables.h"

namespace heaplight::agent::dotnet {

class Descriptions {
 public:
  Descriptions(const Runtime& runtime, const Tables& tables);

  /// The one place that stands for all native code.
  [[nodiscard]] std::uint32_t native_place() const { return native_place_; }
  /// `code_start` is 0 if unknown.
  std::uint32_t place_of(FunctionId function, std::uintptr_t code_start, std::uintptr_t instruction);
  std::uint32_t type_of(ClassId type);

  /// The runtime may give its ids, and those of types that were made from its types, to others.
  void forget(ModuleId module);

 private:
  struct KnownModule {
    std::uint32_t id = 0;
    /// Its file stays as it is and has no lines, so a token says all.
    bool is_runtime = false;
  };

  managed::Text add_text(std::string_view text);
  KnownModule module_of(ModuleId module);
  std::uint32_t declared_method(Definition definition);
  std::uint32_t generated_method(FunctionId function);
  std::uint32_t add_place(std::uint32_t method, std::uint32_t il_offset);
  std::uint32_t add_type(ClassId type);

  const Runtime& runtime_;
  const Tables& tables_;
  std::uint32_t native_place_ = 0;

  std::mutex mutex_;
  std::unordered_map<ModuleId, KnownModule> modules_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> declared_methods_, places_;
  std::unordered_map<std::string, std::uint32_t> generated_methods_;
  std::unordered_map<ClassId, std::uint32_t> types_;
};

}  // namespace heaplight::agent::dotnet
