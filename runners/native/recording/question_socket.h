// Receives the agents' questions (see agent/messages.h) on a thread of its own, since they wait for the answers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "runners/native/agent/messages.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::native {

struct AgentQuestion {
  agent::Topic topic;
  std::uint32_t process;
  std::uint32_t argument;
  std::string text;
  std::uint32_t process_id;  ///< The asker's, from the kernel.
};

struct AgentAnswer {
  std::vector<std::uint64_t> words;
  Descriptor descriptor;
};

class QuestionSocket {
 public:
  using Handler = std::function<AgentAnswer(const AgentQuestion&)>;

  /// `handler` must not throw. Throws UserError if there can be no socket.
  explicit QuestionSocket(Handler handler);
  ~QuestionSocket();
  QuestionSocket(const QuestionSocket&) = delete;
  QuestionSocket& operator=(const QuestionSocket&) = delete;

  /// The value for `agent::link_variable`.
  [[nodiscard]] std::string link() const { return name_ + token_; }

 private:
  struct Connection {
    Descriptor socket;
    std::string received;
  };

  void serve();
  /// False once the connection is done with.
  bool receive(Connection& connection);

  Handler handler_;
  std::string name_;
  std::string token_;
  Descriptor listener_;
  Descriptor stop_event_;
  std::thread thread_;
};

}  // namespace heaplight::runners::native
