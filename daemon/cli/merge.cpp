#include "daemon/cli/merge.h"

#include <fmt/format.h>
#include <unistd.h>

#include "daemon/cli/console.h"
#include "daemon/cli/report/summary_text.h"
#include "daemon/workspace/imports/merged_run.h"

namespace heaplight::cli {

int execute(const MergeOptions& options) {
  messages::RunInfo merged;
  merged.notes = workspace::write_merged_run(options.sources, options.output);
  warn_about(merged);
  const std::size_t count = options.sources.size();
  Console errors(STDERR_FILENO);
  errors.line(fmt::format("Merged {} {} into {}", count, count == 1 ? "profile" : "profiles",
                          errors.styled(Style::place, options.output)));
  errors.flush();
  return 0;
}

}  // namespace heaplight::cli
