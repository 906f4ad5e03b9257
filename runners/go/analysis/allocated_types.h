// Go's heap profile has no types, so they are read from the machine code that calls the allocator.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace heaplight::runners::go {

struct AllocatedType {
  std::string name;  ///< As Go writes it: "cases.order", "[]byte", "map[string]int".
  bool is_array = false;
};

/// One thread at a time may use it.
class AllocatedTypes {
 public:
  /// An executable that cannot be read, or is for a processor that is not understood, has no types.
  explicit AllocatedTypes(const std::filesystem::path& executable);
  ~AllocatedTypes();
  AllocatedTypes(const AllocatedTypes&) = delete;
  AllocatedTypes& operator=(const AllocatedTypes&) = delete;

  [[nodiscard]] bool is_readable() const;

  /// `stack` is that of a runtime.MemProfileRecord, innermost first and with the runtime's own frames, as the
  /// executable's file numbers its addresses. None unless it is certain.
  std::optional<AllocatedType> type_at(std::span<const std::uint64_t> stack, std::uint64_t block_bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::go
