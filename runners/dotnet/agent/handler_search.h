// Notices that an exception will end the process, of which the runtime says nothing: the search for a handler has
// passed the thread's outermost method. Each function is for the thread that threw.
#pragma once

#include "runners/dotnet/agent/runtime.h"

namespace heaplight::agent::dotnet {

class HandlerSearch {
 public:
  void begin(const Runtime& runtime);
  void enter(FunctionId function) { searched_ = function; }
  void find_handler() { searched_ = FunctionId::none; }
  /// For when the search leaves the method that it has entered.
  [[nodiscard]] bool has_failed() const { return searched_ != FunctionId::none && searched_ == outermost_; }

 private:
  FunctionId outermost_{};
  FunctionId searched_{};
};

}  // namespace heaplight::agent::dotnet
