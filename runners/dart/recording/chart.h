// The gauges and collections. They have a connection of their own and ask no isolate for anything, so the chart goes
// on while the recorder waits for one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runners/dart/recording/journal.h"
#include "runners/dart/service/vm_service.h"

namespace heaplight::runners::dart {

class Chart {
 public:
  Chart(const std::string& address, VmService::OnWait on_wait, Journal& journal);

  /// Each of these two takes a reading.
  void start();
  void stop();

  /// Does not wait.
  void update();
  void read_now();

  /// Stays the same only while nothing is allocated.
  std::int64_t used_bytes();

 private:
  struct Reading {
    std::int64_t used = 0, capacity = 0, external = 0, rss = 0;
    std::int64_t vm_call = 0;  ///< 0 once it is answered.
    std::vector<std::int64_t> heap_calls;
  };
  struct Collector {
    std::int64_t collections = 0;
    double seconds = 0;
  };

  Reading begin_reading();
  /// Whether it is complete.
  bool advance(Reading& reading, std::chrono::milliseconds time);
  Reading whole_reading();
  void emit(const Reading& reading);
  void hear_collections();
  void hear_collection(const Json& event);

  VmService vm_;
  Journal& journal_;
  bool is_started_ = false;
  std::optional<Reading> reading_;
  std::uint64_t next_reading_ns_ = 0;
  std::uint64_t last_collection_ns_ = 0;
  std::map<std::string, Collector> collectors_;  ///< By group.
};

}  // namespace heaplight::runners::dart
