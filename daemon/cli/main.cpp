#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <variant>

#include "daemon/cli/batch/check.h"
#include "daemon/cli/console.h"
#include "daemon/cli/export.h"
#include "daemon/cli/list.h"
#include "daemon/cli/memory_exhaustion.h"
#include "daemon/cli/merge.h"
#include "daemon/cli/monitor.h"
#include "daemon/cli/options.h"
#include "daemon/cli/profiling.h"
#include "daemon/cli/report/diff.h"
#include "daemon/cli/report/history.h"
#include "daemon/cli/report/report.h"
#include "daemon/cli/signals.h"
#include "daemon/cli/view.h"
#include "daemon/rpc/server.h"
#include "protocol/file.h"

namespace heaplight::cli {
namespace {

using cli::execute;

int execute(const ServeOptions& /*options*/) { return rpc::serve(STDIN_FILENO, STDOUT_FILENO, HEAPLIGHT_VERSION); }

int execute(const Information& information) {
  write_all(STDOUT_FILENO, information.text, "the output");
  return 0;
}

/// Otherwise the run file could get the number of a closed standard stream, and messages would land in it.
void fill_closed_streams() {
  int descriptor = 0;
  while ((descriptor = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && descriptor <= STDERR_FILENO) {
  }
  close(descriptor);
}

int fail(const std::exception& error, const std::string& next_step, int status) {
  Console errors(STDERR_FILENO);
  errors.explain(Style::bad, "heaplight:", error.what(), next_step);
  errors.flush();
  return status;
}

int run_command_line(int argc, const char* const* argv) {
  fill_closed_streams();
  survive_failed_writes();
  explain_memory_exhaustion(error_status);
  try {
    return std::visit([](const auto& options) { return execute(options); }, parse_options(argc, argv));
  } catch (const BrokenPipe&) {
    // The reader has what it wanted, so there is nothing to say.
    return 128 + SIGPIPE;
  } catch (const Cancelled& cancelled) {
    return fail(cancelled, "", exit_status_when_stopped());
  } catch (const std::exception& error) {
    return fail(error, next_step_for(error), error_status);
  }
}

}  // namespace
}  // namespace heaplight::cli

int main(int argc, char** argv) { return heaplight::cli::run_command_line(argc, argv); }
