#include "runners/dotnet/agent/forced_collections.h"

#include <pthread.h>

#include <chrono>
#include <thread>

namespace heaplight::agent::dotnet {

void serve_collections(const Runtime& runtime, managed::Header& header) {
  std::thread([&] {
    pthread_setname_np(pthread_self(), "heaplight");
    while (true) {
      const std::uint32_t asked = header.collections_asked.value;
      if (header.has_collected(asked)) {
        header.collections_asked.wait_while(asked);
        continue;
      }
      // It fails only while the runtime starts, when there is nothing to collect.
      runtime.force_collection();
      header.collections_forced.value = asked;
      header.collections_forced.wake();
    }
  }).detach();
}

void collect_and_wait(managed::Header& header) {
  using Clock = std::chrono::steady_clock;
  // A runtime that cannot collect any more must not keep the program from ending.
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);
  const timespec step{.tv_sec = 1};
  const std::uint32_t ticket = header.ask_for_collection();
  while (Clock::now() < deadline) {
    const std::uint32_t forced = header.collections_forced.value;
    if (forced >= ticket) return;
    header.collections_forced.wait_while(forced, &step);
  }
}

}  // namespace heaplight::agent::dotnet
