#include "daemon/profile/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "daemon/profile/short_name.h"
#include "daemon/profile/user_code.h"
#include "protocol/compaction.h"
#include "protocol/run.pb.h"
#include "protocol/stable_hash.h"

namespace heaplight::profile {
namespace {

using SiteIds = google::protobuf::RepeatedField<std::uint32_t>;

constexpr int most_metrics = 64;
constexpr std::size_t most_notes = 100;
constexpr std::size_t most_gauges = 16;
constexpr std::size_t most_marks = 1000;
constexpr std::uint32_t largest_size_class = 64;

// The profile has frames and stacks of its own, before those of the records: see FrameId.
constexpr StackId missing_stack{1};
constexpr std::uint32_t builtin_frames = index(FrameId::native_code) + 1;

[[noreturn]] void reject(std::string_view fault) {
  throw InvalidRecord(fmt::format("A record {}.", fault), "Profile again.");
}

/// `count` includes the 0 that means "none".
void check_defined(std::uint32_t id, std::size_t count, std::string_view kind) {
  if (id >= count) reject(fmt::format("refers to {} {}, which is not defined", kind, id));
}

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

/// A reading that goes back in time is left out.
void append_readings(Gauge& gauge, const records::Gauges& record) {
  for (int i = 0; i < record.values_size(); ++i) {
    const std::size_t size = gauge.readings.size();
    if (size > 0 && record.times_ns(i) < gauge.readings[static_cast<ReadingId>(size - 1)].time_ns) continue;
    gauge.readings.add({record.times_ns(i), record.values(i)});
  }
}

void thin_readings(Gauge& gauge) {
  records::Gauges all;
  for (std::size_t i = 0; i < gauge.readings.size(); ++i) {
    all.add_times_ns(gauge.readings[static_cast<ReadingId>(i)].time_ns);
    all.add_values(gauge.readings[static_cast<ReadingId>(i)].value);
  }
  gauge.readings = {};
  append_readings(gauge, records::thinned(all));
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
  [[nodiscard]] bool has_header() const { return !profile_.metrics.empty(); }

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
    if (record.has_gauges()) add_gauges(record.gauges());
    if (record.has_mark()) add_mark(record.mark());
    if (record.has_source_file()) add_source_file(record.source_file());
    if (record.has_sites()) add_sites(record.sites());
    if (record.has_epoch()) add_epoch(record.epoch());
    if (record.has_table()) add_table(record.table());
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
  /// What it takes to keep a metric's total without reading its epochs again.
  struct Tally {
    std::vector<std::int64_t> by_site;
    std::int64_t sum = 0;
    double magnitude = 0;  ///< The sum of absolute values, which bounds every sum that a view can make.
  };

  void add_header(const records::Header& header) {
    if (header.metrics().empty() || header.metrics_size() > most_metrics) {
      reject(fmt::format("declares {} metrics", header.metrics_size()));
    }
    for (const records::Metric& metric : header.metrics()) {
      const Metric::Kind kind = metric.kind() == records::Metric::TABLE   ? Metric::Kind::table
                                : metric.kind() == records::Metric::LEVEL ? Metric::Kind::level
                                                                          : Metric::Kind::flow;
      profile_.metrics.push_back({metric.name(), metric.unit(), kind, static_cast<std::uint32_t>(tallies_.size())});
      tallies_.emplace_back();
    }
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
    if (header.has_build()) {
      const records::Build& build = header.build();
      profile_.build = {build.folder(), build.configuration(), build.preset(), build.target(), build.is_private()};
    }
  }

  FileId file_id(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(without_dots(path));
    if (is_new) entry->second = profile_.files.add(source_path_ ? source_path_(entry->first) : entry->first);
    return entry->second;
  }

  void add_source_file(const records::SourceFile& record) {
    if (record.path().empty()) return;
    profile_.line_hashes[file_id(record.path())] =
        std::make_shared<const LineHashes>(record.line_hashes().begin(), record.line_hashes().end());
  }

  void add_function(const records::Function& record) {
    Function function;
    function.name = record.name().empty() ? profile_.functions[definitions_.front().function].name : record.name();
    function.full_name = record.full_name().empty() ? function.name : record.full_name();
    // Two files may each have a local function of one name. Without their folders, the file and the module
    // are the same after a rebuild elsewhere.
    function.module = file_name(record.module());
    function.key = key_of(function.full_name + '\0' + function.module + '\0' + file_name(record.file()));
    const auto [entry, is_new] = functions_.try_emplace(function.key);
    if (is_new) {
      function.label = short_name(function.name);
      function.is_native = record.is_native();
      function.module_path = record.module();
      function.build_id = record.build_id();
      function.file = file_id(record.file());
      function.line = record.line();
      function.is_user =
          user_code_.holds(function, profile_.files[function.file], without_dots(record.file()), record.is_system());
      function.is_wrapper = user_code_.is_wrapper(function);
      profile_.has_native_code |= function.is_native;
      profile_.has_wrappers |= function.is_wrapper;
      entry->second = profile_.functions.add(std::move(function));
    }
    definitions_.push_back({entry->second, file_id(record.file()), record.line()});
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
      entry->second = profile_.types.add({key_of(record.name()), record.name(), short_type_name(record.name()),
                                          kind_of(record.kind()), file_name(record.module())});
    }
    type_ids_.push_back(entry->second);
  }

  void add_gauges(const records::Gauges& record) {
    if (record.times_ns_size() != record.values_size()) reject("has readings without times");
    auto gauge = std::ranges::find(profile_.gauges, record.name(), &Gauge::name);
    if (gauge == profile_.gauges.end()) {
      if (profile_.gauges.size() == most_gauges) return;
      gauge = profile_.gauges.insert(gauge, {record.name(), record.unit()});
    }
    append_readings(*gauge, record);
    if (gauge->readings.size() > records::most_readings) thin_readings(*gauge);
  }

