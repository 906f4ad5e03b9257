#include "runners/dart/recording/chart.h"

#include <algorithm>
#include <utility>

#include "protocol/collection_figures.h"
#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;

double seconds_in(const Json& space) {
  const Json& time = field(space, "time");
  return time.is_number() ? std::clamp(time.get<double>(), 0.0, 1e9) : 0;
}

/// The VM may be on another machine, whose clock differs, so an age that is not plausible counts as none.
std::uint64_t age_ns(const Json& event) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::int64_t now_ms = now / 1ms, then_ms = integer_field(event, "timestamp");
  return then_ms < now_ms && then_ms > now_ms - 5000 ? (now_ms - then_ms) * 1'000'000 : 0;
}

}  // namespace

Chart::Chart(const std::string& address, VmService::OnWait on_wait, Journal& journal)
    : vm_(address, std::move(on_wait)), journal_(journal) {
  ask_vm(vm_, "streamListen", {{"streamId", "GC"}});
}

void Chart::start() {
  // The collections from before are heard by the time that this has its answer.
  const Reading first = whole_reading();
  hear_collections();
  journal_.start_clock();
  is_started_ = true;
  emit(first);
}

void Chart::stop() {
  read_now();
  is_started_ = false;
}

void Chart::update() {
  hear_collections();
  if (!is_started_) return;
  if (!reading_ && journal_.now_ns() >= next_reading_ns_) {
    // Finer at first, so that a short run has a chart too.
    const std::uint64_t now_ns = journal_.now_ns();
    next_reading_ns_ = now_ns + std::clamp<std::uint64_t>(now_ns / 4, 25'000'000, 500'000'000);
    reading_ = begin_reading();
  }
  if (reading_ && advance(*reading_, 0ms)) emit(*std::exchange(reading_, std::nullopt));
}

void Chart::read_now() {
  if (!is_started_) return;
  while (reading_ && !advance(*reading_, 1s)) continue;
  reading_.reset();
  emit(whole_reading());
  hear_collections();
}

std::int64_t Chart::used_bytes() { return whole_reading().used; }

Chart::Reading Chart::begin_reading() { return {.vm_call = vm_.send("getVM", {})}; }

bool Chart::advance(Reading& reading, std::chrono::milliseconds time) {
  if (reading.vm_call != 0) {
    const auto vm = reply_within(vm_, reading.vm_call, time);
    if (!vm) return false;
    reading.vm_call = 0;
    reading.rss = amount_field(*vm, "_currentRSS");
    for (const Json& group : field(*vm, "isolateGroups")) {
      reading.heap_calls.push_back(vm_.send("getIsolateGroupMemoryUsage", {{"isolateGroupId", field(group, "id")}}));
    }
  }
  for (; !reading.heap_calls.empty(); reading.heap_calls.pop_back()) {
    const auto heap = reply_within(vm_, reading.heap_calls.back(), time);
    if (!heap) return false;
    reading.used += amount_field(*heap, "heapUsage");
    reading.capacity += amount_field(*heap, "heapCapacity");
    reading.external += amount_field(*heap, "externalUsage");
  }
  return true;
}

Chart::Reading Chart::whole_reading() {
  Reading reading = begin_reading();
  while (!advance(reading, 1s)) continue;
  return reading;
}

void Chart::emit(const Reading& reading) {
  // A VM that is shutting down has no heap left.
  if (reading.capacity == 0) return;
  const std::uint64_t time_ns = journal_.now_ns();
  const auto gauge = [&](const std::string& name, const char* label, std::int64_t value) {
    records::Record record;
    records::Gauges& gauges = *record.mutable_gauges();
    gauges.set_name(name);
    gauges.set_unit("bytes");
    gauges.set_label(label);
    gauges.set_is_hidden(name == "rss_bytes");
    gauges.add_times_ns(time_ns);
    gauges.add_values(value);
    journal_.emit(record);
  };
  gauge("live_bytes", "Used", reading.used);
  gauge("capacity_bytes", "Capacity", reading.capacity);
  gauge("external_bytes", "External", reading.external);
  if (reading.rss != 0) gauge("rss_bytes", "RSS", reading.rss);
}

void Chart::hear_collections() {
  while (const auto event = vm_.take_event(0ms)) hear_collection(*event);
}

void Chart::hear_collection(const Json& event) {
  const Json& isolate = field(event, "isolate");
  if (text_field(event, "kind") != "GC" || is_set(isolate, "isSystemIsolate")) return;
  const Json &young = field(event, "new"), &old = field(event, "old");
  const Collector now{amount_field(young, "collections") + amount_field(old, "collections"),
                      seconds_in(young) + seconds_in(old)};
  // Each isolate of a group tells of the same collection, and so does the start of concurrent marking.
  Collector& collector = collectors_[text_field(isolate, "isolateGroupId")];
  if (now.collections <= collector.collections) return;
  const Collector before = std::exchange(collector, now);
  if (!is_started_) return;

  records::Record record;
  records::Collection& collection = *record.mutable_collections()->add_collections();
  collection.set_number(now.collections);
  if (now.collections == before.collections + 1 && now.seconds >= before.seconds) {
    collection.set_duration_ns(static_cast<std::uint64_t>((now.seconds - before.seconds) * 1e9));
  }
  const std::uint64_t now_ns = journal_.now_ns();
  const std::uint64_t start_ns = now_ns - std::min(now_ns, age_ns(event) + collection.duration_ns());
  last_collection_ns_ = std::max(last_collection_ns_, start_ns);
  collection.set_start_ns(last_collection_ns_);
  collection.set_heap_after(amount_field(young, "used") + amount_field(old, "used"));
  collection.set_is_forced(text_field(event, "reason") == "debugging");
  const std::string kind = text_field(event, "gcType");
  if (!kind.empty()) collection.set_generation(kind == "Scavenge" || kind == "Evacuate" ? 0 : 1);
  if (records::has_sound_figures(collection)) journal_.emit(record);
}

}  // namespace heaplight::runners::dart
