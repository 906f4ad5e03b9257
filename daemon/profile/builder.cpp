#include "daemon/profile/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "daemon/profile/short_name.h"
#include "daemon/profile/user_code.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {
namespace {

using SiteIds = google::protobuf::RepeatedField<std::uint32_t>;

constexpr int most_metrics = 64;
constexpr std::size_t most_notes = 100;

// The profile has frames and stacks of its own, before those of the records: the root, and two for "none".
constexpr FrameId unknown_frame{1};
constexpr StackId missing_stack{1};
constexpr std::uint32_t builtin_frames = 3;

[[noreturn]] void reject(std::string_view fault) {
  throw InvalidRecord(fmt::format("A record {}.", fault), "Profile again.");
}

/// `count` includes the 0 that means "none".
void check_defined(std::uint32_t id, std::size_t count, std::string_view kind) {
  if (id >= count) reject(fmt::format("refers to {} {}, which is not defined", kind, id));
}

/// FNV-1a, because a key must not change with the standard library that Heaplight was built with.
std::string key_of(std::string_view identity) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : identity) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

/// Clang names headers by way of its own folder: /usr/bin/../lib/gcc/…/../../include.
std::string without_dots(const std::string& path) {
  return path.find("/.") == std::string::npos ? path : std::filesystem::path(path).lexically_normal().string();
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
  explicit State(SourcePathMap source_path) : source_path_(std::move(source_path)) {
    files_.emplace("", profile_.files.add(""));
    const auto add_builtin = [&](const std::string& name) {
      return profile_.frames.add({profile_.functions.add({name, name, name, name})});
    };
    profile_.stacks.add({StackId::root, add_builtin("all")});
    definitions_.push_back(profile_.frames[add_builtin("[unknown]")]);
    profile_.stacks.add({StackId::root, add_builtin("[no stack]")});
    profile_.sites.add({missing_stack});
  }

  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] bool has_header() const { return !profile_.metrics.empty(); }

  void add(const records::Record& record) {
    if (record.has_header() == has_header()) reject(has_header() ? "repeats the header" : "comes before the header");
    if (record.has_header()) add_header(record.header());
    for (const records::Function& function : record.functions().functions()) add_function(function);
    for (const records::Frame& frame : record.frames().frames()) add_frame(frame);
    if (record.has_stacks()) add_stacks(record.stacks());
    threads_ += record.threads().threads_size();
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

 private:
  /// What it takes to keep a metric's total without reading its epochs again.
  struct Tally {
    std::vector<std::int64_t> by_stack;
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
    project_root_ = header.project_root();
    if (header.has_test() && header.test().line() > 0) {
      profile_.test = {profile_.files[file_id(header.test().file())], header.test().line()};
    }
    if (header.has_build()) {
      const records::Build& build = header.build();
      profile_.build = {build.folder(), build.configuration(), build.preset(), build.target(), build.is_private()};
    }
  }

  FileId file_id(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    if (is_new)
      entry->second = profile_.files.add(source_path_ ? source_path_(without_dots(path)) : without_dots(path));
    return entry->second;
  }

  void add_function(const records::Function& record) {
    Function function;
    function.name = record.name().empty() ? profile_.functions[definitions_.front().function].name : record.name();
    function.full_name = record.full_name().empty() ? function.name : record.full_name();
    // Two files may each have a local function of one name. Without their folders, the file and the module
    // are the same after a rebuild elsewhere.
    const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
    function.module = file_name(record.module());
    function.key = key_of(function.full_name + '\0' + function.module + '\0' + file_name(record.file()));
    const auto [entry, is_new] = functions_.try_emplace(function.key);
    if (is_new) {
      function.label = short_name(function.name);
      // A library that was installed names the sources of its build machine, so its own place counts too.
      function.is_user = !record.is_system() && is_user_path(without_dots(record.file()), project_root_) &&
                         is_user_path(record.module(), project_root_);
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
    profile_.frames.add(frame);
  }

  [[nodiscard]] FrameId frame_id(std::uint32_t id) const {
    check_defined(id, profile_.frames.size() - builtin_frames + 1, "frame");
    return id == 0 ? unknown_frame : FrameId{id - 1 + builtin_frames};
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
    if (!sites.threads().empty() && sites.threads_size() != sites.stacks_size()) reject("has sites without threads");
    for (int i = 0; i < sites.stacks_size(); ++i) {
      const std::uint32_t thread = sites.threads().empty() ? 0 : sites.threads(i);
      check_defined(thread, threads_ + 1, "thread");
      profile_.sites.add({stack_id(sites.stacks(i), missing_stack), ThreadId{thread}});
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
    std::vector<std::int64_t>& by_stack = tallies_[column.metric()].by_stack;
    by_stack.resize(profile_.stacks.size());
    std::int64_t& total = profile_.metrics[column.metric()].total;
    for (int i = 0; i < sites.size(); ++i) {
      std::int64_t& value = by_stack[index(profile_.sites[SiteId{sites[i]}].stack)];
      // A stack below zero counts as zero, as in Profile::values_by_stack.
      total -= std::max<std::int64_t>(value, 0);
      value += column.values(i);
      total += std::max<std::int64_t>(value, 0);
    }
  }

  void add_epoch(const records::Epoch& epoch) {
    for (const records::Column& column : epoch.columns()) check_column(epoch.sites(), column, false);
    for (const records::Column& column : epoch.columns()) count_column(epoch.sites(), column);
    profile_.duration_ns = std::max(profile_.duration_ns, epoch.end_ns());
    if (epoch.columns().empty()) return;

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
    tallies_[metric.column].by_stack.clear();
    count_column(table.sites(), table.column());
  }

  void add_outcome(const records::Outcome& outcome) {
    profile_.outcome = {result_of(outcome.result()), outcome.exit_code(), outcome.signal()};
    if (outcome.duration_ns() > 0) profile_.duration_ns = outcome.duration_ns();
  }

  Profile profile_;
  SourcePathMap source_path_;
  std::string project_root_;
  std::unordered_map<std::string, FileId> files_;
  std::unordered_map<std::string, FunctionId> functions_;
  /// Where each function record is defined. Several may be one function, each with a file of its own.
  std::vector<Frame> definitions_;
  std::size_t threads_ = 0;
  std::vector<Tally> tallies_;
};

Builder::Builder(SourcePathMap source_path) : state_(std::make_unique<State>(std::move(source_path))) {}
Builder::~Builder() = default;

void Builder::add(const records::Record& record) { state_->add(record); }
void Builder::add_note(messages::Note note) { state_->add_note(std::move(note)); }

std::shared_ptr<const Profile> Builder::snapshot() const {
  return state_->has_header() ? std::make_shared<const Profile>(state_->profile()) : nullptr;
}

}  // namespace heaplight::profile
