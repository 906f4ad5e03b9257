#include "runners/counting/recording/thread_record.h"

#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {

std::uint32_t define_thread(const AgentMemory& memory, std::uint32_t thread, Definitions& definitions) {
  const auto entry = memory.thread(thread);
  if (!entry) return 0;
  records::Thread record;
  record.set_process_id(memory.process_id());
  record.set_process_name(memory.process_name());
  record.set_thread_id(entry->thread_id);
  record.set_name(memory.current_name(*entry));
  return definitions.add(std::move(record));
}

}  // namespace heaplight::runners
