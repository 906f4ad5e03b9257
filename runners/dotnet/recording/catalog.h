// Numbers the functions, frames and types that the agent has seen, and emits each once.
// Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "runners/dotnet/recording/managed_memory.h"
#include "runners/dotnet/recording/modules.h"
#include "runners/dotnet/recording/type_names.h"
#include "runners/emitting/definitions.h"

namespace heaplight::runners::dotnet {

/// What bears on how a method shows in a stack.
enum class Part : std::uint8_t {
  plain,
  /// Native code, or the runtime's managed code that stands in for it.
  native,
  stub,
  allocator,
  /// These three follow one another when an async method is called.
  async_method,
  async_builder,
  async_body,
};

struct Call {
  std::uint32_t frame = 0;  ///< 0 if the agent's memory makes no sense.
  Part part = Part::plain;
};

class Catalog {
 public:
  Catalog(const ManagedMemory& memory, Modules& modules, Definitions& definitions)
      : memory_(memory), modules_(modules), definitions_(definitions), type_names_(memory, modules) {}

  Call call_at(std::uint32_t place);
  /// Stands for any run of native code.
  std::uint32_t native_frame();
  /// 0 if the id makes no sense.
  std::uint32_t type_of(std::uint32_t agents_type);

 private:
  struct KnownMethod {
    std::uint32_t function = 0;
    Part part = Part::plain;
    const Assembly* assembly = nullptr;
    Token token{};
  };

  const KnownMethod* method_of(std::uint32_t id);
  KnownMethod describe(const managed::Method& method);
  std::uint32_t frame_at(std::uint32_t function, const SourcePosition& position);

  const ManagedMemory& memory_;
  Modules& modules_;
  Definitions& definitions_;
  TypeNames type_names_;

  // By the agent's ids.
  std::unordered_map<std::uint32_t, KnownMethod> methods_;
  std::unordered_map<std::uint32_t, Call> calls_;

  /// By module, name and full name.
  std::map<std::tuple<std::string, std::string, std::string>, std::uint32_t> function_ids_;
  std::unordered_map<std::uint32_t, std::string> function_files_;
  std::map<std::tuple<std::uint32_t, std::string, std::uint32_t, std::uint32_t>, std::uint32_t> frame_ids_;
  /// By name and module.
  std::map<std::pair<std::string, std::string>, std::uint32_t> type_ids_;
  std::unordered_map<std::uint32_t, std::uint32_t> types_;
  std::uint32_t native_frame_ = 0;
};

}  // namespace heaplight::runners::dotnet
