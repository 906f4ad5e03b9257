#include "daemon/cli/memory_exhaustion.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "protocol/error.h"

namespace heaplight::cli {
namespace {

bool is_handling_lack_of_memory() {
  try {
    if (const std::exception_ptr current = std::current_exception()) std::rethrow_exception(current);
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
  return false;
}

}  // namespace

void explain_memory_exhaustion(int status) {
  static const int exit_status = status;
  static const std::terminate_handler usual = std::get_terminate();
  std::set_new_handler([] { throw OutOfMemory(); });
  std::set_terminate([] {
    if (!is_handling_lack_of_memory()) usual();
    std::fprintf(stderr, "heaplight: %s\n%s\n", OutOfMemory().what(), OutOfMemory::next_step);
    _exit(exit_status);
  });
}

}  // namespace heaplight::cli
