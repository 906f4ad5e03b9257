#include "daemon/cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "daemon/cli/report.h"
#include "protocol/error.h"

namespace heaplight::cli {
namespace {

constexpr const char* metrics_help =
    "alloc_space (the default), alloc_objects, inuse_space, inuse_objects, peak_space or temporary_objects";

/// A subcommand that, if it is the one given, leaves its options in `chosen`.
template <class CommandOptions>
std::pair<CLI::App&, CommandOptions&> add_command(CLI::App& app, Options& chosen, const char* name,
                                                  const char* purpose) {
  auto options = std::make_shared<CommandOptions>();
  return {*app.add_subcommand(name, purpose)->callback([&chosen, options] { chosen = *options; }), *options};
}

void add_run_file_option(CLI::App& command, std::optional<std::string>& output) {
  command.add_option("-o,--output", output, "The run file to write; by default a new one in Heaplight's cache")
      ->type_name("RUN");
}

void add_source_options(CLI::App& command, std::string& source, std::optional<std::string>& metric) {
  command.add_option("SOURCE", source, "A run file")->required()->type_name("");
  command.add_option("--metric", metric, metrics_help)->type_name("METRIC");
}

void add_test(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<TestOptions>(app, chosen, "test", "Build one test and profile it");
  command.add_option("FILE", options.place, "Its source file, or FILE:LINE with a line within it")
      ->required()
      ->type_name("");
  command.add_option("--name", options.name, "Its name as the framework spells it, such as Suite.Name")
      ->type_name("NAME");
  add_run_file_option(command, options.output);
  command.add_option("--build", options.build, "The build folder or CMake preset to use, from now on")
      ->type_name("FOLDER_OR_PRESET");
  command.add_flag("--choose-build", options.choose_build, "Forget the build that was chosen before");
}

void add_run(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<RunOptions>(app, chosen, "run", "Profile a program");
  add_run_file_option(command, options.output);
  command.add_option("PROGRAM", "After --, the program and its arguments")->type_name("...");
}

void add_list(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ListOptions>(app, chosen, "list", "List the tests in a file or folder");
  command.add_option("PATH", options.path, "By default the current folder")->type_name("");
  command.add_flag("--json", options.json, "Print an array of {name, file, line}");
}

void add_report(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ReportOptions>(app, chosen, "report", "Show a view of a run");
  add_source_options(command, options.source, options.metric);
  command.add_option("--view", options.view, "One of " + view_names() + "; by default summary")->type_name("VIEW");
  command.add_option("--function", options.function, "For callers and callees; by default the one that allocates most")
      ->type_name("NAME");
  command.add_option("--filter", options.filter, "Only functions whose names hold this text")->type_name("TEXT");
  command.add_option("--limit", options.limit, "At most this many rows")->type_name("ROWS");
  command.add_flag("--json", options.json, "Print JSON");
}

void add_export(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ExportOptions>(app, chosen, "export", "Write a run in another tool's format");
  add_source_options(command, options.source, options.metric);
  command.add_option("--format", options.format, "folded: one line for each stack, root first")
      ->required()
      ->type_name("FORMAT");
  command.add_option("-o,--output", options.output, "By default standard output")->type_name("FILE");
}

void add_serve(CLI::App& app, Options& chosen) {
  CLI::App& command = add_command<ServeOptions>(app, chosen, "serve", "Run as an editor's language server").first;
  command.add_flag("--stdio")->description("Talk over standard input and output")->required();
  // Some clients add this by themselves. The end of input tells the same.
  command.add_option("--clientProcessId")->group("");
}

/// Takes the program and its arguments off the end. They must arrive untouched, and CLI11 would read `[a,b]` as a list.
std::vector<std::string> take_program(std::vector<std::string>& words) {
  if (words.empty() || words.front() != "run") return {};
  auto first = words.begin() + 1;
  while (first != words.end() && first->starts_with('-') && *first != "--") {
    const bool has_value = (*first == "-o" || *first == "--output") && first + 1 != words.end();
    first += has_value ? 2 : 1;
  }
  std::vector<std::string> program(first != words.end() && *first == "--" ? first + 1 : first, words.end());
  words.erase(first, words.end());
  return program;
}

}  // namespace

Options parse_options(int argc, const char* const* argv) {
  CLI::App app("Heaplight shows what a test or a program allocates, and on which line.\n", "heaplight");
  app.set_version_flag("--version", "heaplight " HEAPLIGHT_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  Options chosen;
  for (const auto add : {add_test, add_run, add_list, add_report, add_export, add_serve}) add(app, chosen);
  // After the commands, or each would inherit it.
  app.footer(
      "Examples:\n"
      "  heaplight test tests/parser_test.cpp:42\n"
      "  heaplight run -o server.run -- ./server --port 8080\n"
      "  heaplight report server.run --view tree --metric inuse_space");

  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const std::vector<std::string> program = take_program(words);
  std::ranges::reverse(words);
  try {
    app.parse(words);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
    if (auto* run = std::get_if<RunOptions>(&chosen)) {
      if (program.empty()) throw CLI::RequiredError("A program");
      run->command = program;
    }
    return chosen;
  } catch (const CLI::CallForVersion& version) {
    return Information{std::string(version.what()) + '\n'};
  } catch (const CLI::Success&) {
    return Information{app.help()};
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + ' ';
    throw UserError(std::string(error.what()) + '.', "See `heaplight " + command + "--help`.");
  }
}

}  // namespace heaplight::cli
