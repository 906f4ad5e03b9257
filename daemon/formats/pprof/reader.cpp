#include "daemon/formats/pprof/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <utility>

#include "daemon/formats/pprof/profile.pb.h"

namespace heaplight::formats {
namespace {

using Profile = pprof::Profile;

constexpr int most_sample_types = 64;
constexpr int most_comments = 20;
constexpr std::size_t longest_entry_head = 20;

enum WireType : std::uint8_t { varint = 0, fixed64 = 1, sized = 2, fixed32 = 5 };

/// One field at the top level of the message.
struct Entry {
  std::uint64_t field = 0;
  std::uint64_t wire_type = 0;
  std::size_t head_size = 0;
  std::uint64_t body_size = 0;
};

std::optional<std::uint64_t> read_varint(std::string_view bytes, std::size_t& position) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && position < bytes.size(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[position++]);
    value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

/// Nothing if `bytes` does not start with the whole head of one.
std::optional<Entry> entry_at(std::string_view bytes) {
  Entry entry;
  const std::uint64_t tag = read_varint(bytes, entry.head_size).value_or(0);
  entry.field = tag >> 3;
  entry.wire_type = tag & 7;
  if (entry.field == 0) return std::nullopt;
  if (entry.wire_type == fixed64 || entry.wire_type == fixed32) {
    entry.body_size = entry.wire_type == fixed64 ? 8 : 4;
    return entry;
  }
  const std::optional<std::uint64_t> number = read_varint(bytes, entry.head_size);
  if (!number || (entry.wire_type != varint && entry.wire_type != sized)) return std::nullopt;
  if (entry.wire_type == sized) entry.body_size = std::min<std::uint64_t>(*number, std::uint64_t{1} << 62);
  return entry;
}

std::uint32_t line_number(std::int64_t number) { return std::in_range<std::uint32_t>(number) ? number : 0; }

/// Numbers the ids of locations from 0, in the order in which samples use them.
class LocationIndexes {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t add(std::uint64_t id) {
    // Nearly every writer counts from 1, and there is one look-up for each frame of each sample.
    if (id < most_direct_ids && id >= direct_.size()) direct_.resize(std::min(2 * id + 1, most_direct_ids), none);
    std::uint32_t& index = id < direct_.size() ? direct_[id] : others_.try_emplace(id, none).first->second;
    if (index == none) index = size_++;
    return index;
  }

  [[nodiscard]] std::uint32_t find(std::uint64_t id) const {
    if (id < direct_.size()) return direct_[id];
    const auto found = others_.find(id);
    return found != others_.end() ? found->second : none;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::uint64_t most_direct_ids = 1 << 21;

  std::vector<std::uint32_t> direct_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> others_;
  std::uint32_t size_ = 0;
};

class Reader {
 public:
  explicit Reader(Input& input) : input_(input) {}

  ImportedProfile read() && {
    while (!input_.peek(1).empty()) read_entry();
    profile_.stacks.finish();
    if (tables_.strings().empty()) input_.reject("was cut off, or is not a pprof profile: it has no table of names");
    if (!tables_.strings(0).empty()) damaged("its table of names does not start with an empty one");
    read_metrics();
    read_sampling();
    read_sizes();
    read_locations(read_mappings(), read_functions());
    profile_.format = "pprof";
    profile_.start_unix_ms = tables_.start_unix_ns() / 1'000'000;
    profile_.duration_ns = std::max<std::int64_t>(tables_.duration_ns(), 0);
    profile_.drop_frames = text(tables_.drop_frames());
    profile_.keep_frames = text(tables_.keep_frames());
    for (int i = 0; i < std::min(tables_.comments_size(), most_comments); ++i) {
      const std::string& comment = text(tables_.comments(i));
      // pprof hides these too.
      if (!comment.empty() && !comment.starts_with('#')) profile_.notes.push_back({messages::NoteLevel::info, comment});
    }
    return std::move(profile_);
  }

 private:
  using Indexes = boost::unordered_flat_map<std::uint64_t, std::uint32_t>;

  /// A label with a number. Which key means a size is known only once the names have come.
  struct NumberLabel {
    std::int64_t key;
    std::uint32_t sample;
    std::uint8_t size_class;
  };

  [[noreturn]] void damaged(std::string_view fault) const { input_.reject(fmt::format("is damaged: {}", fault)); }
  [[noreturn]] void undefined(std::string_view kind) const {
    input_.reject(fmt::format("was cut off or is damaged: it refers to a {} that it does not define", kind));
  }

