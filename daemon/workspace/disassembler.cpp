#include "daemon/workspace/disassembler.h"

#include <capstone.h>
#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <iterator>
#include <set>
#include <string_view>
#include <vector>

#include "daemon/profile/short_name.h"
#include "daemon/workspace/source_files.h"
#include "runners/native/symbols/binary.h"

namespace heaplight::workspace {
namespace {

namespace native = runners::native;
using messages::NoteLevel;
using views::Instruction;

/// Past this, the listing holds only the addresses that have costs.
constexpr std::size_t most_instructions = 50'000;

class Capstone {
 public:
  /// Throws UserError for a processor that it does not know.
  Capstone(const native::ElfFile& file, const std::string& path) {
    GElf_Ehdr header{};
    gelf_getehdr(file.handle(), &header);
    const bool is_x86 = header.e_machine == EM_X86_64 || header.e_machine == EM_386;
    const cs_mode x86_mode = header.e_machine == EM_X86_64 ? CS_MODE_64 : CS_MODE_32;
    if ((!is_x86 && header.e_machine != EM_AARCH64) ||
        cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? x86_mode : CS_MODE_ARM, &handle_) != CS_ERR_OK) {
      throw UserError(fmt::format("{} is for a processor other than x86 and ARM64.", path), "See the source view.");
    }
    // What it cannot decode becomes data, so that the rest of the function still follows.
    cs_option(handle_, CS_OPT_SKIPDATA, CS_OPT_ON);
  }
  ~Capstone() { cs_close(&handle_); }
  Capstone(const Capstone&) = delete;
  Capstone& operator=(const Capstone&) = delete;

  [[nodiscard]] std::vector<Instruction> decode(std::string_view code, std::uint64_t address) const {
    cs_insn* decoded = nullptr;
    const std::size_t count = cs_disasm(handle_, reinterpret_cast<const std::uint8_t*>(code.data()), code.size(),
                                        address, most_instructions, &decoded);
    std::vector<Instruction> instructions;
    for (const cs_insn& one : std::span(decoded, count)) {
      const std::string_view operands = one.op_str;
      instructions.push_back(
          {one.address, one.size, operands.empty() ? one.mnemonic : fmt::format("{:<6} {}", one.mnemonic, operands)});
    }
    cs_free(decoded, count);
    return instructions;
  }

 private:
  csh handle_ = 0;
};

/// What the file holds at these addresses; empty if it does not hold them all.
std::string_view bytes_at(const native::ElfFile& file, std::uint64_t address, std::uint64_t size) {
  std::size_t file_size = 0;
  const char* const content = elf_rawfile(file.handle(), &file_size);
  GElf_Phdr segment;
  for (int i = 0; content != nullptr && gelf_getphdr(file.handle(), i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_LOAD || segment.p_offset > file_size || address < segment.p_vaddr) continue;
    const std::string_view loaded = std::string_view(content, file_size).substr(segment.p_offset, segment.p_filesz);
    const std::uint64_t start = address - segment.p_vaddr;
    if (start < loaded.size() && size <= loaded.size() - start) return loaded.substr(start, size);
  }
  return {};
}

/// The symbols whose addresses the loader writes into the file's tables, by the address of each slot.
std::map<std::uint64_t, std::string_view> imported_symbols(const native::ElfFile& file) {
  Elf* const elf = file.handle();
  std::map<std::uint64_t, std::string_view> names;
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    GElf_Shdr table;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_RELA) continue;
    Elf_Scn* const symbols = elf_getscn(elf, header.sh_link);
    if (gelf_getshdr(symbols, &table) == nullptr) continue;
    GElf_Rela slot;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(elf_getdata(section, nullptr), i, &slot) != nullptr; ++i) {
      if (gelf_getsym(elf_getdata(symbols, nullptr), static_cast<int>(GELF_R_SYM(slot.r_info)), &symbol) == nullptr)
        continue;
      const char* const name = elf_strptr(elf, table.sh_link, symbol.st_name);
      if (name != nullptr && *name != '\0') names[slot.r_offset] = name;
    }
  }
  return names;
}

/// The last hexadecimal number in an instruction; 0 if it has none.
std::uint64_t last_number_in(const std::string& text) {
  std::uint64_t number = 0;
  if (const std::size_t at = text.rfind("0x"); at != std::string::npos)
    std::from_chars(&text[at + 2], text.data() + text.size(), number, 16);
  return number;
}

std::unique_ptr<native::ElfFile> open_binary(const profile::Function& function) {
  const std::string& path = function.module_path;
  if (path.empty())
    throw UserError(fmt::format("The profile does not say which binary holds {}.", function.label),
                    "Name it with --binary.");
  std::unique_ptr<native::ElfFile> file = native::ElfFile::open(path);
  if (!file)
    throw UserError(fmt::format("The binary {} is gone, or cannot be read.", path), "Build it and profile again.");
  if (!function.build_id.empty() && file->build_id() != function.build_id) {
    throw UserError(fmt::format("{} is another build than the one that was profiled.", path), "Profile again.");
  }
  return file;
}

}  // namespace

