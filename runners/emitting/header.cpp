#include "runners/emitting/header.h"

#include <array>
#include <chrono>
#include <span>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {
namespace {

struct HeapMetric {
  const char* name;
  const char* unit;
  records::Metric::Kind kind;
};

/// In the order of `heap_metric`.
constexpr std::array<HeapMetric, heap_metric::leak_objects + 1> heap_metrics{{
    {"alloc_space", "bytes", records::Metric::FLOW},
    {"alloc_objects", "count", records::Metric::FLOW},
    {"inuse_space", "bytes", records::Metric::LEVEL},
    {"inuse_objects", "count", records::Metric::LEVEL},
    {"peak_space", "bytes", records::Metric::TABLE},
    {"temporary_objects", "count", records::Metric::FLOW},
    {"leak_space", "bytes", records::Metric::TABLE},
    {"leak_objects", "count", records::Metric::TABLE},
}};

}  // namespace

void declare_heap_metrics(records::Header& header, HeapMetrics known) {
  const std::size_t count = known == HeapMetrics::all ? heap_metrics.size() : heap_metric::peak_space;
  header.clear_metrics();
  for (const HeapMetric& metric : std::span(heap_metrics).first(count)) {
    records::Metric& declared = *header.add_metrics();
    declared.set_name(metric.name);
    declared.set_unit(metric.unit);
    declared.set_kind(metric.kind);
  }
}

void declare_sampling(records::Header& header, std::uint64_t sample_bytes) {
  header.set_sample_bytes(sample_bytes == 1 ? 0 : sample_bytes);
}

void declare_test(records::Header& header, const TestRequest& request) {
  header.set_title(request.name);
  records::Test& test = *header.mutable_test();
  test.set_name(request.name);
  test.set_file(request.file);
  test.set_line(static_cast<std::uint32_t>(request.line));
}

void emit_header(records::Header header, const Command& command, RunHost& host) {
  for (const std::string& argument : command.arguments) header.add_command(argument);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  header.set_start_unix_ms(std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
  records::Record record;
  *record.mutable_header() = std::move(header);
  host.emit(record);
}

}  // namespace heaplight::runners
