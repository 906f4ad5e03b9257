// The formats are those of the Linux Standard Base (".eh_frame") and of DWARF 5, section 6.4.
#include "runners/counting/agent/frame_rule.h"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>

namespace heaplight::agent {
namespace {

// DWARF's register numbers on x86-64.
constexpr std::uint64_t bp_register = 6;
constexpr std::uint64_t sp_register = 7;
constexpr std::uint64_t return_register = 16;
constexpr std::int64_t word = 8;

constexpr FrameRule unusual{FrameKind::unusual};
constexpr FrameRule outermost{FrameKind::outermost};

struct Cursor {
  const std::uint8_t* next;

  template <class T>
  T fixed() {
    T value;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  }

  std::uint64_t unsigned_leb() { return leb(false); }
  std::int64_t signed_leb() { return static_cast<std::int64_t>(leb(true)); }

  /// Reads a value in a pointer encoding's format, without applying its base.
  std::int64_t encoded(std::uint8_t encoding) {
    switch (encoding & 0x0F) {
      case DW_EH_PE_uleb128:
        return static_cast<std::int64_t>(unsigned_leb());
      case DW_EH_PE_sleb128:
        return signed_leb();
      case DW_EH_PE_udata2:
        return fixed<std::uint16_t>();
      case DW_EH_PE_sdata2:
        return fixed<std::int16_t>();
      case DW_EH_PE_udata4:
        return fixed<std::uint32_t>();
      case DW_EH_PE_sdata4:
        return fixed<std::int32_t>();
      default:
        return fixed<std::int64_t>();
    }
  }

  /// Steps over a block that starts with its length, and returns a cursor at its content.
  Cursor block() {
    const std::uint64_t size = unsigned_leb();
    const Cursor content{next};
    next += size;
    return content;
  }

 private:
  std::uint64_t leb(bool is_signed) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
      const auto byte = fixed<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      shift += 7;
      if ((byte & 0x80) != 0) continue;
      if (is_signed && shift < 64 && (byte & 0x40) != 0) value |= ~std::uint64_t{0} << shift;
      break;
    }
    return value;
  }
};

/// A "common information entry": what several functions' descriptions share.
struct SharedEntry {
  std::uint64_t code_factor = 1;
  std::int64_t data_factor = 1;
  std::uint8_t address_encoding = DW_EH_PE_absptr;
  bool has_augmentation = false;
  bool is_signal_frame = false;
  Cursor instructions{};
  const std::uint8_t* end = nullptr;
};

std::optional<SharedEntry> read_shared_entry(Cursor cursor) {
  SharedEntry entry;
  const auto length = cursor.fixed<std::uint32_t>();
  entry.end = cursor.next + length;
  cursor.fixed<std::uint32_t>();
  const auto version = cursor.fixed<std::uint8_t>();
  const std::string_view augmentation = reinterpret_cast<const char*>(cursor.next);
  cursor.next += augmentation.size() + 1;
  entry.has_augmentation = augmentation.starts_with('z');
  if (version > 3 || (!augmentation.empty() && !entry.has_augmentation)) return std::nullopt;
  entry.code_factor = cursor.unsigned_leb();
  entry.data_factor = cursor.signed_leb();
  if (cursor.unsigned_leb() != return_register) return std::nullopt;
  if (entry.has_augmentation) {
    Cursor data = cursor.block();
    for (const char letter : augmentation) {
      if (letter == 'R') entry.address_encoding = data.fixed<std::uint8_t>();
      if (letter == 'L') data.fixed<std::uint8_t>();
      if (letter == 'P') data.encoded(data.fixed<std::uint8_t>());
      if (letter == 'S') entry.is_signal_frame = true;
    }
  }
  entry.instructions = cursor;
  return entry;
}

/// Where a register's value in the caller is.
struct Saved {
  enum Place : std::uint8_t { unchanged, undefined, at_offset, at_bp, elsewhere } place = unchanged;
  std::int64_t offset = 0;
};

/// One row of the unwind table, for the registers that a walk needs. The "CFA" is the caller's stack pointer.
struct Row {
  enum Form : std::uint8_t { register_plus_offset, stored_at_bp_offset, other } cfa_form = other;
  std::uint64_t cfa_register = 0;
  std::int64_t cfa_offset = 0;
  Saved bp, sp, return_address;

  Saved& operator[](std::uint64_t number) {
    if (number == bp_register) return bp;
    if (number == sp_register) return sp;
    return number == return_register ? return_address : ignored_;
  }

