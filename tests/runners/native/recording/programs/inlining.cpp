// One allocation under functions that only the debug information can name. Tests name its lines.
#include <cstdlib>

#include "site.h"

namespace shop {
namespace {

struct Basket {
  [[gnu::always_inline]] static void* reserve(int count) { return std::malloc(count); }
};

}  // namespace

[[gnu::always_inline]] inline void* fill() { return used(Basket::reserve(42)); }

[[gnu::noinline]] void check_out() {
  const auto pay = [](const char*) __attribute__((noinline)) { used(fill()); };
  pay(used("cash"));
  used(0);
}

}  // namespace shop

int main() {
  shop::check_out();
  return used(0);
}
