#include "daemon/cli/view.h"

#include <fmt/format.h>
#include <unistd.h>

#include "daemon/cli/console.h"
#include "daemon/web/browser.h"
#include "daemon/web/panel_server.h"
#include "daemon/workspace/history/baseline_source.h"

namespace heaplight::cli {

int execute(const ViewOptions& options) {
  const auto announce = [&](const std::string& url, const messages::RunInfo& run) {
    Console output(STDOUT_FILENO);
    output.line(url);
    output.flush();

    Console messages(STDERR_FILENO);
    messages.line(fmt::format("Showing {}. Press Ctrl-C to stop.", messages.styled(Style::strong, run.title)));
    if (!options.no_browser && !web::open_in_browser(url)) {
      messages.line("No browser was found. Open the address yourself, or name a browser in $BROWSER.");
    }
    messages.flush();
  };
  std::optional<workspace::ProfileSource> baseline;
  if (options.baseline) baseline = workspace::baseline_source(*options.baseline, options.source);
  web::serve_panel(options.source, options.metric, baseline, options.address.value_or(":0"), announce);
  return 0;
}

}  // namespace heaplight::cli
