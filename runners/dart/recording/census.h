// Counts the objects of every heap, and emits that as a census and as what is in use.
#pragma once

#include <string>
#include <vector>

#include "runners/dart/recording/heaps.h"

namespace heaplight::runners::dart {

struct CensusOrder {
  std::string control;   ///< Empty at the end of the run.
  bool is_test = false;  ///< What was there at the start is then not in use.
};

/// `isolates` has one for each heap that can be asked now. Any other heap keeps its last counts.
void take_census(const CensusOrder& order, const std::vector<Isolate*>& isolates, Heaps& heaps, VmService& vm,
                 Journal& journal);

}  // namespace heaplight::runners::dart
