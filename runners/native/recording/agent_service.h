// Answers the agents of one run, and keeps the list of their processes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runners/counting/recording/question_socket.h"
#include "runners/emitting/notes.h"
#include "runners/native/agent/messages.h"
#include "runners/native/recording/loaded_code.h"
#include "runners/native/recording/preload.h"
#include "runners/native/recording/section_names.h"

namespace heaplight::runners::native {

class AgentService {
 public:
  /// `sample_bytes` is 0 to record every allocation.
  AgentService(agent::Scope scope, const agent::TestOrder& order, std::uint64_t sample_bytes, const Preload& preload,
               Binaries& binaries, Notes& notes);

  [[nodiscard]] std::string link() const { return socket_.link(); }

  /// The processes that have attached since the last call. Their memory goes with the last pointer.
  std::vector<std::shared_ptr<const AgentMemory>> take_new_processes();

  /// For every process, those to come too.
  void set_paused(bool is_paused);

 private:
  // These run on the socket's thread.
  AgentAnswer answer(const AgentQuestion& question);
  AgentAnswer attach(const AgentQuestion& question);
  std::vector<std::uint64_t> own_allocator(const AgentMemory& memory, std::uint32_t module);
  std::vector<std::uint64_t> test_hooks(const AgentMemory& memory);
  bool should_follow(const std::string& program);
  bool is_test_running();

  agent::Scope scope_;
  agent::TestOrder order_;
  std::uint64_t sample_bytes_;
  const Preload& preload_;
  Binaries& binaries_;
  Notes& notes_;
  SectionNames section_names_;
  std::uint32_t last_process_ = 0;

  std::mutex mutex_;
  bool is_paused_ = false;
  /// Only the socket's thread changes it, so that one reads it without the lock.
  std::map<std::uint32_t, std::weak_ptr<const AgentMemory>> processes_;
  std::vector<std::shared_ptr<const AgentMemory>> new_processes_;

  // Last, so that its thread ends before anything that it uses.
  QuestionSocket socket_;
};

}  // namespace heaplight::runners::native
