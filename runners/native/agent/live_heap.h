// Follows what is live, to notice each new peak and to know when the timeline needs a reading.
//
// The counters remember their own value at the peak (see shared::Counter), so a peak costs one increment.
#pragma once

#include <cstdint>

namespace heaplight::agent {

/// What one thread has not yet added to the process's live bytes and objects. Valid when zeroed.
///
/// A thread's first changes are added one by one. Then it saves them up, so that busy threads do not
/// fight over one cache line. A thread that is alone still adds every change that makes a peak.
class LiveShare {
 public:
  void grow(std::int64_t bytes, std::int64_t objects) {
    bytes_ += bytes;
    objects_ += objects;
    if (--changes_left_ < 0 || bytes_ > ceiling_) publish();
  }

  void shrink(std::int64_t bytes, std::int64_t objects) {
    bytes_ -= bytes;
    objects_ -= objects;
    if (--changes_left_ < 0 || bytes_ < floor_) publish();
  }

  void publish();

 private:
  std::int64_t bytes_;
  std::int64_t objects_;
  std::int64_t floor_;
  std::int64_t ceiling_;
  std::int64_t changes_left_;
  std::int64_t changes_allowed_;
  std::int64_t changes_;
};

}  // namespace heaplight::agent
