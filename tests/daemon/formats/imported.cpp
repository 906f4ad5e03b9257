#include "tests/daemon/formats/imported.h"

#include <fmt/format.h>

#include <map>
#include <stdexcept>

#include "daemon/formats/detection.h"
#include "daemon/formats/gzip_writer.h"
#include "daemon/formats/imported_records.h"
#include "daemon/profile/builder.h"
#include "tests/support/user_error.h"

namespace heaplight::test {

using profile::Profile;

std::shared_ptr<const Profile> imported(std::string_view bytes, formats::Limits limits) {
  const auto next_piece = [&] {
    const std::string_view piece = bytes.substr(0, 7);
    bytes.remove_prefix(piece.size());
    return std::string(piece);
  };
  formats::Input input("in", next_piece, limits);
  return built_from([&](const auto& add) { formats::emit_records(formats::read_foreign_profile(input), "in", add); });
}

std::string import_error(std::string_view bytes, formats::Limits limits) {
  return error_of([&] { imported(bytes, limits); });
}

std::shared_ptr<const Profile> built_from(const records::RecordSource& source) {
  profile::Builder builder;
  source([&](const records::Record& record) { builder.add(record); });
  return builder.snapshot();
}

std::string stacks_of(const Profile& profile, const std::optional<std::string>& metric) {
  const std::vector<std::int64_t> values = profile.values_by_stack(profile.metric(metric));
  std::vector<std::string> paths(values.size());
  std::map<std::string, std::int64_t> sums;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const profile::Stack& stack = profile.stacks[static_cast<profile::StackId>(i)];
    const profile::Frame& frame = profile.frames[stack.frame];
    const std::string& callers = paths[profile::index(stack.parent)];
    paths[i] =
        fmt::format("{}{}{}{}{}", callers, callers.empty() ? "" : ";", frame.is_inlined ? "~" : "",
                    profile.functions[frame.function].name, frame.line > 0 ? fmt::format("@{}", frame.line) : "");
    sums[paths[i]] += values[i];
  }
  std::string text;
  for (const auto& [path, value] : sums) text += value != 0 ? fmt::format("{} {}\n", path, value) : "";
  return text;
}

std::string notes_of(const Profile& profile) {
  std::string text;
  for (const messages::Note& note : profile.notes) text += note.cause + '\n';
  return text;
}

std::string metrics_of(const Profile& profile) {
  std::string text;
  for (const profile::Metric& metric : profile.metrics) {
    text += fmt::format("{}{}/{}={}", text.empty() ? "" : " ", metric.name, metric.unit, metric.total);
  }
  return text;
}

const profile::Function& function_named(const Profile& profile, std::string_view name) {
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    const profile::Function& function = profile.functions[static_cast<profile::FunctionId>(i)];
    if (function.name == name) return function;
  }
  throw std::out_of_range(fmt::format("There is no function {}.", name));
}

std::string gzipped(std::string_view bytes) {
  std::string compressed;
  formats::GzipWriter writer([&](std::string_view piece) { compressed += piece; });
  writer.write(bytes);
  writer.finish();
  return compressed;
}

}  // namespace heaplight::test
