#include "runners/dotnet/agent/thread_state.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

namespace heaplight::agent::dotnet {

constinit thread_local ThreadState* ThreadStates::own_state = nullptr;

ThreadStates::ThreadStates(const Tables& tables, CodeMap& code) : tables_(tables), code_(code) {
  pthread_key_create(&owner_, [](void* state) {
    own_state = nullptr;
    static_cast<ThreadState*>(state)->is_taken = false;
  });
}

ThreadState* ThreadStates::adopt() {
  const std::scoped_lock lock(mutex_);
  const auto unused = std::ranges::find_if(states_, [](const auto& each) { return !each->is_taken; });
  ThreadState& state = unused != states_.end() ? **unused : *states_.emplace_back(std::make_unique<ThreadState>(code_));
  state.sampler.seed(spread(shared::monotonic_ns()) << 32 ^ static_cast<std::uint64_t>(gettid()));
  state.walker.forget();
  if (!state.trie.restart(tables_)) return nullptr;
  state.is_taken = true;
  pthread_setspecific(owner_, &state);
  return own_state = &state;
}

}  // namespace heaplight::agent::dotnet
