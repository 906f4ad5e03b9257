#include "daemon/workspace/imports/symbols.h"

#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "protocol/file.h"
#include "runners/native/symbols/binary.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
namespace native = runners::native;
using formats::ImportedProfile;
using Location = ImportedProfile::Location;
using Mapping = ImportedProfile::Mapping;

std::string file_name(const std::string& path) { return fs::path(path).filename(); }

/// Where the parts of a file lie once it is loaded.
class Layout {
 public:
  explicit Layout(const native::ElfFile& file) {
    GElf_Ehdr header;
    is_fixed_ = gelf_getehdr(file.handle(), &header) != nullptr && header.e_type == ET_EXEC;
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(file.handle(), index, &segment) != nullptr; ++index) {
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) code_.push_back(segment);
    }
  }

  /// 0 if the address is not in the file's code.
  [[nodiscard]] std::uint64_t address_in_file(std::uint64_t address, const Mapping& mapping) const {
    const bool is_moved = !is_fixed_ && (mapping.start != 0 || mapping.file_offset != 0);
    const std::uint64_t offset = address - mapping.start + mapping.file_offset;
    for (const GElf_Phdr& segment : code_) {
      const std::uint64_t within = is_moved ? offset - segment.p_offset : address - segment.p_vaddr;
      if (within < segment.p_memsz) return segment.p_vaddr + within;
    }
    return 0;
  }

 private:
  bool is_fixed_ = false;
  std::vector<GElf_Phdr> code_;
};

bool is_library(const Mapping& mapping) {
  return mapping.path.starts_with('[') || file_name(mapping.path).find(".so") != std::string::npos;
}

bool has_no_names(const ImportedProfile& profile) {
  return !profile.locations.empty() &&
         std::ranges::all_of(profile.locations, [](const Location& location) { return location.lines.empty(); });
}

class Symbolizer {
 public:
  Symbolizer(ImportedProfile& profile, std::stop_token stop)
      : profile_(profile), stop_(std::move(stop)), locations_(profile.mappings.size()) {
    for (Location& location : profile.locations) locations_[location.mapping].push_back(&location);
  }

  void use_binary(const std::string& path) {
    // For the error, which says why it cannot be read.
    InputFile(path).read(1);
    const auto file = native::ElfFile::open(fs::absolute(path).lexically_normal());
    if (!file)
      throw UserError(fmt::format("{} is not an ELF executable or library.", path),
                      "Give the program that was profiled.");
    for (const std::size_t mapping : mappings_of(*file, path)) {
      profile_.mappings[mapping].path = file->path();
      profile_.mappings[mapping].build_id = file->build_id();
      look_up(mapping, *file);
    }
    if (has_no_names(profile_)) {
      profile_.notes.push_back(
          {messages::NoteLevel::warning, fmt::format("None of the profile's addresses is in {}.", path),
           "Give the program that was profiled. If it is position-independent, the profile needs its memory map."});
    }
  }

  /// A file of the same name may be another version, so only the build id counts.
  void use_recorded_files() {
    for (std::size_t i = 0; i < locations_.size(); ++i) {
      Mapping& mapping = profile_.mappings[i];
      mapping.is_native = native::Binary(file_name(mapping.path), {}).kind() != native::Binary::Kind::other;
      if (locations_[i].empty() || mapping.build_id.empty() || !mapping.path.starts_with('/')) continue;
      const auto file = native::ElfFile::open(mapping.path);
      if (file && file->build_id() == mapping.build_id) look_up(i, *file);
    }
  }

