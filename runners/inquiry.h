// A question that only the live program can answer. It comes from any thread, and is answered on the run's.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "protocol/generated/messages.h"

namespace heaplight::runners {

/// Types and threads are numbered as in the run's records.
struct InstancesQuestion {
  std::uint32_t type = 0;
  std::uint32_t thread = 0;  ///< 0 for all.
  std::int64_t limit = 0;
};

struct InstanceQuestion {
  std::string id;  ///< From an earlier answer, or made up.
};

/// Its answer comes after a census that shows the change.
struct TraceOrder {
  std::uint32_t type = 0;
  bool is_traced = false;
};

/// Call one of its methods, once. If it is dropped instead, the asker hears that the program has ended.
class Inquiry {
 public:
  using Question = std::variant<InstancesQuestion, InstanceQuestion, TraceOrder>;
  /// In the order of the questions.
  using Answer = std::variant<messages::InstanceList, messages::Instance, std::monostate>;

  virtual ~Inquiry() = default;

  [[nodiscard]] virtual const Question& question() const = 0;
  /// The asker no longer waits, so it can be dropped.
  [[nodiscard]] virtual bool is_cancelled() const = 0;

  virtual void answer(Answer answer) = 0;
  virtual void refuse(const std::string& cause, const std::string& next_step) = 0;
};

}  // namespace heaplight::runners