  void read_entry() {
    const std::string_view head = input_.peek(longest_entry_head);
    const std::optional<Entry> entry = entry_at(head);
    if (!entry && head.size() >= longest_entry_head) damaged("part of it is not in pprof's format");
    const std::size_t size = entry ? entry->head_size + entry->body_size : longest_entry_head;
    const std::string_view bytes = input_.peek(size).substr(0, size);
    if (bytes.size() < size) input_.reject("was cut off in the middle of an entry");
    if (entry->field == Profile::kSamplesFieldNumber && entry->wire_type == sized) {
      read_sample(bytes.substr(entry->head_size));
    } else {
      // Two bytes of a location may stand for a whole Line.
      constexpr std::size_t worst_growth = sizeof(pprof::Line) / 2;
      input_.charge(sizeof(pprof::Mapping) + size * (entry->field == Profile::kStringsFieldNumber ? 1 : worst_growth));
      google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                    static_cast<int>(size));
      if (!tables_.MergeFromCodedStream(&stream)) damaged("an entry is not in pprof's format");
    }
    input_.skip(size);
  }

  void read_sample(std::string_view bytes) {
    if (!sample_.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) damaged("a sample cannot be read");
    if (profile_.sample_stacks.empty()) make_metrics(sample_.values_size());
    if (std::cmp_not_equal(sample_.values_size(), profile_.metrics.size())) {
      damaged("its samples have different numbers of values");
    }
    for (int i = 0; i < sample_.values_size(); ++i) profile_.metrics[i].values.push_back(sample_.values(i));
    for (const pprof::Label& label : sample_.labels()) {
      if (label.text() != 0) continue;
      input_.charge(sizeof(NumberLabel));
      labels_.push_back(
          {label.key(), static_cast<std::uint32_t>(profile_.sample_stacks.size()), size_class_of(label.number())});
    }
    stack_.resize(sample_.location_ids_size());
    std::ranges::transform(sample_.location_ids(), stack_.rbegin(), [&](std::uint64_t id) { return used_.add(id); });
    profile_.add_sample(stack_, input_);
  }

  void make_metrics(int count) {
    if (count > most_sample_types) input_.reject(fmt::format("has over {} sample types", most_sample_types));
    profile_.metrics.resize(count);
  }

  [[nodiscard]] const std::string& text(std::int64_t index) const {
    if (index < 0 || index >= tables_.strings_size()) undefined("name");
    return tables_.strings(static_cast<int>(index));
  }

  void read_metrics() {
    if (tables_.sample_types().empty()) input_.reject("has no sample types, so it does not say what it measured");
    if (profile_.sample_stacks.empty()) make_metrics(tables_.sample_types_size());
    if (std::cmp_not_equal(tables_.sample_types_size(), profile_.metrics.size())) {
      damaged("its samples do not have one value for each sample type");
    }
    const auto find = [&](const std::string& name) {
      return std::ranges::find(profile_.metrics, name, &ImportedProfile::Metric::name);
    };
    for (int i = 0; i < tables_.sample_types_size(); ++i) {
      std::string name = text(tables_.sample_types(i).name());
      if (name.empty()) name = "samples";
      // A metric is asked for by name, so each needs its own.
      while (find(name) != profile_.metrics.end()) name += fmt::format("_{}", i);
      profile_.metrics[i].name = name;
      profile_.metrics[i].unit = text(tables_.sample_types(i).unit());
      if (profile_.metrics[i].unit.empty()) profile_.metrics[i].unit = "count";
    }
    const auto named = find(text(tables_.default_sample_type()));
    profile_.default_metric = std::min(named, profile_.metrics.end() - 1) - profile_.metrics.begin();
  }

  void read_sampling() {
    if (tables_.period() <= 1) return;
    const std::string& unit = text(tables_.period_type().unit());
    if (unit == "bytes") {
      profile_.sample_bytes = tables_.period();
      return;
    }
    const std::string period =
        unit == "nanoseconds" ? fmt::format("{:g} ms", static_cast<double>(tables_.period()) / 1e6)
        : unit == "count"     ? fmt::format("{} {}", tables_.period(), text(tables_.period_type().name()))
                              : fmt::format("{} {}", tables_.period(), unit);
    profile_.notes.push_back(
        {messages::NoteLevel::info, fmt::format("The values are estimates, from one sample every {}.", period)});
  }

