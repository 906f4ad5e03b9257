#include "daemon/cli/list.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "daemon/cli/batch/batch_terminal.h"
#include "daemon/cli/text_table.h"
#include "daemon/workspace/budgets/test_catalog.h"
#include "daemon/workspace/budgets/test_selection.h"
#include "daemon/workspace/settings/selector.h"
#include "daemon/workspace/tests.h"
#include "protocol/file.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

std::vector<messages::Test> ask_frameworks(const ListOptions& options) {
  BatchTerminal terminal;
  workspace::Batch batch(terminal.setup({.build = options.build}));
  workspace::TestCatalog catalog(batch);
  const std::filesystem::path root = workspace::project_path(options.path);
  std::vector<messages::Test> tests;
  for (const std::filesystem::path& file : workspace::own_sources(root)) {
    if (file != root && !catalog.may_hold_tests(file)) continue;
    const workspace::Listing listing = batch.list(file);
    if (listing.error && (file == root || !listing.is_in_no_build)) {
      terminal.show_output(batch.listing_output(listing.error->cause));
      throw UserError(listing.error->cause, listing.error->next_step);
    }
    for (const runners::ListedTest& test : listing.tests) tests.push_back({test.name, file, test.line, test.line});
  }
  return tests;
}

}  // namespace

int execute(const ListOptions& options) {
  std::vector<messages::Test> tests =
      options.asks_framework ? ask_frameworks(options) : workspace::tests_under(options.path);
  for (messages::Test& test : tests) test.file = std::filesystem::absolute(test.file).lexically_normal();
  Console console(STDOUT_FILENO);
  if (options.json) {
    console.line(messages::to_json_text(tests));
  } else {
    TextTable table("l-");
    for (const messages::Test& test : tests) {
      table.add({{fmt::format("{}:{}", shown_path(test.file), test.line), Style::place}, {test.name}});
    }
    table.print(console);
    if (tests.empty()) write_all(STDERR_FILENO, printable("Found no test in " + options.path) + ".\n", "the output");
  }
  console.flush();
  return 0;
}

}  // namespace heaplight::cli
