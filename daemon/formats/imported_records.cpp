#include "daemon/formats/imported_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "daemon/formats/gctrace/log_records.h"
#include "daemon/formats/pprof/dropped_frames.h"
#include "daemon/formats/system_code.h"
#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "protocol/text.h"

namespace heaplight::formats {
namespace {

constexpr int rows_per_record = 1 << 14;
/// Inlining multiplies a profile's stacks, and its mappings its functions, past what the reader has counted.
constexpr std::uint32_t most_stacks = 100'000'000;
constexpr std::size_t most_function_bytes = 1 << 30;

records::Metric::Kind kind_of(std::string_view metric) {
  if (metric == "peak_space" || metric == "leak_space" || metric == "leak_objects") return records::Metric::TABLE;
  return metric.starts_with("inuse_") ? records::Metric::LEVEL : records::Metric::FLOW;
}

records::Note::Level level_of(messages::NoteLevel level) {
  if (level == messages::NoteLevel::undercount) return records::Note::UNDERCOUNT;
  return level == messages::NoteLevel::warning ? records::Note::WARNING : records::Note::INFO;
}

template <class Row>
void release(std::vector<Row>& rows) {
  rows = std::vector<Row>();
}

class Emitter {
 public:
  Emitter(ImportedProfile& profile, const std::string& title, const records::RecordHandler& handler)
      : profile_(profile), title_(title), handler_(handler) {}

  void emit() {
    emit_header();
    emit_frames();
    emit_sites(emit_stacks());
    emit_values();
    for (const messages::Note& note : profile_.notes) {
      record_.mutable_note()->set_level(level_of(note.level));
      record_.mutable_note()->set_cause(note.cause);
      record_.mutable_note()->set_next_step(note.next_step);
      send(record_);
    }
    record_.mutable_outcome()->set_duration_ns(profile_.duration_ns);
    send(record_);
  }

 private:
  /// The frames of one location, which are numbered in a row.
  struct Frames {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t before_drop = 0;  ///< How many come before the first that is dropped.
  };

  void send(records::Record& record) {
    if (record.kind_case() != records::Record::KIND_NOT_SET) handler_(record);
    record.Clear();
  }

  [[noreturn]] void refuse_as_too_large(std::string_view what) const {
    throw UserError(fmt::format("{} is too large to open: it has too many {}.", title_, what),
                    "Take a shorter profile, or one with fewer samples.");
  }

  void emit_header() {
    const auto chosen = profile_.metrics.begin() + static_cast<std::ptrdiff_t>(profile_.default_metric);
    std::rotate(profile_.metrics.begin(), chosen, chosen + 1);
    records::Header& header = *record_.mutable_header();
    header.set_runner(profile_.format);
    header.set_title(title_);
    header.set_start_unix_ms(profile_.start_unix_ms);
    header.set_default_metric_index(static_cast<std::uint32_t>(profile_.default_metric));
    header.set_sample_bytes(profile_.sample_bytes);
    header.set_knows_sizes(!profile_.sample_size_classes.empty());
    for (const ImportedProfile::Metric& metric : profile_.metrics) {
      records::Metric& declared = *header.add_metrics();
      declared.set_name(valid_utf8(metric.name));
      declared.set_unit(valid_utf8(metric.unit));
      declared.set_kind(kind_of(metric.name));
    }
    send(record_);
  }

  std::uint32_t add_function(const ImportedProfile::Function& function, const ImportedProfile::Mapping& mapping) {
    records::Function& added = *functions_.mutable_functions()->add_functions();
    added.set_name(function.name);
    added.set_full_name(function.full_name);
    added.set_file(function.file);
    added.set_line(function.line);
    added.set_module(mapping.path);
    added.set_build_id(mapping.build_id);
    added.set_is_native(mapping.is_native);
    added.set_is_system(mapping.is_native || is_system_function(function.name, function.file));
    function_bytes_ += added.ByteSizeLong();
    if (function_bytes_ > most_function_bytes) refuse_as_too_large("functions");
    return ++function_count_;
  }

  records::Frame& add_frame(std::uint32_t function, std::uint64_t address) {
    records::Frame& frame = *record_.mutable_frames()->add_frames();
    frame.set_function(function);
    frame.set_address(address);
    ++frame_count_;
    return frame;
  }

  Frames add_frames(const ImportedProfile::Location& location, const std::vector<bool>& is_dropped) {
    const ImportedProfile::Mapping& mapping = profile_.mappings[location.mapping];
    const std::uint64_t address =
        location.address_in_file != 0 ? location.address_in_file : mapping.likely_address_in_file(location.address);
    Frames frames{.first = frame_count_ + 1};
    if (location.lines.empty()) {
      const std::string module = mapping.path.substr(mapping.path.rfind('/') + 1);
      add_frame(add_function({fmt::format("{}{}{:#x}", module, module.empty() ? "" : "+", address)}, mapping), address);
      return {frames.first, 1, 1};
    }
    for (const ImportedProfile::Line& line : location.lines) {
      const auto [function, is_new] = function_ids_.try_emplace({line.function, location.mapping});
      if (is_new) function->second = add_function(profile_.functions[line.function], mapping);
      records::Frame& frame = add_frame(function->second, address);
      frame.set_line(line.line);
      frame.set_column(line.column);
      frame.set_is_inlined(frames.count > 0);
      if (frames.before_drop == frames.count++ && !is_dropped[line.function]) ++frames.before_drop;
    }
    return frames;
  }

