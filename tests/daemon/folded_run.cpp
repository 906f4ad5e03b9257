#include "tests/daemon/folded_run.h"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <string>

#include "daemon/profile/builder.h"
#include "protocol/run_file.h"

namespace heaplight::test {
namespace {

using records::Record;

class FoldedRun {
 public:
  FoldedRun() {
    header_.mutable_header()->set_title("App.Test");
    add_metric("alloc_space", "bytes", records::Metric::FLOW);
    add_metric("alloc_objects", "count", records::Metric::FLOW);
    add_metric("inuse_space", "bytes", records::Metric::LEVEL);
    outcome_.mutable_outcome()->set_result(records::Outcome::PASSED);
  }

  void add_line(const std::string& line) {
    std::istringstream words(line);
    std::string path;
    words >> path;
    std::istringstream frames(path);
    std::uint32_t stack = 0;
    for (std::string frame; std::getline(frames, frame, ';');) stack = stack_id(stack, frame);
    sites_.mutable_sites()->add_stacks(stack);
    epoch_.mutable_epoch()->add_sites(sites_.sites().stacks_size());
    std::array<std::int64_t, 3> values{0, 1, 0};
    for (int i = 0; i < 3; ++i) {
      if (!words.eof()) words >> values[i];
      epoch_.mutable_epoch()->mutable_columns(i)->add_values(values[i]);
    }
  }

  [[nodiscard]] std::vector<Record> records() const {
    std::vector<Record> all{header_, functions_, frames_, stacks_, sites_, epoch_, outcome_};
    std::erase_if(all, [](const Record& record) { return record.kind_case() == Record::KIND_NOT_SET; });
    return all;
  }

 private:
  void add_metric(const char* name, const char* unit, records::Metric::Kind kind) {
    epoch_.mutable_epoch()->add_columns()->set_metric(header_.header().metrics_size());
    records::Metric& metric = *header_.mutable_header()->add_metrics();
    metric.set_name(name);
    metric.set_unit(unit);
    metric.set_kind(kind);
  }

  /// Every frame gets a function record of its own, which leaves it to the profile to see that they are one.
  std::uint32_t frame_id(const std::string& text) {
    const auto [entry, is_new] = frame_ids_.try_emplace(text, frame_ids_.size() + 1);
    if (!is_new) return entry->second;
    const std::size_t at = text.find('@');
    records::Function& function = *functions_.mutable_functions()->add_functions();
    function.set_name(text.substr(0, at));
    function.set_file("/src/app.cpp");
    function.set_is_system(text.starts_with("std::"));
    records::Frame& frame = *frames_.mutable_frames()->add_frames();
    frame.set_function(entry->second);
    if (at != std::string::npos) frame.set_line(std::stoi(text.substr(at + 1)));
    return entry->second;
  }

  std::uint32_t stack_id(std::uint32_t parent, const std::string& frame) {
    const auto [entry, is_new] = stack_ids_.try_emplace({parent, frame_id(frame)}, stack_ids_.size() + 1);
    if (is_new) {
      stacks_.mutable_stacks()->add_parents(parent);
      stacks_.mutable_stacks()->add_frames(entry->first.second);
    }
    return entry->second;
  }

  Record header_, functions_, frames_, stacks_, sites_, epoch_, outcome_;
  std::map<std::string, std::uint32_t> frame_ids_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> stack_ids_;
};

}  // namespace

std::vector<Record> records_of(std::string_view folded) {
  FoldedRun run;
  std::istringstream lines{std::string(folded)};
  for (std::string line; std::getline(lines, line);) run.add_line(line);
  return run.records();
}

std::shared_ptr<const profile::Profile> profile_of(const std::vector<Record>& records) {
  profile::Builder builder;
  for (const Record& record : records) builder.add(record);
  return builder.snapshot();
}

std::shared_ptr<const profile::Profile> profile_of(std::string_view folded) { return profile_of(records_of(folded)); }

std::filesystem::path write_run(const std::filesystem::path& file, const std::vector<Record>& records) {
  records::RunFileWriter writer(file);
  for (const Record& record : records) writer.append(record);
  return file;
}

Record& find_record(std::vector<Record>& records, Record::KindCase kind) {
  return records.at(std::ranges::find(records, kind, &Record::kind_case) - records.begin());
}

}  // namespace heaplight::test
