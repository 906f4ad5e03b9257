// libstdc++'s std::random_device refers to arc4random, which alone would take glibc 2.36.
#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

extern "C" std::uint32_t __wrap_arc4random() {
  std::uint32_t value = 0;
  while (getrandom(&value, sizeof value, 0) < 0) {
    if (errno != EINTR) std::abort();
  }
  return value;
}
