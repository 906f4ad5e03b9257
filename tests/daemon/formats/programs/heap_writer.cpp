// Prints a heap profile of one stack as gperftools would: return addresses, then the memory map.
// It also allocates in a few shapes, for a native run to record.
#include <execinfo.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace shop {

void* volatile last_block;

[[gnu::always_inline]] inline void print_sample() {
  std::array<void*, 16> addresses{};
  const int count = backtrace(addresses.data(), addresses.size());  // The first marked line.
  std::printf("1: 64 [1: 64] @");
  for (int i = 0; i < count; ++i) std::printf(" %p", addresses[i]);
}

[[gnu::noinline]] void report() {
  std::printf("heap profile: 1: 64 [1: 64] @ heapprofile\n");
  print_sample();  // The second marked line.
  std::printf("\n\nMAPPED_LIBRARIES:\n");
}

template <int Size>
[[gnu::always_inline]] inline void keep_block() {
  last_block = std::malloc(Size);
}

[[gnu::noinline]] void descend(int depth) {
  if (depth > 0) descend(depth - 1);
  keep_block<100>();
  std::free(last_block);
  keep_block<24>();
}

}  // namespace shop

int main(int argument_count, char** /*arguments*/) {
  if (argument_count > 1) {
    shop::descend(argument_count + 3);
    shop::keep_block<24>();
    return 0;
  }
  shop::report();  // The third marked line.
  std::cout << std::ifstream("/proc/self/maps").rdbuf();
}
