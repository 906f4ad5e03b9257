#include "runners/go/analysis/function_code.h"

#include <capstone.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <tuple>

namespace heaplight::runners::go {
namespace {

using Kind = Instruction::Kind;

/// The compiler makes both words of an interface value within this many instructions.
constexpr int pairing_reach = 40;

Register register_of(unsigned id) {
  static constexpr std::array<x86_reg, 5> parts[] = {
      {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
      {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
      {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
      {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
      {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
      {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
      {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
      {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
      {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
      {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
      {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
      {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
      {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
      {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
      {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
      {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
  };
  static const auto registers = [] {
    std::vector<Register> by_id(X86_REG_ENDING, Register::none);
    for (std::size_t i = 0; i < std::size(parts); ++i) {
      for (const x86_reg part : parts[i]) by_id[part] = static_cast<Register>(i);
    }
    by_id[X86_REG_INVALID] = Register::none;
    return by_id;
  }();
  return id < registers.size() ? registers[id] : Register::none;
}

std::uint32_t bit_of(Register which) { return which == Register::none ? 0 : 1U << static_cast<int>(which); }

bool is_whole_register(const cs_x86_op& operand) {
  return operand.type == X86_OP_REG && operand.size == 8 && register_of(operand.reg) != Register::none;
}

/// Nothing if its address takes more than one register and an offset.
std::optional<Instruction::Memory> memory_of(const cs_x86_op& operand, std::uint64_t end) {
  if (operand.type != X86_OP_MEM || operand.mem.index != X86_REG_INVALID || operand.mem.segment != X86_REG_INVALID) {
    return std::nullopt;
  }
  const auto offset = static_cast<std::uint64_t>(operand.mem.disp);
  return Instruction::Memory{register_of(operand.mem.base), operand.mem.base == X86_REG_RIP ? end + offset : offset};
}

class Decoder {
 public:
  Decoder() {
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle_) != CS_ERR_OK) return;
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    decoded_ = cs_malloc(handle_);
  }
  ~Decoder() {
    if (decoded_ != nullptr) cs_free(decoded_, 1);
    cs_close(&handle_);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  /// All or none, since a jump in the part that is not understood could lead anywhere.
  std::vector<Instruction> decode(std::string_view code, std::uint64_t address) {
    std::vector<Instruction> instructions;
    const auto* next = reinterpret_cast<const std::uint8_t*>(code.data());
    std::size_t left = code.size();
    while (decoded_ != nullptr && left > 0 && cs_disasm_iter(handle_, &next, &left, &address, decoded_)) {
      Instruction& instruction = instructions.emplace_back(Instruction{decoded_->address, address});
      if (!read_control(instruction)) read_data(instruction);
    }
    // Linkers pad with zeros too, of which an odd number is no instruction.
    return left <= 1 ? instructions : std::vector<Instruction>();
  }

 private:
  [[nodiscard]] std::span<const cs_x86_op> operands() const {
    return {decoded_->detail->x86.operands, decoded_->detail->x86.op_count};
  }

  bool read_control(Instruction& instruction) const {
    const unsigned id = decoded_->id;
    if (id == X86_INS_RET || id == X86_INS_INT3 || id == X86_INS_UD2) {
      instruction.kind = Kind::leave;
      return true;
    }
    if (operands().empty() || (id != X86_INS_CALL && !cs_insn_group(handle_, decoded_, CS_GRP_JUMP))) return false;
    const cs_x86_op& target = operands()[0];
    if (target.type == X86_OP_IMM) instruction.target = target.imm;
    if (id == X86_INS_CALL) {
      instruction.kind = Kind::call;
      instruction.written_registers = ~bit_of(Register::sp);
    } else if (target.type == X86_OP_IMM) {
      instruction.kind = id == X86_INS_JMP ? Kind::jump : Kind::branch;
    } else {
      instruction.kind = Kind::table_jump;
      if (target.type == X86_OP_MEM) instruction.source = register_of(target.mem.base);
    }
    return true;
  }

  void read_data(Instruction& instruction) const {
    const unsigned id = decoded_->id;
    if (id == X86_INS_CMP || id == X86_INS_TEST || id == X86_INS_BT || id == X86_INS_NOP) return;
    cs_regs read;
    cs_regs written;
    std::uint8_t read_count = 0;
    std::uint8_t written_count = 0;
    if (cs_regs_access(handle_, decoded_, read, &read_count, written, &written_count) != CS_ERR_OK) {
      instruction.written_registers = ~0U;
      return;
    }
    for (const unsigned one : std::span(written, written_count)) {
      instruction.written_registers |= bit_of(register_of(one));
    }
    if (operands().empty()) return;
    // Capstone's tables miss some writes, so the first operand always counts as written.
    const cs_x86_op& to = operands().front();
    const cs_x86_op& from = operands().back();
    if (to.type == X86_OP_REG && id != X86_INS_PUSH) instruction.written_registers |= bit_of(register_of(to.reg));
    if (id == X86_INS_CMPXCHG) instruction.written_registers |= bit_of(Register::ax);
    if (is_whole_register(from)) instruction.source = register_of(from.reg);

    if (const auto destination = memory_of(to, instruction.end)) {
      instruction.memory = *destination;
      instruction.written_bytes = to.size;
      if (id == X86_INS_MOV && is_whole_register(from)) instruction.kind = Kind::store;
    } else if (is_whole_register(to) && (id == X86_INS_MOV || id == X86_INS_LEA)) {
      if (const auto origin = memory_of(from, instruction.end)) {
        instruction.memory = *origin;
        instruction.kind = id == X86_INS_LEA ? Kind::address : Kind::load;
      } else if (is_whole_register(from)) {
        instruction.kind = Kind::copy;
      }
    }
  }

  csh handle_ = 0;
  cs_insn* decoded_ = nullptr;
};

bool falls_through(const Instruction& instruction) {
  return instruction.kind != Kind::jump && instruction.kind != Kind::table_jump && instruction.kind != Kind::leave;
}

}  // namespace

/// Follows a word backwards along every path, through copies and spills, to where it was made.
class FunctionCode::Search {
 public:
  Search(const FunctionCode& code, const Arguments& arguments, int depth)
      : code_(code), arguments_(arguments), depth_(depth) {}

  std::optional<std::uint64_t> value_before(std::size_t index, Register which) {
    want(index, {which});
    while (!pending_.empty()) {
      const auto [at, place] = pending_.back();
      pending_.pop_back();
      if (seen_.size() > most_steps || !step_before(at, place)) return std::nullopt;
    }
    return value_;
  }

 private:
  static constexpr std::size_t most_steps = 50'000;
  /// Of pointers that lead to the word. A generic function's dictionary takes one or two.
  static constexpr int most_depth = 3;

  /// A register, or with none the word at an offset from the stack pointer.
  struct Place {
    Register holder = Register::none;
    std::uint64_t slot = 0;
  };

  void want(std::size_t index, Place place) {
    if (seen_.emplace(index, place.holder, place.slot).second) pending_.emplace_back(index, place);
  }

  bool found(std::optional<std::uint64_t> value) {
    if (!value || (value_ && value_ != value)) return false;
    value_ = value;
    return true;
  }

  bool step_before(std::size_t index, Place place) {
    // The only jump to the entry is the one after growing the stack, which restores the arguments.
    if (index == 0) return place.holder != Register::none && found(arguments_(place.holder));
    const auto [first, last] = code_.jumps_by_target_.equal_range(index);
    for (auto jump = first; jump != last; ++jump) want(jump->second, place);
    if (!falls_through(code_.instructions_[index - 1])) return first != last;
    return place.holder != Register::none ? step_over(index - 1, place.holder) : step_over_slot(index - 1, place);
  }

  bool step_over(std::size_t index, Register holder) {
    const Instruction& instruction = code_.instructions_[index];
    if (!instruction.writes(holder)) {
      want(index, {holder});
    } else if (instruction.kind == Kind::copy) {
      want(index, {instruction.source});
    } else if (instruction.kind == Kind::load && instruction.memory.base == Register::sp) {
      want(index, {Register::none, instruction.memory.offset});
    } else if (instruction.kind == Kind::load) {
      const std::optional<std::uint64_t> address = address_used_by(index);
      return address && found(code_.executable_.constant_at(*address));
    } else {
      return instruction.kind == Kind::address && found(address_used_by(index));
    }
    return true;
  }

  bool step_over_slot(std::size_t index, Place place) {
    const Instruction& instruction = code_.instructions_[index];
    if (instruction.writes(Register::sp)) return false;
    const Instruction::Memory& memory = instruction.memory;
    if (instruction.kind == Kind::store && memory == Instruction::Memory{Register::sp, place.slot}) {
      want(index, {instruction.source});
      return true;
    }
    want(index, place);
    return instruction.written_bytes == 0 || memory.base != Register::sp || memory.offset >= place.slot + 8 ||
           memory.offset + instruction.written_bytes <= place.slot;
  }

  [[nodiscard]] std::optional<std::uint64_t> address_used_by(std::size_t index) const {
    const Instruction::Memory& memory = code_.instructions_[index].memory;
    if (memory.base == Register::none) return memory.offset;
    if (memory.base == Register::sp || depth_ == most_depth) return std::nullopt;
    const std::optional<std::uint64_t> base = Search(code_, arguments_, depth_ + 1).value_before(index, memory.base);
    return base ? std::optional(*base + memory.offset) : std::nullopt;
  }

  const FunctionCode& code_;
  const Arguments& arguments_;
  int depth_;
  std::vector<std::pair<std::size_t, Place>> pending_;
  std::set<std::tuple<std::size_t, Register, std::uint64_t>> seen_;
  std::optional<std::uint64_t> value_;
};

FunctionCode::FunctionCode(const ProgramImage& executable, const CompiledFunction& function)
    : executable_(executable),
      instructions_(
          Decoder().decode(executable.bytes_from(function.address).substr(0, function.size), function.address)) {
  if (!link_jumps()) instructions_.clear();
}

std::optional<std::size_t> FunctionCode::index_at(std::uint64_t address) const {
  const auto found = std::ranges::lower_bound(instructions_, address, {}, &Instruction::address);
  if (found == instructions_.end() || found->address != address) return std::nullopt;
  return found - instructions_.begin();
}

bool FunctionCode::link_jumps() {
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const Instruction& instruction = instructions_[i];
    if (instruction.kind == Kind::table_jump && !link_table(i)) return false;
    if (instruction.kind != Kind::jump && instruction.kind != Kind::branch) continue;
    if (const auto target = index_at(instruction.target)) jumps_by_target_.emplace(*target, i);
  }
  return true;
}

/// A switch's table of addresses is loaded just before the jump through it.
bool FunctionCode::link_table(std::size_t jump) {
  const Register base = instructions_[jump].source;
  // A jump to a register is a wrapper's tail call.
  if (base == Register::none) return true;
  std::size_t load = jump;
  while (load > 0 && !instructions_[load].writes(base)) --load;
  if (instructions_[load].kind != Kind::address || instructions_[load].memory.base != Register::none) return false;
  for (std::uint64_t slot = instructions_[load].memory.offset;; slot += 8) {
    const auto target = index_at(executable_.constant_at(slot).value_or(0));
    if (!target) return slot != instructions_[load].memory.offset;
    jumps_by_target_.emplace(*target, jump);
  }
}

const Instruction* FunctionCode::call_before(std::uint64_t return_address) const {
  const auto found = std::ranges::lower_bound(instructions_, return_address, {}, &Instruction::end);
  return found != instructions_.end() && found->end == return_address && found->kind == Kind::call ? &*found : nullptr;
}

std::optional<std::uint64_t> FunctionCode::value_before(const Instruction& instruction, Register which,
                                                        const Arguments& arguments) const {
  return Search(*this, arguments, 0).value_before(&instruction - instructions_.data(), which);
}

/// One way onwards from a call, on which its result is followed.
struct FunctionCode::Path {
  std::uint32_t holders = 0;
  std::vector<const Instruction*> stores;  ///< Those whose base still means the same.
  std::vector<Instruction::Memory> spills;
  int steps = 0;
};

std::optional<std::uint64_t> FunctionCode::word_paired_with(const Instruction& call, const Arguments& arguments) const {
  return paired_on({.holders = bit_of(Register::ax)}, &call - instructions_.data() + 1, arguments);
}

std::optional<std::uint64_t> FunctionCode::paired_on(Path path, std::size_t index, const Arguments& arguments) const {
  for (; index < instructions_.size() && path.steps++ < pairing_reach; ++index) {
    const Instruction& next = instructions_[index];
    if (next.kind == Kind::call || next.kind == Kind::leave) {
      // Passed or returned, its words are in neighbouring registers.
      for (int second = 1; second <= static_cast<int>(Register::r11); ++second) {
        if ((path.holders >> second & 1) != 0) return value_before(next, static_cast<Register>(second - 1), arguments);
      }
      break;
    }
    if (const std::optional<std::size_t> target = index_at(next.target)) {
      // A branch costs more steps, which bounds the number of paths.
      if (next.kind == Kind::branch) path.steps += pairing_reach / 8;
      if (const auto word = paired_on(path, *target, arguments)) return word;
    }
    if (!falls_through(next)) break;

    const bool moves_result = (path.holders & bit_of(next.source)) != 0;
    if (next.written_bytes > 0) std::erase(path.spills, next.memory);
    if (next.kind == Kind::store && moves_result) {
      const Instruction::Memory before{next.memory.base, next.memory.offset - 8};
      const auto first = std::ranges::find(path.stores.rbegin(), path.stores.rend(), before, &Instruction::memory);
      if (first != path.stores.rend()) return value_before(**first, (*first)->source, arguments);
      if (next.memory.base == Register::sp) path.spills.push_back(next.memory);
    } else if (next.kind == Kind::store) {
      path.stores.push_back(&next);
    }
    std::erase_if(path.stores, [&](const Instruction* store) { return next.writes(store->memory.base); });
    const bool gets_result = (next.kind == Kind::copy && moves_result) ||
                             (next.kind == Kind::load && std::ranges::count(path.spills, next.memory) > 0);
    path.holders = gets_result ? path.holders | next.written_registers : path.holders & ~next.written_registers;
  }
  return std::nullopt;
}

}  // namespace heaplight::runners::go
