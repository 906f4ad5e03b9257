// Tests whose allocations are known exactly.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

// Being volatile, it keeps the optimizer from removing an allocation.
void* volatile block;

void handle_request() {
  block = std::malloc(1000);
  std::free(block);
}

void keep_session() { block = std::malloc(50000); }

TEST(Server, HandlesRequests) {
  for (int count = 0; count < 150; ++count) handle_request();
  keep_session();
}

TEST(Server, ServesForever) {
  std::fputs("listening for requests\n", stderr);
  for (;;) {
    handle_request();
    usleep(5000);
  }
}

}  // namespace
