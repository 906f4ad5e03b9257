// Stands in for Heaplight where a test has to choose what Heaplight inherits, or to kill it.
//
// usage: stand_in shared|captured PROGRAM ARGUMENT...
// Like Heaplight it ignores SIGPIPE, holds a file open, and passes SIGTERM on. SCRATCH names the scratch folder.
#include <fcntl.h>

#include <csignal>
#include <iostream>

#include "protocol/error.h"
#include "runners/process/child.h"

namespace {

using namespace heaplight::runners;

volatile std::sig_atomic_t is_terminated = 0;

int run(const Command& command, const OutputHandler& on_output) {
  Child child(command, on_output);
  while (true) {
    if (const auto status = child.wait_for(std::chrono::milliseconds(5))) {
      return status->signal != 0 ? 128 + status->signal : status->code;
    }
    if (is_terminated != 0) child.stop(StopLevel::terminate);
  }
}

}  // namespace

int main(int count, char** arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGTERM, [](int) { is_terminated = 1; });
  open("/dev/zero", O_RDONLY);

  OutputHandler on_output;
  if (std::string_view(arguments[1]) == "captured") {
    on_output = [](std::string_view text) { std::cout << text << std::flush; };
  }
  try {
    return run(
        {.arguments = {arguments + 2, arguments + count}, .scratch_folder = variable_of({}, "SCRATCH").value_or("")},
        on_output);
  } catch (const heaplight::UserError& error) {
    std::cout << error.what() << '\n';
    return 2;
  }
}
