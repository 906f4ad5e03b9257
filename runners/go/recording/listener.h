// Makes records of what the agent says. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

#include "runners/emitting/notes.h"
#include "runners/go/recording/agent_link.h"
#include "runners/go/recording/catalog.h"
#include "runners/go/recording/heap_counts.h"
#include "runners/go/recording/recording.h"
#include "runners/go/recording/timeline.h"

namespace heaplight::runners::go {

inline constexpr std::pair<const char*, Control> named_controls[] = {
    {"snapshot", Control::snapshot}, {"reset", Control::reset}, {"collect", Control::collect}};

class Listener {
 public:
  /// Declares the metrics in `header`, and whether the run knows types.
  Listener(const std::filesystem::path& executable, const BuildSetup& setup, Order order, records::Header& header,
           RunHost& host);

  void read(AgentLink& link);

  [[nodiscard]] bool is_recording() const { return is_recording_; }
  [[nodiscard]] bool is_prepared_to_stop() const { return is_prepared_to_stop_; }
  [[nodiscard]] const LinesByFile& allocating_lines() const { return catalog_.allocating_lines(); }

  Recorded finish(const ExitStatus& status);

 private:
  void hear(Message message);
  void hear_counted(Message counted);
  void hear_rate(std::uint64_t rate);
  void hear_obeyed(Message obeyed);
  void note(Notes::Level level, Problem problem);
  void note_what_is_missing();
  void note_how_to_read();

  Order order_;
  std::uint64_t rate_;
  RunHost& host_;
  Catalog catalog_;
  HeapCounts counts_;
  Timeline timeline_;
  Recorded recorded_;
  bool is_damaged_ = false;
  bool has_started_ = false;
  bool has_begun_ = false;
  bool is_recording_ = false;
  bool has_last_counts_ = false;
  bool is_collected_ = false;
  bool is_prepared_to_stop_ = false;
  bool has_own_rate_ = false;
};

}  // namespace heaplight::runners::go