  void emit_frames() {
    const std::vector<bool> is_dropped = find_dropped_functions(profile_);
    // The text forms define locations that no stack ends up with.
    std::vector<bool> is_used(profile_.locations.size());
    for (std::size_t node = 1; node < profile_.stacks.nodes().size(); ++node) {
      is_used[profile_.stacks.nodes()[node].step] = true;
    }
    frames_.resize(is_used.size());
    for (std::size_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i]) frames_[i] = add_frames(profile_.locations[i], is_dropped);
      if (record_.frames().frames_size() < rows_per_record && i + 1 < is_used.size()) continue;
      send(functions_);
      send(record_);
    }
    release(profile_.locations);
    release(profile_.functions);
  }

  /// Returns the stack that each node of the trie became.
  std::vector<std::uint32_t> emit_stacks() {
    // As in pprof, dropping starts below the first frame that is kept, or a stack that starts in Go's runtime
    // would lose every frame.
    enum class Progress : std::uint8_t { before_kept_frame, after_kept_frame, ended };
    const std::vector<StackTrie::Node>& nodes = profile_.stacks.nodes();
    std::vector<Progress> progress(nodes.size());
    std::vector<std::uint32_t> stacks(nodes.size());
    std::uint32_t stack_count = 0;
    for (std::size_t node = 1; node < nodes.size(); ++node) {
      stacks[node] = stacks[nodes[node].parent];
      progress[node] = progress[nodes[node].parent];
      if (progress[node] == Progress::ended) continue;
      const Frames& frames = frames_[nodes[node].step];
      if (frames.before_drop == frames.count) {
        progress[node] = Progress::after_kept_frame;
      } else if (progress[node] == Progress::after_kept_frame) {
        progress[node] = Progress::ended;
      }
      const bool is_whole = frames.before_drop == 0 && progress[node] != Progress::ended;
      for (std::uint32_t i = 0; i < (is_whole ? frames.count : frames.before_drop); ++i) {
        record_.mutable_stacks()->add_parents(stacks[node]);
        record_.mutable_stacks()->add_frames(frames.first + i);
        stacks[node] = ++stack_count;
      }
      if (stack_count > most_stacks) refuse_as_too_large("stacks");
      if (record_.stacks().frames_size() >= rows_per_record) send(record_);
    }
    send(record_);
    profile_.stacks = {};
    return stacks;
  }

  /// Each sample is a site of its own.
  void emit_sites(const std::vector<std::uint32_t>& stacks) {
    for (std::size_t sample = 0; sample < profile_.sample_stacks.size(); ++sample) {
      records::Sites& sites = *record_.mutable_sites();
      sites.add_stacks(stacks[profile_.sample_stacks[sample]]);
      if (!profile_.sample_size_classes.empty()) sites.add_size_classes(profile_.sample_size_classes[sample]);
      if (sites.stacks_size() >= rows_per_record) send(record_);
    }
    send(record_);
    release(profile_.sample_stacks);
  }

  void emit_values() {
    const auto list_sites = [count = static_cast<int>(profile_.metrics.front().values.size())](auto& sites) {
      sites.Reserve(count);
      for (int site = 1; site <= count; ++site) sites.Add(site);
    };
    records::Epoch& epoch = *record_.mutable_epoch();
    epoch.set_end_ns(profile_.duration_ns);
    list_sites(*epoch.mutable_sites());
    for (std::uint32_t i = 0; i < profile_.metrics.size(); ++i) {
      ImportedProfile::Metric& metric = profile_.metrics[i];
      records::Record table;
      const bool is_table = kind_of(metric.name) == records::Metric::TABLE;
      if (is_table) list_sites(*table.mutable_table()->mutable_sites());
      records::Column& column = is_table ? *table.mutable_table()->mutable_column() : *epoch.add_columns();
      column.set_metric(i);
      column.mutable_values()->Add(metric.values.begin(), metric.values.end());
      release(metric.values);
      send(table);
    }
    send(record_);
  }

  ImportedProfile& profile_;
  const std::string& title_;
  const records::RecordHandler& handler_;
  records::Record record_;
  records::Record functions_;  ///< They go out just before the frames that use them.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> function_ids_;  ///< By function and mapping.
  std::vector<Frames> frames_;                                                     ///< By location.
  std::uint32_t function_count_ = 0;
  std::uint32_t frame_count_ = 0;
  std::size_t function_bytes_ = 0;
};

}  // namespace

void emit_records(ImportedProfile profile, const std::string& title, const records::RecordHandler& handler) {
  if (profile.gc_log) return emit_log_records(*profile.gc_log, title, handler);
  Emitter(profile, title, handler).emit();
}

}  // namespace heaplight::formats
