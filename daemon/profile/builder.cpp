#include "daemon/profile/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "daemon/profile/census_builder.h"
#include "daemon/profile/counter_builder.h"
#include "daemon/profile/managed_names.h"
#include "daemon/profile/record_checks.h"
#include "daemon/profile/short_name.h"
#include "daemon/profile/timeline_builder.h"
#include "daemon/profile/user_code.h"
#include "protocol/limits.h"
#include "protocol/run.pb.h"
#include "protocol/stable_hash.h"

namespace heaplight::profile {
namespace {

using Ids = google::protobuf::RepeatedField<std::uint32_t>;

constexpr std::size_t most_notes = 100;
constexpr std::size_t most_remarks = 100'000;
constexpr std::uint32_t largest_size_class = 64;

// The profile has frames and stacks of its own, before those of the records: see FrameId.
constexpr StackId missing_stack{1};
constexpr std::uint32_t builtin_frames = index(FrameId::native_code) + 1;

std::string key_of(std::string_view identity) { return fmt::format("{:016x}", stable_hash(identity)); }

/// Clang names headers by way of its own folder: /usr/bin/../lib/gcc/…/../../include.
std::string without_dots(const std::string& path) {
  return path.find("/.") == std::string::npos ? path : std::filesystem::path(path).lexically_normal().string();
}

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::optional<messages::TypeKind> kind_of(records::Type::Kind kind) {
  switch (kind) {
    case records::Type::VALUE:
      return messages::TypeKind::value;
    case records::Type::REFERENCE:
      return messages::TypeKind::reference;
    case records::Type::VALUE_ARRAY:
      return messages::TypeKind::value_array;
    case records::Type::REFERENCE_ARRAY:
      return messages::TypeKind::reference_array;
    default:
      return std::nullopt;
  }
}

messages::BuildInfo build_info(const records::Build& build) {
  constexpr int most_configurations = 4;
  messages::BuildInfo info{build.folder(), build.configuration(), build.preset(), build.target(), build.is_private()};
  if (!build.framework().empty()) info.framework = build.framework();
  if (const auto& others = build.other_configurations(); !others.empty()) {
    info.other_configurations.emplace(others.begin(), others.begin() + std::min(others.size(), most_configurations));
  }
  return info;
}

messages::RunResult result_of(records::Outcome::Result result) {
  switch (result) {
    case records::Outcome::PASSED:
      return messages::RunResult::passed;
    case records::Outcome::FAILED:
      return messages::RunResult::failed;
    case records::Outcome::SKIPPED:
      return messages::RunResult::skipped;
    case records::Outcome::CRASHED:
      return messages::RunResult::crashed;
    case records::Outcome::STOPPED:
      return messages::RunResult::stopped;
    default:
      return messages::RunResult::exited;
  }
}

messages::NoteLevel level_of(records::Note::Level level) {
  if (level == records::Note::INFO) return messages::NoteLevel::info;
  return level == records::Note::UNDERCOUNT ? messages::NoteLevel::undercount : messages::NoteLevel::warning;
}

}  // namespace

class Builder::State {
 public:
  State(SourcePathMap source_path, CodeRulesSource code_rules)
      : source_path_(std::move(source_path)), code_rules_(std::move(code_rules)) {
    files_.emplace("", profile_.files.add(""));
    const auto add_builtin = [&](const std::string& name) {
      return profile_.frames.add({profile_.functions.add({name, name, name, name})});
    };
    profile_.stacks.add({StackId::root, add_builtin("all")});
    definitions_.push_back(profile_.frames[add_builtin("[unknown]")]);
    profile_.stacks.add({StackId::root, add_builtin("[no stack]")});
    add_builtin("[External Code]");
    add_builtin("[Native Code]");
    profile_.sites.add({missing_stack});
    profile_.threads.add({});
    types_.emplace("", profile_.types.add({"unknown", "unknown", "unknown"}));
  }

  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] bool has_header() const { return has_header_; }
  [[nodiscard]] std::uint32_t number_in_records(TypeId type) const { return type_numbers_[index(type)]; }

