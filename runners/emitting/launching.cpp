#include "runners/emitting/launching.h"

#include <fmt/format.h>

#include "runners/emitting/notes.h"
#include "runners/process/tool.h"

namespace heaplight::runners {

void announce_test(RunHost& host) {
  throw_if_stopped(host);
  host.progress("Running the test");
}

void announce_program(RunHost& host) {
  throw_if_stopped(host);
  host.progress("Running the program");
}

OutputHandler program_output_to(RunHost& host) {
  if (host.shares_terminal()) return {};
  return [&host](std::string_view text) { host.program_output(text); };
}

void warn_of_custom_build(const Launch& launch, std::string_view tool, RunHost& host) {
  if (!launch.custom_build) return;
  emit_warning({fmt::format("Heaplight built this with `{}`, and not as the settings' own build command says.", tool),
                "Run that command first if it makes sources, and give the rest in `build_flags` and `environment`."},
               host);
}

}  // namespace heaplight::runners