 private:
  Saved ignored_;
};

class RowBuilder {
 public:
  RowBuilder(const SharedEntry& entry, std::uintptr_t start, std::uintptr_t instruction)
      : entry_(entry), address_(start), instruction_(instruction) {}

  std::optional<Row> build(Cursor instructions, const std::uint8_t* end) {
    if (!run(entry_.instructions, entry_.end)) return std::nullopt;
    initial_ = row_;
    if (!run(instructions, end)) return std::nullopt;
    return row_;
  }

 private:
  bool run(Cursor cursor, const std::uint8_t* end) {
    while (cursor.next < end && address_ <= instruction_) {
      const auto code = cursor.fixed<std::uint8_t>();
      const std::uint8_t operand = code & 0x3F;
      switch (code & 0xC0) {
        case DW_CFA_advance_loc:
          advance(operand);
          break;
        case DW_CFA_offset:
          save_at(operand, static_cast<std::int64_t>(cursor.unsigned_leb()));
          break;
        case DW_CFA_restore:
          row_[operand] = initial_[operand];
          break;
        default:
          if (!change_position(code, cursor) && !change_cfa(code, cursor) && !change_register(code, cursor)) {
            return false;
          }
      }
    }
    return true;
  }

  bool change_position(std::uint8_t code, Cursor& cursor) {
    switch (code) {
      case DW_CFA_nop:
        return true;
      case DW_CFA_GNU_args_size:
        cursor.unsigned_leb();
        return true;
      case DW_CFA_advance_loc1:
        return advance(cursor.fixed<std::uint8_t>());
      case DW_CFA_advance_loc2:
        return advance(cursor.fixed<std::uint16_t>());
      case DW_CFA_advance_loc4:
        return advance(cursor.fixed<std::uint32_t>());
      case DW_CFA_remember_state:
        if (remembered_count_ == remembered_.size()) return false;
        remembered_[remembered_count_++] = row_;
        return true;
      case DW_CFA_restore_state:
        if (remembered_count_ == 0) return false;
        row_ = remembered_[--remembered_count_];
        return true;
      default:
        return false;
    }
  }

  bool change_cfa(std::uint8_t code, Cursor& cursor) {
    if (code == DW_CFA_def_cfa_expression) {
      // GCC's frame for over-aligned locals: "the word at bp + offset".
      Cursor expression = cursor.block();
      row_.cfa_form = Row::other;
      if (const auto offset = read_bp_offset(expression);
          offset && expression.fixed<std::uint8_t>() == DW_OP_deref && expression.next == cursor.next) {
        row_.cfa_form = Row::stored_at_bp_offset;
        row_.cfa_offset = *offset;
      }
      return true;
    }
    const bool sets_register = code == DW_CFA_def_cfa || code == DW_CFA_def_cfa_sf || code == DW_CFA_def_cfa_register;
    if (sets_register) {
      row_.cfa_form = Row::register_plus_offset;
      row_.cfa_register = cursor.unsigned_leb();
    }
    if (code == DW_CFA_def_cfa || code == DW_CFA_def_cfa_offset) {
      row_.cfa_offset = static_cast<std::int64_t>(cursor.unsigned_leb());
    } else if (code == DW_CFA_def_cfa_sf || code == DW_CFA_def_cfa_offset_sf) {
      row_.cfa_offset = cursor.signed_leb() * entry_.data_factor;
    } else {
      return sets_register;
    }
    return true;
  }

  bool change_register(std::uint8_t code, Cursor& cursor) {
    const std::uint64_t number = cursor.unsigned_leb();
    switch (code) {
      case DW_CFA_offset_extended:
        return save_at(number, static_cast<std::int64_t>(cursor.unsigned_leb()));
      case DW_CFA_offset_extended_sf:
        return save_at(number, cursor.signed_leb());
      case DW_CFA_restore_extended:
        row_[number] = initial_[number];
        return true;
      case DW_CFA_undefined:
        row_[number] = {Saved::undefined};
        return true;
      case DW_CFA_same_value:
        row_[number] = {Saved::unchanged};
        return true;
      case DW_CFA_register:
      case DW_CFA_val_offset:
      case DW_CFA_val_offset_sf:
        cursor.unsigned_leb();
        row_[number] = {Saved::elsewhere};
        return true;
      case DW_CFA_expression:
      case DW_CFA_val_expression: {
        Cursor expression = cursor.block();
        const bool at_bp =
            code == DW_CFA_expression && read_bp_offset(expression) == 0 && expression.next == cursor.next;
        row_[number] = {at_bp ? Saved::at_bp : Saved::elsewhere};
        return true;
      }
      default:
        return false;
    }
  }

