#include "daemon/cli/report/history.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "daemon/cli/place.h"
#include "daemon/cli/report/cells.h"
#include "daemon/views/figures.h"
#include "daemon/workspace/history/history.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::cli {
namespace {

constexpr std::size_t listed_metrics = 2;

std::string start_text(std::int64_t unix_ms) {
  const std::time_t seconds = unix_ms / 1000;
  std::tm parts{};
  localtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

Cell result_cell(messages::RunResult result) {
  switch (result) {
    case messages::RunResult::passed:
      return {"passed", Style::good};
    case messages::RunResult::failed:
      return {"failed", Style::bad};
    case messages::RunResult::crashed:
      return {"crashed", Style::bad};
    case messages::RunResult::skipped:
      return {"skipped"};
    default:
      return {"ended"};
  }
}

void print_history(Console& console, const messages::History& history) {
  TextTable table("rllrrl-");
  std::size_t number = 0;
  for (const messages::HistoryEntry& entry : history.entries) {
    std::vector<Cell> cells{{std::to_string(++number)},
                            {start_text(entry.start_unix_ms)},
                            result_cell(entry.result.value_or(messages::RunResult::exited))};
    for (std::size_t i = 0; i < listed_metrics; ++i) {
      cells.push_back({i < entry.totals.size() ? views::total_text({}, entry.totals[i]) : ""});
    }
    cells.insert(cells.end(),
                 {{entry.is_pinned ? "pinned" : "", Style::strong}, {shown_path(entry.path), Style::faint}});
    table.add(std::move(cells));
  }
  table.print(console);
}

}  // namespace

int execute(const HistoryOptions& options) {
  workspace::TestChoice choice = parse_place(options.place);
  choice.name = options.name;
  const runners::TestRequest test = workspace::resolve(choice).request;
  const std::string id = workspace::test_id(test.file, test.name);
  if (options.unpin) workspace::pin_run(id, std::nullopt);
  if (options.pin) {
    const std::vector<messages::HistoryEntry> entries = workspace::history_of(id).entries;
    if (*options.pin < 1 || *options.pin > std::ssize(entries)) {
      throw UserError(fmt::format("The history of {} has no run {}.", test.name, *options.pin),
                      "Leave out --pin to see its runs. The newest is 1.");
    }
    workspace::pin_run(id, entries[*options.pin - 1].start_unix_ms);
  }

  const messages::History history = workspace::history_of(id);
  const bool has_output = options.json || !history.entries.empty();
  Console console(has_output ? STDOUT_FILENO : STDERR_FILENO);
  if (options.json) {
    console.line(messages::to_json_text(history));
  } else if (has_output) {
    print_history(console, history);
  } else {
    console.line(console.styled(Style::plain, test.name + " has no stored runs. `heaplight test` adds one."));
  }
  console.flush();
  return 0;
}

}  // namespace heaplight::cli
