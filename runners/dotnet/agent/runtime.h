// The calls into the runtime's profiling interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runners/dotnet/agent/com.h"
#include "runners/dotnet/agent/metadata.h"

namespace heaplight::agent::dotnet {

enum class ClassId : std::uintptr_t { none };
enum class FunctionId : std::uintptr_t { none };
enum class ModuleId : std::uintptr_t { none };

/// COR_PRF_MONITOR in the low half, and COR_PRF_HIGH_MONITOR in the high one.
namespace events {
inline constexpr std::uint64_t module_loads = 0x4;
inline constexpr std::uint64_t compilation = 0x20;
inline constexpr std::uint64_t exceptions = 0x40;
inline constexpr std::uint64_t collections = 0x80;
inline constexpr std::uint64_t allocations = 0x100 | 0x80'0000;
inline constexpr std::uint64_t enter_and_leave = 0x1000;
inline constexpr std::uint64_t suspensions = 0x1'0000;
inline constexpr std::uint64_t return_values = 0x400'0000 | 0x800'0000;
inline constexpr std::uint64_t stack_snapshots = 0x1000'0000;
inline constexpr std::uint64_t generated_code_unloads = 0x4ULL << 32;
inline constexpr std::uint64_t no_tiering = 0x8ULL << 32;
}  // namespace events

struct Definition {
  ModuleId module{};
  std::uint32_t token = 0;

  auto operator<=>(const Definition&) const = default;
};

struct ClassShape {
  /// Empty for an array or a pointer.
  Definition definition;
  ClassId parent{};
  std::uint32_t rank = 0;
  bool is_value = false;
  /// For an array, its element.
  std::vector<ClassId> arguments;
};

/// COR_PRF_GC_GENERATION_RANGE. The large and the pinned heap are generations 3 and 4.
struct GenerationRange {
  std::uint32_t generation;
  std::uintptr_t start, size, reserved_size;
};

/// Any thread may call it, from within a callback.
class Runtime {
 public:
  using Mapper = std::uintptr_t (*)(FunctionId, void*, std::int32_t* is_hooked);
  /// `hook` is what the mapper returned.
  using Hook = void (*)(std::uintptr_t hook, std::uintptr_t call);

  /// `unknown` is what the runtime passes to `Initialize`.
  explicit Runtime(ComPointer unknown);

  /// The other functions need at least 5. Older runtimes all say 4.
  [[nodiscard]] std::uint32_t major_version() const { return major_version_; }

  bool listen_to(std::uint64_t events) const;  // NOLINT(modernize-use-nodiscard)
  void set_hooks(Mapper mapper, Hook enter, Hook leave, Hook tail_call) const;
  /// The first word of what a function returns, within its hook; 0 if unknown.
  [[nodiscard]] std::uintptr_t returned_word(FunctionId function, std::uintptr_t call) const;

  /// As the heap rounds it.
  [[nodiscard]] std::uint64_t object_size(std::uintptr_t object) const {
    constexpr std::size_t get_object_size2 = 80;
    std::size_t size = 0;
    info_.call(get_object_size2, object, &size);
    return (size + 7) & ~std::size_t{7};
  }
  /// Whether it is outside the collector's heap, as string literals are.
  [[nodiscard]] bool is_frozen(std::uintptr_t object) const;
  [[nodiscard]] ClassId class_of(std::uintptr_t object) const;
  [[nodiscard]] ClassShape shape_of(ClassId type) const;
  /// For a field that the type itself declares; 0 if it has none.
  [[nodiscard]] std::uint32_t field_offset(ClassId type, const char16_t* name) const;

  /// None for native code.
  [[nodiscard]] FunctionId function_at(std::uintptr_t instruction) const;
  /// Nothing for a generated method.
  [[nodiscard]] std::optional<Definition> definition_of(FunctionId function) const;
  /// Its IL, with the header and the clauses.
  [[nodiscard]] std::span<const std::uint8_t> body_of(Definition method) const;
  [[nodiscard]] std::string generated_name(FunctionId function) const;
  /// The entry of the function's code that holds `instruction`; 0 if unknown.
  [[nodiscard]] std::uintptr_t code_start(FunctionId function, std::uintptr_t instruction) const;
  [[nodiscard]] std::optional<std::uint32_t> il_offset(std::uintptr_t code_start, std::uintptr_t instruction) const;

  /// Empty unless it was loaded from a file.
  [[nodiscard]] std::string module_path(ModuleId module) const;
  [[nodiscard]] Metadata metadata_of(ModuleId module, bool to_write = false) const;

  /// This thread's return addresses, leaf first, with 0 for native code. It lacks generated methods.
  bool snapshot_stack(std::vector<std::uintptr_t>& addresses) const;
  /// To stop this thread for a collection, the runtime may have replaced one. This puts it back.
  void restore_return_addresses() const;

  [[nodiscard]] std::vector<GenerationRange> generation_ranges() const;
  /// Only for a thread that has never run managed code.
  void force_collection() const;

 private:
  ComPointer info_;
  std::uint32_t major_version_ = 0;
};

}  // namespace heaplight::agent::dotnet
