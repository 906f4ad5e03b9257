// Notices that an exception will end the process, of which the runtime says nothing: the search for a handler has
// reached the thread's outermost method, and that has none. It is for the thread that threw.
#pragma once

#include "runners/dotnet/agent/runtime.h"

namespace heaplight::agent::dotnet {

class HandlerSearch {
 public:
  void begin(const Runtime& runtime);
  [[nodiscard]] bool fails_at(FunctionId function) const { return function == outermost_ && !outermost_catches_; }

 private:
  FunctionId outermost_{};
  bool outermost_catches_ = true;
};

}  // namespace heaplight::agent::dotnet
