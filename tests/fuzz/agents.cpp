// What an agent leaves for its runner, after the program has written over it. The run must go on: whatever the runner
// makes of it, the profile has to take.
#include <cstring>
#include <fstream>
#include <span>

#include "daemon/profile/builder.h"
#include "protocol/run.pb.h"
#include "runners/dotnet/recording/collector.h"
#include "runners/go/recording/listener.h"
#include "runners/native/recording/collector.h"
#include "tests/fuzz/target.h"
#include "tests/runners/listening_host.h"

namespace heaplight::fuzz {
namespace {

namespace shared = agent::shared;
namespace managed = agent::managed;
using Regions = std::vector<std::span<std::byte>>;

struct BuildingHost : test::ListeningHost {
  void emit(const records::Record& record) override { builder.add(record); }

  void begin(const records::Header& header) {
    records::Record record;
    *record.mutable_header() = header;
    emit(record);
  }

  [[nodiscard]] bool has_allocations() const { return builder.snapshot()->metrics.front().total != 0; }

  profile::Builder builder;
};

template <class T>
std::span<std::byte> region_of(T* first, std::size_t count) {
  return std::as_writable_bytes(std::span(first, count));
}

constexpr std::uint32_t entries_in_use = 4;

/// One thread, a stack of three frames, and a counter at each. Returns the parts that are in use.
Regions fill_counters(const shared::Layout& memory) {
  shared::Header& header = *memory.header;
  header.threads = 1;
  header.nodes = entries_in_use;
  header.counters = header.readings = entries_in_use - 1;
  memory.threads[1] = {1, {"main"}};
  memory.nodes[1] = {0, 1};
  for (std::uint32_t id = 1; id < entries_in_use; ++id) {
    memory.nodes[id + 1] = {id, id};
    shared::Counter& counter = memory.counters[id];
    counter.node.set(id + 1);
    counter.size.set(16);
    counter.allocated_objects.set(4);
    counter.allocated_bytes.set(64);
    counter.freed_objects.set(1);
    counter.freed_bytes.set(16);
    memory.log[id] = {id, {.allocated_bytes = 32, .allocated_objects = 2}};
    memory.readings[id] = {.time_ns = id * 1000, .live_bytes = 32, .live_objects = 2, .log_size = id};
  }
  const auto start_of = [](const auto& table) { return region_of(table.entries + 1, entries_in_use); };
  return {region_of(&header, 1),    start_of(memory.counters), start_of(memory.nodes),
          start_of(memory.threads), start_of(memory.readings), start_of(memory.log)};
}

/// Each 10 bytes are a stray write: the region, which half-word of it, and the value. The top bits of the first byte
/// make it a whole word, and have the runner look afterwards.
void overwrite(std::string_view writes, const Regions& regions, shared::Header& header,
               const std::function<void(bool is_last)>& collect) {
  // A table that claims millions of entries is read through, which only takes time.
  const auto look = [&](bool is_last) {
    for (std::atomic<std::uint32_t>* count : {&header.counters, &header.nodes, &header.readings}) *count = *count % 64;
    collect(is_last);
  };
  for (constexpr std::size_t write_size = 10; writes.size() >= write_size; writes.remove_prefix(write_size)) {
    const auto choice = static_cast<std::uint8_t>(writes[0]);
    const std::span region = regions[(choice & 0x3F) % regions.size()];
    const std::span place = region.subspan(static_cast<std::uint8_t>(writes[1]) * std::size_t{4} % region.size());
    std::memcpy(place.data(), &writes[2], std::min<std::size_t>((choice & 0x40) != 0 ? 8 : 4, place.size()));
    if ((choice & 0x80) != 0) look(false);
  }
  look(true);
}

}  // namespace

bool native_memory(std::string_view bytes) {
  runners::Descriptor for_agent;
  const auto memory = std::make_shared<runners::AgentMemory>(shared::Layout::max_shrink, 0, "app", for_agent);
  const shared::Layout& layout = memory->layout();
  Regions regions = fill_counters(layout);
  layout.modules[1].path = {"app"};
  for (std::uint32_t id = 1; id < entries_in_use; ++id) {
    layout.locations[id].address = id * 0x100;
    layout.locations[id].module = 1;
    layout.lost[id] = {16, 1};
  }
  layout.header->leak_scan = shared::LeakScan::done;
  layout.header->tests_begun = layout.header->tests_ended = 1;
  layout.header->test_end_ns = 10'000;
  regions.insert(regions.end(), {region_of(&layout.locations[1], entries_in_use), region_of(&layout.modules[1], 1),
                                 region_of(&layout.lost[1], entries_in_use)});

  BuildingHost host;
  records::Header header;
  runners::native::Binaries binaries;
  runners::Notes notes;
  runners::native::Collector collector(header, /*is_test=*/bytes.size() % 2 == 0, binaries, notes, host);
  host.begin(header);
  collector.add_process(memory);
  overwrite(bytes, regions, *layout.header, [&](bool is_last) {
    collector.sample();
    collector.collect(is_last);
  });
  return host.has_allocations();
}

bool dotnet_memory(std::string_view bytes) {
  runners::Descriptor for_agent;
  const auto memory = std::make_shared<runners::dotnet::ManagedMemory>(0, "app", for_agent);
  Regions regions = fill_counters(memory->layout());
  const managed::Layout layout = managed::Layout::after(memory->layout());
  constexpr std::string_view letters = "Shop.Cart`1";
  constexpr managed::Text name{1, letters.size()};
  std::ranges::copy(letters, &layout.letters[1]);
  layout.header->modules = 1;
  layout.modules[1] = {name};
  layout.header->methods = layout.header->places = layout.header->types = entries_in_use - 1;
  layout.header->collections = 2;
  for (std::uint32_t id = 1; id < entries_in_use; ++id) {
    layout.methods[id] = {.module = 1, .token = 0x0600'0000 + id, .name = name};
    layout.places[id] = {id, 0};
    layout.types[id] = {.module = 1, .rank = id / 3, .first_argument = id, .argument_count = id / 2, .name = name};
    layout.type_arguments[id] = id - 1;
    layout.counter_types[id] = id;
    layout.collection(id - 1) = {.number = id, .start_ns = id * 1000, .collected = {{1, 16}, {{{id, {1, 16}}}}}};
  }
  const auto start_of = [](const auto& table) { return region_of(table.entries + 1, entries_in_use); };
  regions.insert(regions.end(), {region_of(layout.header, 1), start_of(layout.modules), start_of(layout.methods),
                                 start_of(layout.places), start_of(layout.types), start_of(layout.type_arguments),
                                 start_of(layout.counter_types), region_of(&layout.letters[1], letters.size()),
                                 region_of(&layout.collection(0), 1), region_of(&layout.collection(1), 1)});

  BuildingHost host;
  records::Header header;
  runners::Notes notes;
  runners::RunTimeline timeline(header, runners::HeapMetrics::allocated_and_in_use, host);
  host.begin(header);
  runners::dotnet::Collector collector(memory, timeline, notes, host);
  overwrite(bytes, regions, *memory->layout().header, [&](bool is_last) {
    layout.header->collections = layout.header->collections % 64;
    collector.sample();
    collector.collect(is_last);
  });
  return host.has_allocations();
}

bool go_messages(std::string_view bytes) {
  namespace go = runners::go;
  BuildingHost host;
  records::Header header;
  const go::Order order{.test = bytes.size() % 2 == 0 ? "TestCart" : ""};
  go::Listener listener("/no/such/program", {.package = {.import_path = "shop", .folder = "/shop"}}, order, header,
                        host);
  host.begin(header);

  go::AgentLink link;
  const std::string told = link.with_order({}, order).environment.at("HEAPLIGHT_GO_AGENT").value();
  std::ofstream reports(told.substr(0, told.find('\n')), std::ios::binary | std::ios::app);
  for (const std::string_view half : {bytes.substr(0, bytes.size() / 2), bytes.substr(bytes.size() / 2)}) {
    reports << half << std::flush;
    listener.read(link);
  }
  listener.finish({});
  return host.has_allocations();
}

}  // namespace heaplight::fuzz
