#include "tests/runners/native/recording/recorded_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "protocol/run.pb.h"

namespace heaplight::test {
namespace {

using runners::StopLevel;

class Host : public runners::RunHost {
 public:
  void emit(const records::Record& record) override {
    for (const auto& metric : record.header().metrics()) metrics_.push_back(metric.name());
    for (const auto& function : record.functions().functions()) functions_.push_back(function);
    for (const auto& frame : record.frames().frames()) add_frame(frame);
    for (int index = 0; index < record.stacks().parents_size(); ++index) {
      stacks_.push_back({record.stacks().parents(index), record.stacks().frames(index)});
    }
    run.thread_count += record.threads().threads_size();
    for (const auto& type : record.types().types()) types_.push_back(type.name());
    for (int index = 0; index < record.sites().stacks_size(); ++index) add_site(record.sites(), index);
    for (const std::int64_t value : record.gauges().values()) run.gauges[record.gauges().name()].push_back(value);
    if (record.has_epoch()) run.epoch_ends_ns.push_back(record.epoch().end_ns());
    if (record.has_mark()) run.marks.push_back(record.mark().control());
    for (const auto& column : record.epoch().columns()) add_values(record.epoch().sites(), column);
    if (record.has_table()) {
      run.error_bounds[metrics_.at(record.table().column().metric())] =
          static_cast<std::int64_t>(record.table().error_bound());
      for (RecordedSite& site : run.sites) site.values.erase(metrics_.at(record.table().column().metric()));
      add_values(record.table().sites(), record.table().column());
    }
    if (record.has_note()) {
      const std::array levels{"info", "warning", "undercount"};
      const records::Note& note = record.note();
      run.notes += fmt::format("{}: {} {}\n", levels.at(note.level()), note.cause(), note.next_step());
    }
    if (options.stop_when && options.stop_when(run)) level_ = StopLevel::terminate;
  }

  void progress(std::string_view) override {}
  void build_output(std::string_view) override {}
  void program_output(std::string_view text) override { run.output += text; }
  std::size_t ask(const runners::Question& question) override { throw std::logic_error(question.text); }
  [[nodiscard]] StopLevel stop_level() const override { return level_; }
  std::optional<std::string> take_control() override { return options.control ? options.control(run) : std::nullopt; }
  [[nodiscard]] bool shares_terminal() const override { return false; }

  RecordedRun run;
  RecordingOptions options;

 private:
  struct Stack {
    std::uint32_t parent, frame;
  };

  void add_frame(const records::Frame& frame) {
    const records::Function& function = functions_.at(frame.function() - 1);
    frames_.push_back({function.name(), function.full_name(), function.module(),
                       frame.file().empty() ? function.file() : frame.file(), frame.line(), frame.address(),
                       frame.is_inlined(), function.is_system()});
  }

  void add_site(const records::Sites& sites, int index) {
    run.sites.push_back({.type = types_.at(sites.types(index)), .size_class = sites.size_classes(index)});
    auto& frames = run.sites.back().frames;
    std::uint32_t stack = sites.stacks(index);
    for (; stack != 0; stack = stacks_.at(stack - 1).parent)
      frames.push_back(frames_.at(stacks_.at(stack - 1).frame - 1));
    std::ranges::reverse(frames);
  }

  void add_values(const google::protobuf::RepeatedField<std::uint32_t>& sites, const records::Column& column) {
    for (int row = 0; row < sites.size(); ++row) {
      run.sites.at(sites[row] - 1).values[metrics_.at(column.metric())] += column.values(row);
    }
  }

  Words metrics_;
  Words types_{"unknown"};
  std::vector<records::Function> functions_;
  std::vector<RecordedFrame> frames_;
  std::vector<Stack> stacks_;
  StopLevel level_ = StopLevel::none;
};

}  // namespace

std::string output_of(const Scratch& scratch, const Words& command) {
  std::string output;
  runners::Child child({command, scratch.path()}, [&](std::string_view text) { output += text; });
  const auto status = child.wait_for(std::chrono::minutes(4));
  if (!status || !status->succeeded()) throw std::runtime_error(command.front() + " failed:\n" + output);
  return output;
}

std::string compile(const Scratch& scratch, const std::string& name, Words words, const std::string& compiler) {
  for (std::string& word : words) {
    if (word.ends_with(".cpp") || word.ends_with(".c")) {
      word.insert(0, HEAPLIGHT_SOURCE_DIR "/tests/runners/native/recording/programs/");
    }
  }
  words.insert(words.begin(), {compiler, "-O2", "-g", "-w", "-pthread", "-o", name});
  if (compiler.ends_with("++")) words.insert(words.end(), {"-std=c++20", "-fsized-deallocation"});
  output_of(scratch, words);
  return scratch / name;
}

std::int64_t RecordedRun::total(const std::string& metric, std::string_view function) const {
  std::int64_t sum = 0;
  for (const RecordedSite& site : sites) {
    const bool holds = function.empty() || std::ranges::count(site.frames, function, &RecordedFrame::name) != 0;
    if (holds && site.values.contains(metric)) sum += site.values.at(metric);
  }
  return sum;
}

std::string RecordedRun::of(std::string_view function) const {
  return fmt::format("{} objects, {} bytes; in use {}, {}", total("alloc_objects", function),
                     total("alloc_space", function), total("inuse_objects", function), total("inuse_space", function));
}

const RecordedSite& RecordedRun::site_in(std::string_view function) const {
  for (const RecordedSite& site : sites) {
    if (!site.frames.empty() && site.frames.back().name == function) return site;
  }
  throw std::runtime_error(fmt::format("No stack ends in {}.", function));
}

RecordedRun record_run(const runners::Command& command, runners::native::Scope scope, const RecordingOptions& options) {
  Host host;
  host.options = options;
  records::Header header;
  header.set_sample_bytes(options.sample_bytes);
  host.run.end = runners::native::record(command, scope, header, host);
  return std::move(host.run);
}

}  // namespace heaplight::test