  void add(const records::Record& record) {
    if (record.has_header() == has_header()) reject(has_header() ? "repeats the header" : "comes before the header");
    if (record.has_header()) add_header(record.header());
    for (const records::Function& function : record.functions().functions()) add_function(function);
    for (const records::Frame& frame : record.frames().frames()) add_frame(frame);
    if (record.has_stacks()) add_stacks(record.stacks());
    for (const records::Thread& thread : record.threads().threads()) {
      profile_.threads.add({thread.process_id(), thread.process_name(), thread.thread_id(), thread.name()});
    }
    for (const records::Type& type : record.types().types()) add_type(type);
    if (record.has_gauges()) add_gauges(profile_, record.gauges());
    if (record.has_mark()) add_mark(profile_, record.mark());
    if (record.has_collections()) add_collections(profile_, record.collections(), type_ids_);
    if (are_too_many(profile_.collections)) add_note(drop_old_collections(profile_.collections));
    if (record.has_census()) add_census(profile_, record.census(), type_ids_);
    if (profile_.censuses.size() > most_censuses) add_note(drop_old_census(profile_));
    for (const records::LineRemark& remark : record.line_remarks().remarks()) add_remark(remark);
    if (record.has_source_file()) add_source_file(record.source_file());
    if (record.has_sites()) add_sites(record.sites());
    if (record.has_epoch()) counters_.add_epoch(record.epoch());
    if (record.has_table()) counters_.add_table(record.table());
    if (record.has_note())
      add_note({level_of(record.note().level()), record.note().cause(), record.note().next_step()});
    if (record.has_outcome()) add_outcome(record.outcome());
  }

  void add_note(messages::Note note) {
    const auto is_like = [&](const messages::Note& other) { return other.level == note.level; };
    const auto is_same = [&](const messages::Note& other) { return is_like(other) && other.cause == note.cause; };
    // Counted by level, so that a flood of remarks cannot push out the one that qualifies the totals.
    if (std::cmp_less(std::ranges::count_if(profile_.notes, is_like), most_notes) &&
        std::ranges::none_of(profile_.notes, is_same)) {
      profile_.notes.push_back(std::move(note));
    }
  }

  [[nodiscard]] std::set<std::string> user_files() const {
    std::vector<bool> is_user(profile_.files.size());
    for (std::size_t i = 0; i < profile_.frames.size(); ++i) {
      const Frame& frame = profile_.frames[static_cast<FrameId>(i)];
      if (profile_.functions[frame.function].is_user) is_user[index(frame.file)] = true;
    }
    std::set<std::string> paths;
    for (const auto& [path, file] : files_) {
      if (is_user[index(file)] && !path.empty()) paths.insert(path);
    }
    return paths;
  }

 private:
  void add_header(const records::Header& header) {
    counters_.declare(header);
    has_header_ = true;
    profile_.title = header.title();
    profile_.sample_bytes = header.sample_bytes();
    profile_.default_metric_index = header.default_metric_index();
    names_a_program_ = !header.command().empty() || header.has_test();
    profile_.runner = header.runner();
    profile_.project_root = header.project_root();
    profile_.start_unix_ms = header.start_unix_ms();
    profile_.controls.assign(header.controls().begin(), header.controls().end());
    profile_.knows_types = header.knows_types();
    profile_.knows_sizes = header.knows_sizes();
    profile_.knows_collections = header.knows_collections();
    profile_.knows_instances = header.knows_instances();
    profile_.takes_censuses = header.takes_censuses();
    profile_.is_warmed_up = header.is_warmed_up();
    profile_.build_flags.assign(header.build().flags().begin(), header.build().flags().end());
    user_code_ = {.project_root = header.project_root(), .build_folder = header.build().folder()};
    try {
      if (code_rules_) user_code_.rules = code_rules_(header.project_root());
    } catch (const UserError& error) {
      add_note({messages::NoteLevel::warning, error.what(), error.next_step()});
    }
    if (header.has_test() && header.test().line() > 0) {
      profile_.test = {profile_.files[file_id(header.test().file())], header.test().line()};
    }
    if (header.has_build()) profile_.build = build_info(header.build());
  }

