#include "tests/runners/summing_host.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace heaplight::test {

void SummingHost::emit(const records::Record& record) {
  for (const auto& metric : record.header().metrics()) metrics_.push_back(metric.name());
  for (const auto& function : record.functions().functions()) functions_.push_back(function);
  for (const auto& frame : record.frames().frames()) add_frame(frame);
  for (int index = 0; index < record.stacks().parents_size(); ++index) {
    stacks_.push_back({record.stacks().parents(index), record.stacks().frames(index)});
  }
  run.thread_count += record.threads().threads_size();
  for (const auto& type : record.types().types()) run.types.push_back(type);
  for (const auto& collection : record.collections().collections()) run.collections.push_back(collection);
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
  if (options_.stop_when && options_.stop_when(run)) level = runners::StopLevel::terminate;
}

void SummingHost::add_frame(const records::Frame& frame) {
  const records::Function& function = functions_.at(frame.function() - 1);
  frames_.push_back({function.name(), function.full_name(), function.module(),
                     frame.file().empty() ? function.file() : frame.file(), frame.line(), frame.address(),
                     frame.is_inlined(), function.is_system(), function.is_native()});
}

void SummingHost::add_site(const records::Sites& sites, int index) {
  const std::uint32_t type = sites.types(index);
  run.sites.push_back({.type = type != 0 ? run.types.at(type - 1).name() : "unknown",
                       .size_class = sites.size_classes(index),
                       .thread = sites.threads(index)});
  auto& frames = run.sites.back().frames;
  std::uint32_t stack = sites.stacks(index);
  for (; stack != 0; stack = stacks_.at(stack - 1).parent)
    frames.push_back(frames_.at(stacks_.at(stack - 1).frame - 1));
  std::ranges::reverse(frames);
}

void SummingHost::add_values(const google::protobuf::RepeatedField<std::uint32_t>& sites,
                             const records::Column& column) {
  for (int row = 0; row < sites.size(); ++row) {
    run.sites.at(sites[row] - 1).values[metrics_.at(column.metric())] += column.values(row);
  }
}

std::int64_t RecordSums::total(const std::string& metric, std::string_view function) const {
  std::int64_t sum = 0;
  for (const RecordedSite& site : sites) {
    const bool holds = function.empty() || std::ranges::count(site.frames, function, &RecordedFrame::name) != 0;
    if (holds && site.values.contains(metric)) sum += site.values.at(metric);
  }
  return sum;
}

std::string RecordSums::of(std::string_view function) const {
  return fmt::format("{} objects, {} bytes; in use {}, {}", total("alloc_objects", function),
                     total("alloc_space", function), total("inuse_objects", function), total("inuse_space", function));
}

const RecordedSite& RecordSums::site_in(std::string_view function) const {
  for (const RecordedSite& site : sites) {
    if (!site.frames.empty() && site.frames.back().name == function) return site;
  }
  throw std::runtime_error(fmt::format("No stack ends in {}.", function));
}

}  // namespace heaplight::test