  static std::optional<std::int64_t> read_bp_offset(Cursor& expression) {
    if (expression.fixed<std::uint8_t>() != DW_OP_breg0 + bp_register) return std::nullopt;
    return expression.signed_leb();
  }

  bool advance(std::uint64_t units) {
    address_ += units * entry_.code_factor;
    return true;
  }

  bool save_at(std::uint64_t number, std::int64_t units) {
    row_[number] = {Saved::at_offset, units * entry_.data_factor};
    return true;
  }

  const SharedEntry& entry_;
  std::uintptr_t address_;
  std::uintptr_t instruction_;
  Row row_, initial_;
  std::array<Row, 4> remembered_;
  std::size_t remembered_count_ = 0;
};

bool is_words(std::int64_t bytes, std::int64_t most) { return bytes > 0 && bytes % word == 0 && bytes / word <= most; }

FrameRule rule_for(const Row& row) {
  constexpr std::int64_t most_words = INT32_MAX;
  if (row.return_address.place == Saved::undefined) return outermost;
  if (row.return_address.place != Saved::at_offset || row.return_address.offset != -word ||
      row.sp.place != Saved::unchanged) {
    return unusual;
  }
  if (row.cfa_form == Row::stored_at_bp_offset && row.bp.place == Saved::at_bp &&
      is_words(-row.cfa_offset, most_words)) {
    return {FrameKind::realigned, 0, static_cast<std::uint32_t>(-row.cfa_offset / word)};
  }
  const bool from_sp = row.cfa_register == sp_register;
  if (row.cfa_form != Row::register_plus_offset || (!from_sp && row.cfa_register != bp_register) ||
      !is_words(row.cfa_offset, most_words)) {
    return unusual;
  }
  const bool saves_bp = row.bp.place == Saved::at_offset && is_words(-row.bp.offset, UINT8_MAX);
  if (!saves_bp && row.bp.place != Saved::unchanged) return unusual;
  return {from_sp ? FrameKind::from_sp : FrameKind::from_bp, static_cast<std::uint8_t>(-row.bp.offset / word),
          static_cast<std::uint32_t>(row.cfa_offset / word)};
}

FrameRule rule_in_function(Cursor cursor, std::uintptr_t start, std::uintptr_t instruction) {
  const auto length = cursor.fixed<std::uint32_t>();
  if (length == UINT32_MAX) return unusual;
  const std::uint8_t* const body = cursor.next;
  const auto entry = read_shared_entry({body - cursor.fixed<std::uint32_t>()});
  if (!entry) return unusual;
  cursor.encoded(entry->address_encoding);
  if (instruction - start >= static_cast<std::uint64_t>(cursor.encoded(entry->address_encoding))) return outermost;
  if (entry->is_signal_frame) return {FrameKind::signal};
  if (entry->has_augmentation) cursor.block();
  const auto row = RowBuilder(*entry, start, instruction).build(cursor, body + length);
  return row ? rule_for(*row) : unusual;
}

#if defined(__x86_64__)
constexpr bool knows_this_processor = true;
#else
constexpr bool knows_this_processor = false;
#endif

}  // namespace

FrameRule read_frame_rule(const std::uint8_t* eh_frame_header, std::uintptr_t instruction) {
  if (!knows_this_processor) return unusual;
  if (eh_frame_header == nullptr) return outermost;

  Cursor cursor{eh_frame_header};
  const auto [version, section_encoding, count_encoding, table_encoding] = cursor.fixed<std::array<std::uint8_t, 4>>();
  if (version != 1 || table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) return unusual;
  cursor.encoded(section_encoding);
  const std::int64_t count = cursor.encoded(count_encoding);

  struct IndexEntry {
    std::int32_t start, description;
  };
  const auto* const index = reinterpret_cast<const IndexEntry*>(cursor.next);
  const auto base = reinterpret_cast<std::uintptr_t>(eh_frame_header);
  const IndexEntry* const after =
      std::partition_point(index, index + count, [&](IndexEntry entry) { return base + entry.start <= instruction; });
  if (after == index) return outermost;
  return rule_in_function({eh_frame_header + after[-1].description}, base + after[-1].start, instruction);
}

}  // namespace heaplight::agent