  void read_sizes() {
    std::vector<std::uint8_t> classes(profile_.sample_stacks.size());
    std::vector<bool> has_size(classes.size());
    for (const NumberLabel& label : labels_) {
      if (text(label.key) != "bytes") continue;
      classes[label.sample] = label.size_class;
      has_size[label.sample] = true;
    }
    if (std::ranges::find(has_size, true) == has_size.end()) return;
    // There is no class for "unknown". Go leaves the label off samples that count nothing, which do no harm.
    for (std::size_t sample = 0; sample < classes.size(); ++sample) {
      const auto counts = [&](const ImportedProfile::Metric& metric) { return metric.values[sample] != 0; };
      if (!has_size[sample] && std::ranges::any_of(profile_.metrics, counts)) return;
    }
    profile_.sample_size_classes = std::move(classes);
  }

  Indexes read_mappings() {
    Indexes indexes;
    for (const pprof::Mapping& mapping : tables_.mappings()) {
      if (!indexes.emplace(mapping.id(), profile_.mappings.size()).second) damaged("two mappings have one id");
      profile_.add_mapping({mapping.start(), mapping.limit(), mapping.file_offset(), text(mapping.path()),
                            bytes_from_hex(text(mapping.build_id()))},
                           input_);
    }
    return indexes;
  }

  Indexes read_functions() {
    Indexes indexes;
    profile_.functions.reserve(tables_.functions_size());
    for (const pprof::Function& function : tables_.functions()) {
      const std::string& symbol = text(function.system_name());
      const std::string& name = text(function.name()).empty() ? symbol : text(function.name());
      const std::uint32_t index = profile_.add_function(
          {name, symbol != name ? symbol : "", text(function.file()), line_number(function.line())}, input_);
      if (!indexes.emplace(function.id(), index).second) damaged("two functions have one id");
    }
    return indexes;
  }

  void read_locations(const Indexes& mappings, const Indexes& functions) {
    if (std::cmp_greater(used_.size(), tables_.locations_size())) undefined("location");
    profile_.locations.resize(used_.size());
    std::vector<bool> is_defined(used_.size());
    for (const pprof::Location& entry : tables_.locations()) {
      const std::uint32_t index = used_.find(entry.id());
      if (index == LocationIndexes::none) continue;
      if (is_defined[index]) damaged("two locations have one id");
      is_defined[index] = true;
      ImportedProfile::Location& location = profile_.locations[index];
      location.address = entry.address();
      if (const auto mapping = mappings.find(entry.mapping_id()); mapping != mappings.end()) {
        location.mapping = mapping->second;
      }
      for (int i = entry.lines_size(); i-- > 0;) {
        const pprof::Line& line = entry.lines(i);
        if (line.function_id() == 0) continue;
        const auto function = functions.find(line.function_id());
        if (function == functions.end()) undefined("function");
        if (profile_.functions[function->second].name.empty()) continue;
        location.lines.push_back({function->second, line_number(line.line()), line_number(line.column())});
      }
    }
    if (std::ranges::find(is_defined, false) != is_defined.end()) undefined("location");
  }

  Input& input_;
  ImportedProfile profile_;
  Profile tables_;  ///< All but the samples.
  LocationIndexes used_;
  std::vector<NumberLabel> labels_;
  // Kept between samples for their memory.
  pprof::Sample sample_;
  std::vector<std::uint32_t> stack_;
};

}  // namespace

bool starts_like_pprof(std::string_view start) {
  constexpr int entries_to_check = 3;
  constexpr std::uint64_t last_field = 15;
  for (int i = 0; i < entries_to_check && !start.empty(); ++i) {
    const std::optional<Entry> entry = entry_at(start);
    if (!entry) return i > 0 && start.size() < longest_entry_head;
    const bool is_sized =
        entry->field <= Profile::kStringsFieldNumber || entry->field == Profile::kPeriodTypeFieldNumber;
    const bool may_be_packed = entry->field == Profile::kCommentsFieldNumber && entry->wire_type == sized;
    if (entry->field > last_field || (entry->wire_type != (is_sized ? sized : varint) && !may_be_packed)) return false;
    start.remove_prefix(std::min<std::uint64_t>(start.size(), entry->head_size + entry->body_size));
  }
  return true;
}

ImportedProfile read_pprof(Input& input) { return Reader(input).read(); }

}  // namespace heaplight::formats
