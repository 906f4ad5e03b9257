// Allocates as many bytes as its second argument says, or else 100.

#include <cstdlib>

namespace {

// Being volatile, it keeps the optimizer from removing the allocation.
void* volatile block;

}  // namespace

int main(int count, char** arguments) {
  block = std::malloc(count == 3 ? std::strtoul(arguments[2], nullptr, 10) : 100);
  std::free(block);
}
