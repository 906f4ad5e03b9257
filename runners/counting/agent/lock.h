// A lock for the agent's slow paths. It is open when zeroed, as it is in a forked child.
#pragma once

#include <pthread.h>

namespace heaplight::agent {

class Locked {
 public:
  explicit Locked(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  ~Locked() { pthread_mutex_unlock(&mutex_); }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;

 private:
  pthread_mutex_t& mutex_;
};

}  // namespace heaplight::agent
