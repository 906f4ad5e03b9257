// The functions, frames, stacks, threads, types and sites of several runs, each once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "protocol/compaction.h"

namespace heaplight::formats {

class MergedDefinitions {
 public:
  MergedDefinitions();
  ~MergedDefinitions();
  MergedDefinitions(const MergedDefinitions&) = delete;
  MergedDefinitions& operator=(const MergedDefinitions&) = delete;

  /// The record must have been checked. A header starts the next run, whose numbers mean other things.
  void add(const records::Record& record);

  /// The merged number of a site of the present run.
  [[nodiscard]] std::uint32_t site(std::uint32_t site_in_run) const;

  /// Hands over those that are new since the last call.
  void emit(const records::RecordHandler& handler);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::formats
