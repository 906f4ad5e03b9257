// Joins the records of several runs into those of one. Memory follows the distinct stacks, not the number of runs.
#pragma once

#include <memory>
#include <string>

#include "protocol/compaction.h"

namespace heaplight::formats {

class Merger {
 public:
  Merger();
  ~Merger();
  Merger(const Merger&) = delete;
  Merger& operator=(const Merger&) = delete;

  /// Throws UserError if the run is damaged, or does not measure what the earlier ones do. `name` is for messages.
  void add(const std::string& name, const records::RecordSource& run);

  /// After at least one `add`.
  void emit(const records::RecordHandler& handler);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::formats
