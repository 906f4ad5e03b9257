#include "runners/native/recording/catalog.h"

#include <fmt/format.h>

#include <boost/unordered/unordered_flat_map.hpp>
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

std::uint64_t pair_key(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }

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
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> stack_ids;
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> site_ids;
  std::uint32_t frame_count = 0, stack_count = 0, thread_count = 0;
  records::Record functions, frames, stacks, threads, types, sites;
  std::map<std::string, std::uint32_t> type_ids;
  TestCaseNames test_case_names;
  AllocatedTypes allocated_types{[this](const std::string& file) { return located(file); }};

  [[nodiscard]] std::string located(const std::string& file) const { return locate_source(file, project_root); }

  std::uint32_t function_id(const SourceFunction& function, const Binary* binary) {
    const auto [entry, is_new] =
        function_ids.try_emplace({binary, function.name.full, function.definition.file}, function_ids.size() + 1);
    if (!is_new) return entry->second;
    records::Function& record = *functions.mutable_functions()->add_functions();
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
    return entry->second;
  }

  void add_frame(const SourceFrame& frame, const CodeAddress& call, CallFrames& call_frames) {
    records::Frame& record = *frames.mutable_frames()->add_frames();
    record.set_function(function_id(*frame.function, call.binary));
    if (frame.position.file != frame.function->definition.file) record.set_file(located(frame.position.file));
    record.set_line(frame.position.line);
    record.set_column(frame.position.column);
    record.set_address(call.address);
    record.set_is_inlined(call_frames.count != 0);
    ++frame_count;
    ++call_frames.count;
  }

  CallFrames describe(const CodeAddress& call) {
    CallFrames result{.first = frame_count + 1};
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
  if (call.count == 0) return parent;
  const auto [entry, is_new] = state_->stack_ids.try_emplace(pair_key(parent, call.first), parent);
  if (is_new) {
    records::Stacks& stacks = *state_->stacks.mutable_stacks();
    for (std::uint32_t frame = call.first; frame < call.first + call.count; ++frame) {
      stacks.add_parents(entry->second);
      stacks.add_frames(frame);
      entry->second = ++state_->stack_count;
    }
  }
  return entry->second;
}

std::uint32_t Catalog::add_thread(const ThreadIdentity& thread) {
  records::Thread& record = *state_->threads.mutable_threads()->add_threads();
  record.set_process_id(thread.process_id);
  record.set_process_name(thread.process_name);
  record.set_thread_id(thread.thread_id);
  record.set_name(thread.name);
  return ++state_->thread_count;
}

std::uint32_t Catalog::type_of(std::span<const CodeAddress> calls, std::uint64_t size) {
  const std::string name = state_->allocated_types.type_of(calls, size);
  if (name.empty()) return 0;
  const auto [entry, is_new] = state_->type_ids.try_emplace(name, state_->type_ids.size() + 1);
  if (is_new) {
    records::Type& record = *state_->types.mutable_types()->add_types();
    record.set_name(name);
    record.set_module(calls.front().binary->path());
  }
  return entry->second;
}

std::uint32_t Catalog::site_of(const SiteKey& key) {
  const auto [entry, is_new] = state_->site_ids.try_emplace(
      {pair_key(key.thread, key.stack), pair_key(key.type, key.size_class)}, state_->site_ids.size() + 1);
  if (is_new) {
    records::Sites& sites = *state_->sites.mutable_sites();
    sites.add_stacks(key.stack);
    sites.add_threads(key.thread);
    sites.add_types(key.type);
    sites.add_size_classes(key.size_class);
  }
  return entry->second;
}

void Catalog::emit_new(RunHost& host) {
  State& state = *state_;
  for (records::Record* record :
       {&state.functions, &state.frames, &state.stacks, &state.threads, &state.types, &state.sites}) {
    if (record->kind_case() != records::Record::KIND_NOT_SET) host.emit(*record);
    record->Clear();
  }
}

}  // namespace heaplight::runners::native
