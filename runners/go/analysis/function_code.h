// Works out, from a function's amd64 code, the constants that its registers hold.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "runners/go/analysis/program_image.h"

namespace heaplight::runners::go {

/// Those that take a call's arguments and results come first, in Go's order.
enum class Register : std::uint8_t { ax, bx, cx, di, si, r8, r9, r10, r11, dx, bp, r12, r13, r14, r15, sp, none };

/// As much of an instruction as bears on where a word comes from.
struct Instruction {
  enum class Kind : std::uint8_t { other, address, copy, load, store, call, jump, branch, table_jump, leave };
  struct Memory {
    Register base = Register::none;  ///< With none, the offset is an address.
    std::uint64_t offset = 0;

    bool operator==(const Memory&) const = default;
  };

  std::uint64_t address = 0;
  std::uint64_t end = 0;
  Kind kind = Kind::other;
  Register source = Register::none;  ///< Of a copy or a store.
  Memory memory;
  std::uint64_t target = 0;             ///< Of a direct call, jump or branch.
  std::uint32_t written_registers = 0;  ///< A bit for each.
  std::uint8_t written_bytes = 0;       ///< At `memory`.

  [[nodiscard]] bool writes(Register which) const { return (written_registers >> static_cast<int>(which) & 1) != 0; }
};

class FunctionCode {
 public:
  /// What the caller left in a register.
  using Arguments = std::function<std::optional<std::uint64_t>(Register)>;

  /// A function that cannot be decoded has no instructions.
  FunctionCode(const ProgramImage& executable, const CompiledFunction& function);

  /// Null unless a call returns there.
  [[nodiscard]] const Instruction* call_before(std::uint64_t return_address) const;

  /// Nothing unless it is the same constant on every path to `instruction`, which is one of this function's.
  [[nodiscard]] std::optional<std::uint64_t> value_before(const Instruction& instruction, Register which,
                                                          const Arguments& arguments) const;

  /// The first word of the interface value whose second word is the result of `call`.
  [[nodiscard]] std::optional<std::uint64_t> word_paired_with(const Instruction& call,
                                                              const Arguments& arguments) const;

 private:
  class Search;
  struct Path;

  [[nodiscard]] std::optional<std::size_t> index_at(std::uint64_t address) const;
  bool link_jumps();
  bool link_table(std::size_t jump);
  [[nodiscard]] std::optional<std::uint64_t> paired_on(Path path, std::size_t index, const Arguments& arguments) const;

  const ProgramImage& executable_;
  std::vector<Instruction> instructions_;
  std::multimap<std::size_t, std::size_t> jumps_by_target_;  ///< Indexes of instructions.
};

}  // namespace heaplight::runners::go
