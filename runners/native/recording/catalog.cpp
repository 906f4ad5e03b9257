#include "runners/native/recording/catalog.h"

#include <fmt/format.h>

#include <map>
#include <tuple>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/native/recording/allocated_types.h"
#include "runners/native/recording/code_roles.h"
#include "runners/native/recording/test_case_names.h"
#include "runners/native/symbols/source_files.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

bool is_installed(const std::string& path) {
  return !path.starts_with('/') || path.starts_with("/lib") || path.starts_with("/bin/") ||
         path.starts_with("/sbin/") || (path.starts_with("/usr/") && !path.starts_with("/usr/src/"));
}

void note_missing_symbols(Binary& binary, Notes& notes) {
  if (binary.kind() != Binary::Kind::other || is_installed(binary.path()) || is_framework_library(binary)) return;
  const auto warn = [&](std::string_view cause, std::string next_step) {
    notes.add(Notes::Level::warning, {fmt::format("{} {}.", binary.path(), cause), std::move(next_step)});
  };
  switch (binary.symbols()) {
    case Binary::Symbols::complete:
      break;
    case Binary::Symbols::no_split_file:
      warn("has split debug information whose .dwo files are gone, so inlined functions are missing",
           "Build it again, and keep the .dwo files where the compiler wrote them.");
      break;
    case Binary::Symbols::no_debug_information:
      warn("has no debug information, so its frames have no source lines",
           "Compile it with -g (in CMake, as RelWithDebInfo), do not strip it, and run again.");
      break;
    case Binary::Symbols::file_gone:
      warn("was removed or rebuilt during the run, so its frames have no names", "Run again once it stays in place.");
      break;
  }
}

}  // namespace

struct Catalog::State {
  fs::path project_root;
  Notes& notes;

  std::map<std::tuple<const Binary*, std::string, std::string>, std::uint32_t> function_ids;
  std::map<std::tuple<const Binary*, std::uint64_t, bool>, CallFrames> calls;
  Definitions definitions;
  std::map<std::string, std::uint32_t> type_ids;
  TestCaseNames test_case_names;
  AllocatedTypes allocated_types{[this](const std::string& file) { return located(file); }};

  [[nodiscard]] std::string located(const std::string& file) const { return locate_source(file, project_root); }

  std::uint32_t function_id(const SourceFunction& function, const Binary* binary) {
    std::uint32_t& id = function_ids[{binary, function.name.full, function.definition.file}];
    if (id != 0) return id;
    records::Function record;
    record.set_file(located(function.definition.file));
    record.set_line(function.definition.line);
    if (binary != nullptr) {
      record.set_module(binary->path());
      record.set_build_id(binary->build_id());
      record.set_is_native(binary->kind() != Binary::Kind::other);
    }
    record.set_is_system(binary == nullptr || function.is_implicit_copy ||
                         role_of(function, *binary) != agent::shared::Role::user);
    const auto readable = [&](const std::string& name) {
      return test_case_names.readable(name, record.is_system() ? "" : record.file(), static_cast<int>(record.line()));
    };
    record.set_name(readable(function.name.qualified));
    if (function.name.full != function.name.qualified) record.set_full_name(readable(function.name.full));
    return id = definitions.add(std::move(record));
  }

  void add_frame(const SourceFrame& frame, const CodeAddress& call, CallFrames& call_frames) {
    records::Frame record;
    record.set_function(function_id(*frame.function, call.binary));
    if (frame.position.file != frame.function->definition.file) record.set_file(located(frame.position.file));
    record.set_line(frame.position.line);
    record.set_column(frame.position.column);
    record.set_address(call.address);
    record.set_is_inlined(call_frames.count != 0);
    const std::uint32_t id = definitions.add(std::move(record));
    if (call_frames.count++ == 0) call_frames.first = id;
  }

  CallFrames describe(const CodeAddress& call) {
    CallFrames result;
    if (call.binary == nullptr) {
      const SourceFunction generated{{"[generated code]", "[generated code]"}};
      add_frame({&generated}, call, result);
      return result;
    }
    result.binary_kind = call.binary->kind();
    if (result.binary_kind == Binary::Kind::agent) return result;
    if (call.is_entry) {
      const SourceFunction* const function = call.binary->frames_at(call.address).front().function;
      add_frame({function, function->definition}, call, result);
      return result;
    }
    for (const SourceFrame& frame : call.binary->frames_at(call.address)) {
      result.enters_allocator = is_allocator(*frame.function);
      if (result.enters_allocator) break;
      result.keeps_its_blocks = result.keeps_its_blocks || keeps_its_blocks(*frame.function, *call.binary);
      add_frame(frame, call, result);
    }
    note_missing_symbols(*call.binary, notes);
    return result;
  }
};

Catalog::Catalog(fs::path project_root, Notes& notes) : state_(new State{std::move(project_root), notes}) {}

Catalog::~Catalog() = default;

CallFrames Catalog::frames_of(const CodeAddress& call) {
  const auto [entry, is_new] = state_->calls.try_emplace({call.binary, call.address, call.is_entry});
  if (is_new) entry->second = state_->describe(call);
  return entry->second;
}

std::uint32_t Catalog::stack_of(std::uint32_t parent, const CallFrames& call) {
  for (std::uint32_t index = 0; index < call.count; ++index) {
    parent = state_->definitions.stack_of(parent, call.first + index);
  }
  return parent;
}

std::uint32_t Catalog::type_of(std::span<const CodeAddress> calls, std::uint64_t size) {
  const std::string name = state_->allocated_types.type_of(calls, size);
  if (name.empty()) return 0;
  std::uint32_t& id = state_->type_ids[name];
  if (id != 0) return id;
  records::Type record;
  record.set_name(name);
  record.set_module(calls.front().binary->path());
  return id = state_->definitions.add(std::move(record));
}

Definitions& Catalog::definitions() { return state_->definitions; }

}  // namespace heaplight::runners::native
