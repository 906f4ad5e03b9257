#include "daemon/formats/speedscope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::formats {
namespace {

using profile::index;
using profile::StackId;

std::string json_string(std::string_view bytes) {
  std::string json = "\"";
  for (const char letter : valid_utf8(bytes)) {
    if (letter == '"' || letter == '\\') json += '\\';
    const auto code = static_cast<unsigned char>(letter);
    // These would also reach a terminal.
    json += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return json + '"';
}

std::string_view unit_of(const profile::Metric& metric) {
  for (const std::string_view unit : {"bytes", "nanoseconds", "microseconds", "milliseconds", "seconds"}) {
    if (metric.unit == unit) return unit;
  }
  return "none";
}

/// Writes the functions that some sample has, and returns the number that each function got.
std::vector<std::uint32_t> write_frames(const profile::Profile& profile, const std::vector<std::int64_t>& values,
                                        const ByteSink& write) {
  std::vector<bool> leads_to_sample(values.size());
  std::vector<bool> is_used(profile.functions.size());
  for (std::size_t i = values.size() - 1; i > 0; --i) {
    if (values[i] == 0 && !leads_to_sample[i]) continue;
    leads_to_sample[index(profile.stacks[static_cast<StackId>(i)].parent)] = true;
    is_used[index(profile.function_of(static_cast<StackId>(i)))] = true;
  }
  std::vector<std::uint32_t> numbers(is_used.size());
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (!is_used[i]) continue;
    const profile::Function& function = profile.functions[static_cast<profile::FunctionId>(i)];
    write(fmt::format("{}\n{{\"name\":{}", count > 0 ? "," : "", json_string(function.name)));
    if (function.file != profile::FileId::unknown) write(",\"file\":" + json_string(profile.files[function.file]));
    write(function.line > 0 ? fmt::format(",\"line\":{}}}", function.line) : "}");
    numbers[i] = count++;
  }
  return numbers;
}

void write_samples(const profile::Profile& profile, const std::vector<std::int64_t>& values,
                   const std::vector<std::uint32_t>& numbers, const ByteSink& write) {
  std::vector<std::uint32_t> leaf_first;
  std::string_view separator;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == 0) continue;
    leaf_first.clear();
    for (auto stack = static_cast<StackId>(i); stack != StackId::root; stack = profile.stacks[stack].parent) {
      leaf_first.push_back(numbers[index(profile.function_of(stack))]);
    }
    write(
        fmt::format("{}\n[{}]", std::exchange(separator, ","), fmt::join(leaf_first.rbegin(), leaf_first.rend(), ",")));
  }
}

}  // namespace

void write_speedscope(const profile::Profile& profile, const profile::Metric& metric, const ByteSink& write) {
  const std::vector<std::int64_t> values = profile.values_by_stack(metric);
  if (std::ranges::min(values) < 0) {
    throw UserError(fmt::format("`{}` has negative values, which speedscope cannot show.", metric.name),
                    "Use --format pprof, folded or html.");
  }
  const std::string name =
      fmt::format("{}: {}{}", profile.title, metric.name, profile.sample_bytes > 0 ? " (estimated)" : "");
  write(R"({"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"heaplight",)");
  write(fmt::format(R"("name":{},"activeProfileIndex":0,"shared":{{"frames":[)", json_string(profile.title)));
  const std::vector<std::uint32_t> numbers = write_frames(profile, values, write);
  write(fmt::format("]}},\n\"profiles\":[{{\"type\":\"sampled\",\"name\":{},\"unit\":\"{}\",\"samples\":[",
                    json_string(name), unit_of(metric)));
  write_samples(profile, values, numbers, write);
  write("],\n\"weights\":[");
  std::int64_t total = 0;
  for (const std::int64_t value : values) {
    if (value != 0) write(fmt::format("{}{}", total > 0 ? "," : "", value));
    total += value;
  }
  write(fmt::format("],\n\"startValue\":0,\"endValue\":{}}}]}}\n", total));
}

}  // namespace heaplight::formats
