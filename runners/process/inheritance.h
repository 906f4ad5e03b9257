// What a child takes over from Heaplight, other than its environment and standard streams.
#pragma once

#include <csignal>
#include <vector>

namespace heaplight::runners {

class Inheritance {
 public:
  /// No descriptor, no ignored signal and no blocked one.
  Inheritance();

  /// What Heaplight itself was started with, and so what the program would have had without it.
  static Inheritance as_on_entry();

  [[nodiscard]] const std::vector<int>& descriptors() const { return descriptors_; }

  /// Call it between fork and exec.
  void apply() const;

 private:
  std::vector<int> descriptors_;
  sigset_t ignored_{};
  sigset_t blocked_{};
};

}  // namespace heaplight::runners
