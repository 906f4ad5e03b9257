// Programs that grow in one respect each. usage: scaling allocations|threads|stacks|milliseconds COUNT
#include <chrono>
#include <cstdlib>
#include <latch>
#include <string_view>
#include <thread>
#include <vector>

namespace {

[[gnu::noinline]] void allocate(long count) {
  for (long i = 0; i < count; ++i) {
    void* volatile block = std::malloc(16 + i % 200);
    std::free(block);
  }
}

/// All are alive at once.
void start_threads(long count) {
  std::latch all_started(count);
  std::vector<std::jthread> threads(count);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      allocate(1000);
      all_started.arrive_and_wait();
    });
  }
}

/// Each half is reached by a call of its own, so each allocation has its own stack.
[[gnu::noinline]] void branch(long stacks) {
  if (stacks == 1) return allocate(1);
  branch(stacks / 2);
  branch(stacks - stacks / 2);
  // Or the second call would become a jump.
  asm volatile("");
}

void keep_going(long milliseconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
  for (; std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(std::chrono::milliseconds(1))) branch(256);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string_view respect = argv[1];
  const long count = std::strtol(argv[2], nullptr, 10);
  if (respect == "allocations") allocate(count);
  if (respect == "threads") start_threads(count);
  if (respect == "stacks") branch(count);
  if (respect == "milliseconds") keep_going(count);
}
