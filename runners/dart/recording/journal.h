// The run's clock, and what all parts of the recorder write its records through.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runners/emitting/definitions.h"
#include "runners/emitting/notes.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners::dart {

using Clock = std::chrono::steady_clock;

struct Amount {
  std::int64_t objects = 0;
  std::int64_t bytes = 0;

  Amount& operator+=(const Amount& other) { return *this = {objects + other.objects, bytes + other.bytes}; }
  Amount operator-(const Amount& other) const { return {objects - other.objects, bytes - other.bytes}; }
  bool operator==(const Amount&) const = default;
};

using AmountBySite = std::map<std::uint32_t, Amount>;

/// Adds the metrics, the controls and what the run knows.
void declare_run(records::Header& header);

class Journal {
 public:
  explicit Journal(RunHost& host) : host_(host) {}

  /// The first call sets the time from which the run counts.
  void start_clock();
  /// 0 until then.
  [[nodiscard]] std::uint64_t now_ns() const;

  std::uint32_t add_thread(std::int64_t process, const std::string& name);
  /// An epoch ends no earlier than the one before it, whatever `end_ns` says.
  void emit_allocated(std::uint64_t end_ns, const AmountBySite& allocated);
  void emit_in_use(std::uint64_t end_ns, AmountBySite in_use);
  void emit(const records::Record& record);
  void note(Notes::Level level, std::string cause, std::string next_step);

  Definitions definitions;

 private:
  /// `first_metric` is of bytes, and the next one counts the objects.
  void emit_epoch(std::uint64_t end_ns, const AmountBySite& changes, std::uint32_t first_metric);

  RunHost& host_;
  Notes notes_;
  std::optional<Clock::time_point> start_;
  std::uint64_t epoch_end_ns_ = 0;
  std::uint32_t thread_count_ = 0;
  AmountBySite in_use_;
};

}  // namespace heaplight::runners::dart
