// Asks the runner a question. Allocates nothing and changes no global, so a `vfork` child may call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runners/counting/agent/question.h"

namespace heaplight::agent {

/// Copies the link out of the environment, which the program may go on to overwrite.
/// False if there is none, or it is too early in start-up to tell.
bool find_runner();

/// "HEAPLIGHT_LINK=…", for the environment of a program that this one starts.
const char* link_assignment();

class Answer {
 public:
  template <class Topic>
  explicit Answer(Topic topic, std::uint32_t process_id = 0, std::uint32_t argument = 0, std::string_view text = {})
      : Answer(Question{{}, static_cast<std::uint32_t>(topic), process_id, argument}, text) {}
  ~Answer();
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  /// Fills `words`. False if the answer is shorter, or the runner is gone.
  bool read(std::span<std::uint64_t> words);

  /// The descriptor that came with what was read, or -1. It is closed with this object.
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  Answer(Question question, std::string_view text);

  int saved_errno_;
  int socket_ = -1;
  int descriptor_ = -1;
};

}  // namespace heaplight::agent