  /// The path without its dots, and its id.
  const std::pair<const std::string, FileId>& known_file(const std::string& path) {
    if (const auto known = files_.find(path); known != files_.end()) return *known;
    const auto [entry, is_new] = files_.try_emplace(without_dots(path));
    if (is_new) entry->second = profile_.files.add(source_path_ ? source_path_(entry->first) : entry->first);
    return *entry;
  }

  FileId file_id(const std::string& path) { return known_file(path).second; }

  void add_source_file(const records::SourceFile& record) {
    if (record.path().empty()) return;
    profile_.line_hashes[file_id(record.path())] =
        std::make_shared<const LineHashes>(record.line_hashes().begin(), record.line_hashes().end());
  }

  void add_remark(const records::LineRemark& record) {
    if (record.file().empty() || record.line() == 0 || record.text().empty()) return;
    if (profile_.remarks.size() == most_remarks) return;
    if (!remarks_.insert(stable_hash(record.SerializeAsString())).second) return;
    profile_.remarks.add(
        {file_id(record.file()), record.line(), record.text(), {record.details().begin(), record.details().end()}});
  }

  void add_function(const records::Function& record) {
    Function function;
    function.name = record.name().empty() ? profile_.functions[definitions_.front().function].name : record.name();
    function.full_name = record.full_name().empty() ? function.name : record.full_name();
    // Two files may each have a local function of one name. Without their folders, the file and the module
    // are the same after a rebuild elsewhere.
    function.module = file_name(record.module());
    function.key = key_of(function.full_name + '\0' + function.module + '\0' + file_name(record.file()));
    const auto& [recorded_path, file] = known_file(record.file());
    const auto [entry, is_new] = functions_.try_emplace(function.key);
    if (is_new) {
      function.label = is_assembly(function.module) ? short_method_name(function.name) : short_name(function.name);
      function.is_native = record.is_native();
      function.module_path = record.module();
      function.build_id = record.build_id();
      function.file = file;
      function.line = record.line();
      function.is_user = user_code_.holds(function, profile_.files[file], recorded_path, record.is_system());
      function.is_wrapper = user_code_.is_wrapper(function);
      profile_.has_native_code |= function.is_native;
      profile_.has_wrappers |= function.is_wrapper;
      entry->second = profile_.functions.add(std::move(function));
    }
    definitions_.push_back({entry->second, file, record.line()});
  }

  void add_frame(const records::Frame& record) {
    check_defined(record.function(), definitions_.size(), "function");
    Frame frame = definitions_[record.function()];
    if (record.line() > 0) {
      frame.line = record.line();
      if (!record.file().empty()) frame.file = file_id(record.file());
    }
    frame.is_inlined = record.is_inlined();
    frame.address = record.address();
    profile_.has_lines |= frame.line > 0 && frame.file != FileId::unknown;
    profile_.has_addresses |= frame.address != 0;
    profile_.frames.add(frame);
  }

  void add_type(const records::Type& record) {
    const auto [entry, is_new] = types_.try_emplace(record.name());
    if (is_new) {
      Type type{key_of(record.name()), record.name(), "", kind_of(record.kind()), file_name(record.module())};
      type.label = is_assembly(type.module) ? without_namespaces(type.name) : short_type_name(type.name);
      if (is_box(type)) type.label += box_suffix;
      entry->second = profile_.types.add(std::move(type));
      type_numbers_.push_back(static_cast<std::uint32_t>(type_ids_.size()));
    }
    type_ids_.push_back(entry->second);
  }

  [[nodiscard]] FrameId frame_id(std::uint32_t id) const {
    check_defined(id, profile_.frames.size() - builtin_frames + 1, "frame");
    return id == 0 ? FrameId::unknown : FrameId{id - 1 + builtin_frames};
  }

