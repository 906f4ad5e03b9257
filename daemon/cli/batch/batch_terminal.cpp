#include "daemon/cli/batch/batch_terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "daemon/cli/signals.h"
#include "protocol/file.h"
#include "protocol/text.h"

namespace heaplight::cli {

namespace fs = std::filesystem;

BatchTerminal::BatchTerminal() : errors_(STDERR_FILENO) { catch_stop_signals(false); }

workspace::BatchSetup BatchTerminal::setup(const BatchOptions& options) {
  workspace::BatchSetup setup{.jobs = options.jobs, .build = options.build, .launch = options.launch};
  if (options.output) {
    std::error_code error;
    setup.output_folder = fs::absolute(*options.output, error);
    fs::create_directories(*options.output, error);
    if (error) {
      throw UserError(fmt::format("Cannot make the folder {}: {}.", *options.output, error.message()),
                      "With many tests, -o names a folder that you may write.");
    }
  }
  setup.stop_level = requested_stop;
  setup.on_listing = [this](const fs::path& file) { show_status("Building and listing " + shown_path(file) + "…"); };
  setup.on_end = [this](const workspace::TestResult& result, std::size_t ended, std::size_t count) {
    if (!result.row.error) show_status(fmt::format("[{}/{}] {}", ended, count, result.row.name));
  };
  return setup;
}

std::vector<workspace::TestResult> BatchTerminal::run(workspace::Batch& batch,
                                                      const workspace::TestSelection& selection) {
  end_status();
  for (const fs::path& file : selection.in_no_build) {
    errors_.explain(Style::warning,
                    "Warning:", "The build has none of the tests of " + shown_path(file) + ", so they are left out.",
                    "");
  }
  const std::size_t count = selection.tests.size();
  show_status(fmt::format("Building and running {} test{}…", count, count == 1 ? "" : "s"));
  std::vector<workspace::TestResult> results = batch.run(selection.tests);
  end_status();
  return results;
}

void BatchTerminal::show_output(std::string_view text) {
  end_status();
  errors_.write(text);
  if (!text.empty() && !text.ends_with('\n')) errors_.line();
  errors_.flush();
}

void BatchTerminal::show_status(std::string_view text) {
  end_status();
  has_status_ = errors_.is_interactive();
  // A line that wrapped could not be erased.
  if (has_status_) text = text.substr(0, errors_.columns() - 1);
  errors_.write(errors_.styled(Style::faint, text.substr(0, whole_characters_size(text))));
  if (!has_status_) errors_.line();
  errors_.flush();
}

void BatchTerminal::end_status() {
  if (std::exchange(has_status_, false)) errors_.write("\r\x1b[K");
  errors_.flush();
}

}  // namespace heaplight::cli
