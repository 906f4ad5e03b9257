// The one kind of failure that a user can act on. Every layer throws it; the CLI and RPC show it.
#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace heaplight {

/// Both parts are whole sentences. `what()` is the cause.
class UserError : public std::runtime_error {
 public:
  UserError(const std::string& cause, std::string next_step)
      : std::runtime_error(cause), next_step_(std::move(next_step)) {}

  [[nodiscard]] const std::string& next_step() const { return next_step_; }

 private:
  std::string next_step_;
};

/// The user gave up on the work before it had a result.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("Cancelled.") {}
};

/// What `new` throws in Heaplight. It is no UserError, which some callers take for a file that they can do without.
class OutOfMemory : public std::bad_alloc {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "Heaplight ran out of memory."; }

  static constexpr const char* next_step = "Give it more (see `ulimit -v`), or give it a smaller profile or file.";
};

/// What to tell the user to do about any exception.
inline std::string next_step_for(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return OutOfMemory::next_step;
  const auto* known = dynamic_cast<const UserError*>(&error);
  return known != nullptr ? known->next_step() : "Heaplight did not expect this. Please report it as a bug.";
}

}  // namespace heaplight
