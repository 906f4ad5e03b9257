#include "runners/dotnet/agent/handler_search.h"

#include <vector>

namespace heaplight::agent::dotnet {

void HandlerSearch::begin(const Runtime& runtime) {
  std::vector<std::uintptr_t> stack;
  if (outermost_ != FunctionId::none || !runtime.snapshot_stack(stack)) return;
  std::erase(stack, 0);
  if (!stack.empty()) outermost_ = runtime.function_at(stack.back() - 1);
}

}  // namespace heaplight::agent::dotnet
