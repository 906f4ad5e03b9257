#include "daemon/cli/list.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/text_table.h"
#include "daemon/workspace/tests.h"
#include "protocol/file.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::cli {

int execute(const ListOptions& options) {
  std::vector<messages::Test> tests = workspace::tests_under(options.path);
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
