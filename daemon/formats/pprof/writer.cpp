#include "daemon/formats/pprof/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "daemon/formats/gzip_writer.h"
#include "daemon/formats/pprof/profile.pb.h"
#include "protocol/text.h"

namespace heaplight::formats {
namespace {

using profile::FrameId;
using profile::index;
using profile::StackId;

class Writer {
 public:
  Writer(const profile::Profile& profile, const ByteSink& sink)
      : profile_(profile), gzip_(sink), places_(profile.stacks.size()) {
    string_index("");
  }

  void write(const profile::Metric& default_metric) {
    describe(default_metric);
    flush();
    write_samples();
    gzip_.finish();
  }

 private:
  /// pprof's location is a machine frame: a frame of ours, and those after it that are inlined.
  struct Location {
    std::uint32_t inlined_into = 0;  ///< An index into `locations_`.
    FrameId frame{};
    std::uint32_t id = 0;  ///< 0 until a sample needs it.
  };

  /// How a stack ends.
  struct Place {
    std::uint32_t location = 0;
    StackId caller{};
  };

  /// Parts of the message, one after the other, are the whole.
  void flush() {
    gzip_.write(part_.SerializeAsString());
    part_.Clear();
  }

  std::int64_t string_index(const std::string& text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    // Readers that are generated from pprof's own schema refuse anything else.
    if (is_new) part_.add_strings(valid_utf8(text));
    return entry->second;
  }

  void describe(const profile::Metric& default_metric) {
    const auto set_type = [&](pprof::ValueType& type, const std::string& name, const std::string& unit) {
      type.set_name(string_index(name));
      type.set_unit(string_index(unit));
    };
    for (const profile::Metric& metric : profile_.metrics)
      set_type(*part_.add_sample_types(), metric.name, metric.unit);
    part_.set_default_sample_type(string_index(default_metric.name));
    const bool is_heap = std::ranges::count(profile_.metrics, "bytes", &profile::Metric::unit) > 0;
    set_type(*part_.mutable_period_type(), is_heap ? "space" : default_metric.name,
             is_heap ? "bytes" : default_metric.unit);
    part_.set_period(static_cast<std::int64_t>(std::max<std::uint64_t>(profile_.sample_bytes, 1)));
    if (std::int64_t start_ns = 0; !__builtin_mul_overflow(profile_.start_unix_ms, 1'000'000, &start_ns)) {
      part_.set_start_unix_ns(start_ns);
    }
    part_.set_duration_ns(static_cast<std::int64_t>(profile_.duration_ns));
    for (const messages::Note& note : profile_.notes) part_.add_comments(string_index(printable(note.cause)));
    // pprof takes the first mapping for the program's.
    for (std::size_t i = 0; i < profile_.functions.size() && mappings_.empty(); ++i) {
      const profile::Function& function = profile_.functions[static_cast<profile::FunctionId>(i)];
      if (function.module.find(".so") == std::string::npos) mapping_id(function);
    }
  }

  std::uint64_t mapping_id(const profile::Function& function) {
    if (function.module_path.empty()) return 0;
    const auto [entry, is_new] = mappings_.try_emplace({function.module_path, function.build_id}, mappings_.size() + 1);
    if (!is_new) return entry->second;
    std::string digits;
    for (const unsigned char byte : function.build_id) digits += fmt::format("{:02x}", byte);
    pprof::Mapping& mapping = *part_.add_mappings();
    mapping.set_id(entry->second);
    // To pprof, a mapping of the whole address space means that addresses are already those of the file.
    mapping.set_limit(UINT64_MAX);
    mapping.set_path(string_index(function.module_path));
    mapping.set_build_id(string_index(digits));
    mapping.set_has_functions(true);
    mapping.set_has_files(true);
    mapping.set_has_lines(true);
    mapping.set_has_inlining(true);
    return entry->second;
  }

  /// A line of pprof's has no file of its own, so a function is written once for each file that it has lines in.
  std::uint64_t function_id(const profile::Frame& frame) {
    const auto [entry, is_new] = functions_.try_emplace({frame.function, frame.file}, functions_.size() + 1);
    if (!is_new) return entry->second;
    const profile::Function& known = profile_.functions[frame.function];
    pprof::Function& function = *part_.add_functions();
    function.set_id(entry->second);
    function.set_name(string_index(known.name));
    // Where both names are the same, pprof cuts the template arguments out.
    if (known.full_name != known.name) function.set_system_name(string_index(known.full_name));
    function.set_file(string_index(profile_.files[frame.file]));
    if (frame.file == known.file) function.set_line(known.line);
    return entry->second;
  }

  std::uint64_t location_id(std::uint32_t location) {
    if (locations_[location].id != 0) return locations_[location].id;
    pprof::Location& written = *part_.add_locations();
    written.set_id(locations_[location].id = ++written_locations_);
    const profile::Frame& innermost = profile_.frames[locations_[location].frame];
    written.set_address(innermost.address);
    written.set_mapping_id(mapping_id(profile_.functions[innermost.function]));
    for (; location != 0; location = locations_[location].inlined_into) {
      const profile::Frame& frame = profile_.frames[locations_[location].frame];
      pprof::Line& line = *written.add_lines();
      line.set_function_id(function_id(frame));
      line.set_line(frame.line);
    }
    return written.id();
  }

  void find_places() {
    std::unordered_map<std::uint64_t, std::uint32_t> known;
    for (std::size_t i = 1; i < places_.size(); ++i) {
      const profile::Stack& stack = profile_.stacks[static_cast<StackId>(i)];
      const Place host =
          profile_.frames[stack.frame].is_inlined ? places_[index(stack.parent)] : Place{0, stack.parent};
      const auto [entry, is_new] =
          known.try_emplace(std::uint64_t{host.location} << 32 | index(stack.frame), locations_.size());
      if (is_new) locations_.push_back({host.location, stack.frame});
      places_[i] = {entry->second, host.caller};
    }
  }

  void write_samples() {
    constexpr int samples_per_part = 1024;
    find_places();
    std::vector<std::vector<std::int64_t>> values;
    values.reserve(profile_.metrics.size());
    for (const profile::Metric& metric : profile_.metrics) values.push_back(profile_.values_by_stack(metric));
    for (std::size_t i = 1; i < places_.size(); ++i) {
      if (std::ranges::all_of(values, [&](const auto& column) { return column[i] == 0; })) continue;
      pprof::Sample& sample = *part_.add_samples();
      for (const auto& column : values) sample.add_values(column[i]);
      // That of a sample with no stack is written too: pprof has no row for an empty one.
      for (std::size_t stack = i; stack != 0; stack = index(places_[stack].caller)) {
        sample.add_location_ids(location_id(places_[stack].location));
      }
      if (part_.samples_size() == samples_per_part) flush();
    }
    flush();
  }

  const profile::Profile& profile_;
  GzipWriter gzip_;
  pprof::Profile part_;
  std::unordered_map<std::string, std::int64_t> strings_;
  std::map<std::pair<std::string, std::string>, std::uint64_t> mappings_;
  std::map<std::pair<profile::FunctionId, profile::FileId>, std::uint64_t> functions_;
  std::vector<Location> locations_{1};  ///< The first stands for "none".
  std::vector<Place> places_;           ///< By stack.
  std::uint32_t written_locations_ = 0;
};

}  // namespace

void write_pprof(const profile::Profile& profile, const profile::Metric& default_metric, const ByteSink& write) {
  Writer(profile, write).write(default_metric);
}

}  // namespace heaplight::formats
