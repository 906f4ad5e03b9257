// Receives the agents' questions (see agent/question.h) on a thread of its own, since they wait for the answers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "runners/counting/agent/question.h"
#include "runners/emitting/notes.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners {

struct AgentQuestion {
  std::uint32_t topic;
  std::uint32_t process;
  std::uint32_t argument;
  std::string text;
  std::uint32_t process_id;  ///< The asker's, from the kernel.
};

struct AgentAnswer {
  std::vector<std::uint64_t> words;
  Descriptor descriptor;
};

template <class T>
void append_words(std::vector<std::uint64_t>& words, const T& value) {
  const auto more = std::bit_cast<std::array<std::uint64_t, sizeof(T) / sizeof(std::uint64_t)>>(value);
  words.insert(words.end(), more.begin(), more.end());
}

class QuestionSocket {
 public:
  using Handler = std::function<AgentAnswer(const AgentQuestion&)>;

  /// If `handler` throws, the agent gets an empty answer and `notes` the reason. Throws UserError if there can be no
  /// socket.
  QuestionSocket(Handler handler, Notes& notes);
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
  AgentAnswer answer(const AgentQuestion& question);

  Handler handler_;
  Notes& notes_;
  std::string name_;
  std::string token_;
  Descriptor listener_;
  Descriptor stop_event_;
  std::thread thread_;
};

}  // namespace heaplight::runners