 private:
  /// By build id, or else by name, or else those of the program itself.
  std::vector<std::size_t> mappings_of(const native::ElfFile& file, const std::string& given_path) {
    const auto those = [&](const auto& is_wanted) {
      std::vector<std::size_t> found;
      for (std::size_t i = 1; i < profile_.mappings.size(); ++i) {
        if (is_wanted(profile_.mappings[i])) found.push_back(i);
      }
      return found;
    };
    auto found =
        those([&](const Mapping& mapping) { return !file.build_id().empty() && mapping.build_id == file.build_id(); });
    if (!found.empty()) return found;
    found = those([&](const Mapping& mapping) { return file_name(mapping.path) == file_name(file.path()); });
    if (const auto programs = those([](const Mapping& mapping) { return !is_library(mapping); });
        found.empty() && !programs.empty()) {
      const std::string program = profile_.mappings[programs.front()].path;
      found = those([&](const Mapping& mapping) { return mapping.path == program; });
    }
    if (found.empty()) return {add_mapping_for(file)};
    if (const Mapping& recorded = profile_.mappings[found.front()];
        !recorded.build_id.empty() && !file.build_id().empty()) {
      throw UserError(fmt::format("{} is not the build of {} that was profiled: their build ids differ.", given_path,
                                  file_name(recorded.path)),
                      "Give the very file that ran, or an unstripped copy of it.");
    }
    return found;
  }

  /// For a profile with no memory map. The addresses that lie outside the file are those of libraries.
  std::size_t add_mapping_for(const native::ElfFile& file) {
    const Layout layout(file);
    const std::size_t added = profile_.mappings.size();
    profile_.mappings.emplace_back();
    locations_.emplace_back();
    for (Location* location : locations_.front()) {
      if (layout.address_in_file(location->address, {}) == 0) continue;
      location->mapping = added;
      locations_.back().push_back(location);
    }
    return added;
  }

  void look_up(std::size_t mapping, const native::ElfFile& file) {
    const Layout layout(file);
    for (Location* location : locations_[mapping]) {
      if (stop_.stop_requested()) throw Cancelled();
      location->address_in_file = layout.address_in_file(location->address, profile_.mappings[mapping]);
      if (!location->lines.empty() || location->address_in_file == 0) continue;
      native::Binary& binary = binaries_.get(file.path(), profile_.mappings[mapping].build_id);
      for (const native::SourceFrame& frame : binary.frames_at(location->address_in_file)) {
        location->lines.push_back({function_of(frame), frame.position.line, frame.position.column});
      }
    }
  }

  std::uint32_t function_of(const native::SourceFrame& frame) {
    const native::SourcePosition& definition = frame.function->definition;
    const std::string& file = frame.position.file.empty() ? definition.file : frame.position.file;
    const auto [entry, is_new] = functions_.try_emplace({frame.function, file}, profile_.functions.size());
    if (is_new) {
      profile_.functions.push_back({frame.function->name.qualified, frame.function->name.full, file,
                                    file == definition.file ? definition.line : 0});
    }
    return entry->second;
  }

  ImportedProfile& profile_;
  std::stop_token stop_;
  std::vector<std::vector<Location*>> locations_;  ///< By mapping.
  native::Binaries binaries_;
  std::map<std::pair<const native::SourceFunction*, std::string>, std::uint32_t> functions_;
};

void demangle(ImportedProfile::Function& function) {
  // macOS puts one more underscore before each symbol.
  const auto readable = [](std::string_view symbol) {
    return native::name_of_symbol(symbol.starts_with("__Z") ? symbol.substr(1) : symbol);
  };
  const auto is_mangled = [](const std::string& name) { return name.starts_with("_Z") || name.starts_with("__Z"); };
  if (is_mangled(function.name)) {
    native::FunctionName name = readable(function.name);
    function.name = std::move(name.qualified);
    function.full_name = std::move(name.full);
  } else if (is_mangled(function.full_name)) {
    function.full_name = readable(function.full_name).full;
  }
}

}  // namespace

void symbolize(ImportedProfile& profile, const std::optional<std::string>& binary, const std::stop_token& stop) {
  std::ranges::for_each(profile.functions, demangle);
  Symbolizer symbolizer(profile, stop);
  if (binary) symbolizer.use_binary(*binary);
  symbolizer.use_recorded_files();
  if (!binary && has_no_names(profile)) {
    profile.notes.push_back({messages::NoteLevel::warning, "The profile has addresses but no function names.",
                             "Give the program that was profiled, with --binary."});
  }
}

}  // namespace heaplight::workspace
