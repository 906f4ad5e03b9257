#include "daemon/cli/export.h"

#include <fmt/format.h>
#include <unistd.h>

#include "daemon/cli/report/summary_text.h"
#include "daemon/formats/folded.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/profile_source.h"
#include "protocol/file.h"

namespace heaplight::cli {

int execute(const ExportOptions& options) {
  if (options.format != "folded") {
    throw UserError(fmt::format("There is no format `{}`.", options.format), "Use --format folded.");
  }
  const auto profile = workspace::open_profile(options.source);
  const profile::Metric& metric = profile->metric(options.metric);
  warn_about(views::run_info(*profile));

  std::optional<OutputFile> file;
  if (options.output) file.emplace(*options.output);
  std::string pending;
  const auto flush = [&] {
    file ? file->write(pending) : write_all(STDOUT_FILENO, pending, "the output");
    pending.clear();
  };
  formats::write_folded(*profile, metric, [&](std::string_view line) {
    pending += line;
    if (pending.size() >= 64 << 10) flush();
  });
  flush();
  if (file) file->publish();
  return 0;
}

}  // namespace heaplight::cli
