// Allocations under functions that leave the stack by a jump. Tests name its lines.
#include <cstdlib>

#include "site.h"

[[gnu::noinline]] static void* make(int size) { return std::malloc(size); }

SITE void* stays(int size) { return used(std::malloc(size)); }

// The compiler must not see through these, so their arguments go through `used`.
[[gnu::noinline]] void* forward(int size) { return make(used(size)); }

SITE void* either(int size) {
  if (used(size) > 1) return stays(size);
  return make(size);
}

SITE void* ambiguous(int size) { return used(size) > 1 ? std::calloc(size, 2) : make(size); }

// Each of these is one stack.

int main() {
  used(forward(1));
  used(either(2));
  used(ambiguous(3));
}