  [[nodiscard]] StackId stack_id(std::uint32_t id, StackId none) const {
    check_defined(id, profile_.stacks.size() - 1, "stack");
    return id == 0 ? none : StackId{id + 1};
  }

  void add_stacks(const records::Stacks& stacks) {
    if (stacks.parents_size() != stacks.frames_size()) reject("has stacks without frames");
    if (profile_.stacks.size() + stacks.parents_size() > limits::stacks) {
      reject(fmt::format("takes the run over the limit of {} stacks", limits::stacks));
    }
    for (int i = 0; i < stacks.parents_size(); ++i) {
      profile_.stacks.add({stack_id(stacks.parents(i), StackId::root), frame_id(stacks.frames(i))});
    }
  }

  void add_sites(const records::Sites& sites) {
    const auto cell = [&](const Ids& column, int row, std::size_t count, std::string_view kind) -> std::uint32_t {
      if (column.empty()) return 0;
      if (column.size() != sites.stacks_size()) reject(fmt::format("has a site without a {}", kind));
      check_defined(column[row], count, kind);
      return column[row];
    };
    for (int i = 0; i < sites.stacks_size(); ++i) {
      profile_.sites.add({stack_id(sites.stacks(i), missing_stack),
                          ThreadId{cell(sites.threads(), i, profile_.threads.size(), "thread")},
                          type_ids_[cell(sites.types(), i, type_ids_.size(), "type")],
                          cell(sites.size_classes(), i, largest_size_class + 1, "size class")});
    }
  }

  void add_outcome(const records::Outcome& outcome) {
    if (std::cmp_greater(outcome.operations(), std::numeric_limits<std::int64_t>::max())) {
      reject("counts too many operations");
    }
    profile_.outcome = {result_of(outcome.result()), outcome.exit_code(), outcome.signal(),
                        static_cast<std::int64_t>(outcome.operations())};
    profile_.is_imported = !names_a_program_ && outcome.result() == records::Outcome::EXITED;
    counters_.finish();
    if (outcome.duration_ns() > 0) profile_.duration_ns = outcome.duration_ns();
  }

  Profile profile_;
  CounterBuilder counters_{profile_};
  SourcePathMap source_path_;
  CodeRulesSource code_rules_;
  UserCode user_code_;
  bool has_header_ = false;
  bool names_a_program_ = false;
  std::unordered_map<std::string, FileId> files_;
  std::unordered_map<std::string, FunctionId> functions_;
  /// Where each function record is defined. Several may be one function, each with a file of its own.
  std::vector<Frame> definitions_;
  std::unordered_map<std::string, TypeId> types_;
  std::vector<TypeId> type_ids_{TypeId::unknown};  ///< By the number of the record.
  std::vector<std::uint32_t> type_numbers_{0};     ///< The other way round.
  std::unordered_set<std::uint64_t> remarks_;      ///< The hashes of their records.
};

Builder::Builder(SourcePathMap source_path, CodeRulesSource code_rules)
    : state_(std::make_unique<State>(std::move(source_path), std::move(code_rules))) {}
Builder::~Builder() = default;

void Builder::add(const records::Record& record) { state_->add(record); }
void Builder::add_note(messages::Note note) { state_->add_note(std::move(note)); }

std::set<std::string> Builder::user_files() const { return state_->user_files(); }
std::uint32_t Builder::number_in_records(TypeId type) const { return state_->number_in_records(type); }

std::shared_ptr<const Profile> Builder::snapshot() const {
  if (!state_->has_header()) return nullptr;
  auto profile = std::make_shared<Profile>(state_->profile());
  // Tables that come last, as those of leaks do, are unknown until they arrive, which no view may take for zero.
  std::vector<Metric>& metrics = profile->metrics;
  while (metrics.size() > 1 && metrics.back().kind == Metric::Kind::table && !metrics.back().table) metrics.pop_back();
  return profile;
}

}  // namespace heaplight::profile