  void add_mark(const records::Mark& record) {
    // The latest says whether the run is paused, so it is the oldest that goes.
    if (profile_.marks.size() == most_marks) profile_.marks.erase(profile_.marks.begin());
    profile_.marks.push_back({record.time_ns(), record.control()});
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
    for (int i = 0; i < stacks.parents_size(); ++i) {
      profile_.stacks.add({stack_id(stacks.parents(i), StackId::root), frame_id(stacks.frames(i))});
    }
  }

  void add_sites(const records::Sites& sites) {
    const auto cell = [&](const SiteIds& column, int row, std::size_t count, std::string_view kind) -> std::uint32_t {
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

  void check_column(const SiteIds& sites, const records::Column& column, bool is_table) {
    check_defined(column.metric(), profile_.metrics.size(), "metric");
    if ((profile_.metrics[column.metric()].kind == Metric::Kind::table) != is_table) reject("mixes tables and epochs");
    if (column.values_size() != sites.size()) reject("has sites without values");
    for (const std::uint32_t site : sites) check_defined(site, profile_.sites.size(), "site");
    double& magnitude = tallies_[column.metric()].magnitude;
    if (is_table) magnitude = 0;
    for (const std::int64_t value : column.values()) magnitude += std::abs(static_cast<double>(value));
    if (magnitude > 0x1p62) reject("has values that are too large to add up");
  }

  void count_column(const SiteIds& sites, const records::Column& column) {
    Tally& tally = tallies_[column.metric()];
    Metric& metric = profile_.metrics[column.metric()];
    tally.by_site.resize(profile_.sites.size());
    // Until the outcome, a level below zero counts as zero, as in Profile::values_by_site.
    const bool is_clamped = metric.kind == Metric::Kind::level && !profile_.outcome;
    const auto shown = [&](std::int64_t value) { return is_clamped ? std::max<std::int64_t>(value, 0) : value; };
    for (int i = 0; i < sites.size(); ++i) {
      std::int64_t& value = tally.by_site[sites[i]];
      metric.total += shown(value + column.values(i)) - shown(value);
      value += column.values(i);
      tally.sum += column.values(i);
    }
  }

  void add_epoch(const records::Epoch& epoch) {
    for (const records::Column& column : epoch.columns()) check_column(epoch.sites(), column, false);
    for (const records::Column& column : epoch.columns()) count_column(epoch.sites(), column);
    profile_.duration_ns = std::max(profile_.duration_ns, epoch.end_ns());
    // One epoch is enough for a quiet stretch, however long.
    const auto is_quiet = [](const records::Epoch& any) { return any.columns().empty() || any.sites().empty(); };
    if (is_quiet(epoch) && !profile_.epochs.empty() && is_quiet(*profile_.epochs.back())) profile_.epochs.pop_back();

    profile_.epochs.push_back(std::make_shared<const records::Epoch>(epoch));
    std::size_t sites = 0;
    for (const auto& kept : profile_.epochs) sites += kept->sites_size();
    const std::size_t limit = records::epoch_limit(profile_.epochs.size(), sites);
    if (profile_.epochs.size() > limit) records::merge_epochs(profile_.epochs, limit / 2);
  }

  void add_table(const records::Table& table) {
    check_column(table.sites(), table.column(), true);
    Metric& metric = profile_.metrics[table.column().metric()];
    metric.table = std::make_shared<const records::Table>(table);
    metric.total = 0;
    metric.error_bound = static_cast<std::int64_t>(std::min(table.error_bound(), std::uint64_t{1} << 62));
    tallies_[metric.column].by_site.clear();
    tallies_[metric.column].sum = 0;
    count_column(table.sites(), table.column());
  }

  void add_outcome(const records::Outcome& outcome) {
    profile_.outcome = {result_of(outcome.result()), outcome.exit_code(), outcome.signal()};
    profile_.is_imported = !names_a_program_ && outcome.result() == records::Outcome::EXITED;
    for (Metric& metric : profile_.metrics) metric.total = tallies_[metric.column].sum;
    if (outcome.duration_ns() > 0) profile_.duration_ns = outcome.duration_ns();
  }

  Profile profile_;
  SourcePathMap source_path_;
  CodeRulesSource code_rules_;
  UserCode user_code_;
  bool names_a_program_ = false;
  std::unordered_map<std::string, FileId> files_;
  std::unordered_map<std::string, FunctionId> functions_;
  /// Where each function record is defined. Several may be one function, each with a file of its own.
  std::vector<Frame> definitions_;
  std::unordered_map<std::string, TypeId> types_;
  std::vector<TypeId> type_ids_{TypeId::unknown};  ///< By the number of the record.
  std::vector<Tally> tallies_;
};

Builder::Builder(SourcePathMap source_path, CodeRulesSource code_rules)
    : state_(std::make_unique<State>(std::move(source_path), std::move(code_rules))) {}
Builder::~Builder() = default;

void Builder::add(const records::Record& record) { state_->add(record); }
void Builder::add_note(messages::Note note) { state_->add_note(std::move(note)); }

std::set<std::string> Builder::user_files() const { return state_->user_files(); }

std::shared_ptr<const Profile> Builder::snapshot() const {
  if (!state_->has_header()) return nullptr;
  auto profile = std::make_shared<Profile>(state_->profile());
  // Tables that come last, as those of leaks do, are unknown until they arrive, which no view may take for zero.
  std::vector<Metric>& metrics = profile->metrics;
  while (metrics.size() > 1 && metrics.back().kind == Metric::Kind::table && !metrics.back().table) metrics.pop_back();
  return profile;
}

}  // namespace heaplight::profile