class Disassembler::Module {
 public:
  /// Throws UserError.
  explicit Module(const profile::Function& function)
      : file_(open_binary(function)),
        capstone_(*file_, function.module_path),
        binary_(std::filesystem::absolute(function.module_path), file_->build_id()),
        imports_(imported_symbols(*file_)) {
    binary_.for_each_symbol([&](const native::ElfSymbol& symbol) {
      if (symbol.is_function && symbol.is_defined && symbol.size > 0) symbols_.try_emplace(symbol.address, symbol);
    });
  }

  /// Null if no function's symbol covers it.
  [[nodiscard]] const native::ElfSymbol* symbol_around(std::uint64_t address) const {
    auto found = symbols_.upper_bound(address);
    if (found == symbols_.begin()) return nullptr;
    --found;
    return address - found->first < found->second.size ? &found->second : nullptr;
  }

  /// Of a function that was inlined into the symbol, only its own instructions.
  std::vector<Instruction> instructions(const native::ElfSymbol& symbol, const profile::Function& function,
                                        const std::stop_token& stop) {
    std::vector<Instruction> all = capstone_.decode(bytes_at(*file_, symbol.address, symbol.size), symbol.address);
    std::vector<Instruction> own;
    for (Instruction& instruction : all) {
      if (stop.stop_requested()) throw Cancelled();
      name_target(instruction);
      const std::vector<native::SourceFrame>& frames = binary_.frames_at(instruction.address);
      const auto frame = std::ranges::find_if(
          frames, [&](const native::SourceFrame& any) { return any.function->name.qualified == function.name; });
      const native::SourcePosition& position = (frame != frames.end() ? *frame : frames.front()).position;
      if (!position.file.empty() && position.line > 0) instruction.source = {position.file, position.line};
      if (frame != frames.end()) own.push_back(instruction);
    }
    // Another tool's profile may spell the name differently.
    return own.empty() ? all : own;
  }

 private:
  /// The function that an x86 call or jump reaches through one of the loader's slots; empty if it does not.
  [[nodiscard]] std::string_view import_reached_by(const Instruction& branch) const {
    if (branch.text.find("[rip + ") == std::string::npos) return {};
    const auto found = imports_.find(branch.address + branch.size_bytes + last_number_in(branch.text));
    return found != imports_.end() ? found->second : std::string_view();
  }

  /// The symbol of the function that starts at a branch's target, or that a stub there leads to; empty if none.
  [[nodiscard]] std::string_view target_of(const Instruction& branch) const {
    if (branch.text.ends_with(']')) return import_reached_by(branch);
    const std::uint64_t target = last_number_in(branch.text);
    if (const native::ElfSymbol* symbol = symbol_around(target)) return symbol->address == target ? symbol->name : "";
    constexpr std::uint64_t stub_bytes = 16;
    for (const Instruction& step : capstone_.decode(bytes_at(*file_, target, stub_bytes), target)) {
      if (step.text != "endbr64") return import_reached_by(step);
    }
    return {};
  }

  void name_target(Instruction& instruction) const {
    const auto is = [&](std::string_view start) { return instruction.text.starts_with(start); };
    const std::string_view symbol = is("call") || is("j") || is("b ") || is("bl ") ? target_of(instruction) : "";
    if (!symbol.empty())
      instruction.text += fmt::format(" <{}>", profile::short_name(native::name_of_symbol(symbol).qualified));
  }

  std::unique_ptr<native::ElfFile> file_;
  Capstone capstone_;
  native::Binary binary_;
  std::map<std::uint64_t, std::string_view> imports_;
  std::map<std::uint64_t, native::ElfSymbol> symbols_;
};

Disassembler::Disassembler(std::int64_t run_start_unix_ms, profile::SourcePathMap source_path, std::stop_token stop)
    : run_start_unix_ms_(run_start_unix_ms), source_path_(std::move(source_path)), stop_(std::move(stop)) {}

Disassembler::~Disassembler() = default;

views::MachineCode Disassembler::machine_code(const profile::Function& function,
                                              std::span<const std::uint64_t> addresses) {
  std::unique_ptr<Module>& module = modules_[{function.module_path, function.build_id}];
  try {
    if (!module) module = std::make_unique<Module>(function);
  } catch (const UserError& error) {
    return {.problem = messages::Note{NoteLevel::warning, error.what(), error.next_step()}};
  }

  views::MachineCode code;
  std::set<const native::ElfSymbol*> decoded;
  for (const std::uint64_t address : addresses) {
    const native::ElfSymbol* symbol = module->symbol_around(address);
    if (symbol == nullptr) {
      code.problem = {NoteLevel::warning,
                      fmt::format("{} has no symbol for the code at {:#x}.", function.module_path, address),
                      "Profile a build that is not stripped, or install its debug symbols."};
    } else if (code.instructions.size() < most_instructions && decoded.insert(symbol).second) {
      std::ranges::move(module->instructions(*symbol, function, stop_), std::back_inserter(code.instructions));
    }
  }
  for (Instruction& instruction : code.instructions) {
    if (!instruction.source) continue;
    std::string& file = instruction.source->file;
    file = std::filesystem::path(file).lexically_normal();
    if (source_path_) file = source_path_(file);
  }
  if (function.build_id.empty() && was_changed_since(function.module_path, run_start_unix_ms_)) {
    code.problem = {NoteLevel::warning,
                    fmt::format("{} is newer than the profile, so it may be another build.", function.module_path),
                    "Profile again."};
  }
  return code;
}

}  // namespace heaplight::workspace
