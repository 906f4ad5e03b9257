#include "daemon/cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "daemon/cli/export.h"
#include "daemon/cli/report/view_choice.h"
#include "daemon/cli/shell/completion.h"
#include "daemon/cli/shell/manual.h"
#include "daemon/cli/shell/syntax_of.h"
#include "daemon/workspace/settings/launches.h"
#include "daemon/workspace/settings/quantities.h"
#include "protocol/error.h"

namespace heaplight::cli {
namespace {

constexpr const char* metric_names =
    "alloc_space, alloc_objects, inuse_space, inuse_objects, peak_space, temporary_objects, leak_space, leak_objects";

void add_metric_option(CLI::App& command, std::optional<std::string>& metric) {
  command
      .add_option("--metric,--sample_index", metric,
                  std::string(metric_names) + ", or an imported profile's own; for a run, by default alloc_space")
      ->type_name("METRIC");
}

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

void add_collection_options(CLI::App& command, CollectionOptions& options) {
  command
      .add_option_function<std::uint64_t>(
          "--sample", [&options](std::uint64_t bytes) { options.sample_bytes = std::max<std::uint64_t>(bytes, 1); },
          "Record about one allocation in this many bytes, such as 512KiB, and estimate the rest; 1 records all")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::int64_t{0}, workspace::most_sample_bytes).description(""))
      ->type_name("BYTES");
  command.add_flag("--paused", options.start_paused,
                   "Collect nothing until SIGUSR1, which starts and stops collection");
}

void add_source_options(CLI::App& command, workspace::ProfileSource& source, std::optional<std::string>& metric) {
  command
      .add_option("SOURCE", source.location,
                  "A run file, a pprof profile, folded stacks, a gctrace log, or an http or https URL")
      ->required()
      ->type_name("");
  add_metric_option(command, metric);
  command.add_option("--binary", source.binary, "The executable, for a profile whose frames have no names")
      ->type_name("FILE");
  command
      .add_option("--source-root", source.source_roots, "A folder in which to look for the sources; may be repeated")
      ->each([](const std::string& folder) {
        if (std::error_code ignored; std::filesystem::is_directory(folder, ignored)) return;
        throw UserError("There is no folder " + folder + '.', "Give --source-root a folder that holds the sources.");
      })
      ->allow_extra_args(false)
      ->type_name("FOLDER");
}

void add_baseline_option(CLI::App& command, std::optional<std::string>& baseline) {
  command.add_option("--baseline", baseline, "Compare with this profile, or with the test's previous or pinned run")
      ->type_name("SOURCE|previous|pinned");
}

void add_duration_option(CLI::App& command, const char* name, std::optional<std::int64_t>& duration_ms,
                         const std::string& purpose) {
  command.add_option(name, purpose)
      ->each([&duration_ms](const std::string& text) {
        duration_ms = workspace::parse_duration_ms(text);
        if (!duration_ms) throw CLI::ValidationError(text + " is not a duration, such as 500ms, 30s or 2min");
      })
      ->type_name("DURATION");
}

void add_trace_option(CLI::App& command, std::vector<std::string>& types) {
  command.add_option("--trace", types, "Record this class's allocations too, where only some are; may be repeated")
      ->allow_extra_args(false)
      ->type_name("CLASS");
}

void add_launch_options(CLI::App& command, workspace::LaunchChoice& launch) {
  command.add_option("--env", launch.environment, "Set a variable for it; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  command.add_option("--working-folder,--cwd", launch.working_folder, "Where it runs")->type_name("FOLDER");
  add_duration_option(command, "--timeout", launch.timeout_ms,
                      "Stop it and count it as failed after this long, such as 30s; 0 for never");
  add_trace_option(command, launch.traced_types);
}

void add_build_option(CLI::App& command, std::string& build) {
  command.add_option("--build", build, "The build folder, CMake preset or configuration to use, from now on")
      ->type_name("BUILD");
}

void add_batch_options(CLI::App& command, BatchOptions& options) {
  constexpr std::size_t most_jobs = 1024;
  add_build_option(command, options.build);
  add_launch_options(command, options.launch);
  command.add_option("--build-flag", "Add a flag to the build, such as -O2; may be repeated")
      ->each([&flags = options.launch.build_flags](const std::string& flag) {
        (flags ? *flags : flags.emplace()).push_back(flag);
      })
      ->take_all()
      ->type_name("FLAG");
  command.add_flag("--warm-up,!--no-warm-up", options.launch.warm_up, "First run the test once, unrecorded");
  command.add_option("-j,--jobs", options.jobs, "How many tests run at a time; by default one for each processor")
      ->check(CLI::Range(std::size_t{1}, most_jobs).description(""))
      ->type_name("COUNT");
  command.add_flag("--json", options.json, "Print the table of tests as JSON");
  command.footer("What follows -- is passed to the test.");
}

void add_test(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<TestOptions>(app, chosen, "test", "Build one test and profile it");
  command.add_option("FILE", options.place, "Its source file, or FILE:LINE with a line within it")->type_name("");
  command.add_option("--name", options.name, "Its name as the framework spells it, such as Suite.Name")
      ->type_name("NAME");
  add_run_file_option(command, options.output);
  add_collection_options(command, options);
  add_batch_options(command, options);
  command.add_flag("--choose-build", options.choose_build, "Forget the build that was chosen before");
  CLI::Option* all =
      command.add_flag("--all", options.all, "Profile and rank all tests of a file or folder; -o then names a folder");
  for (const char* name : {"--name", "--paused", "--choose-build"}) all->excludes(name);
  for (const char* name : {"--jobs", "--json"}) command.get_option(name)->needs(all);
}

void add_check(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<CheckOptions>(app, chosen, "check", "Hold tests to their budgets");
  command.add_option("PATH", options.path, "A file or folder; by default the current folder")->type_name("");
  CLI::Option* update = command.add_flag("--update", options.update, "Write today's values into heaplight.toml");
  command
      .add_option("--baseline", options.baselines,
                  "A run file, a folder of them, previous or pinned: name the lines that grew since; may be repeated")
      ->allow_extra_args(false)
      ->type_name("RUNS");
  command.add_option("-o,--output", options.output, "Keep the run files here, for a later --baseline")
      ->type_name("FOLDER");
  command.add_option("--junit", options.junit, "Also write the results as JUnit XML")->type_name("FILE");
  const auto within = [](std::int64_t least) { return CLI::Range(least, std::int64_t{1'000'000}).description(""); };
  CLI::Option* index = command.add_option("--shard-index", options.shard_index, "Run only this shard, from 0");
  CLI::Option* count = command.add_option("--shard-count", options.shard_count, "How many shards share the tests");
  index->check(within(0))->type_name("INDEX")->needs(count);
  count->check(within(1))->type_name("COUNT")->needs(index)->excludes(update);
  add_batch_options(command, options);
}

void add_run(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<RunOptions>(app, chosen, "run", "Profile a program");
  add_run_file_option(command, options.output);
  add_collection_options(command, options);
  add_launch_options(command, options.launch);
  command.add_option("PROGRAM", "After --, the program and its arguments")->type_name("...");
}

void add_monitor(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<MonitorOptions>(app, chosen, "monitor", "Watch the heap of a running service");
  command.add_option("URL", options.address, "Its HOST:PORT, or the URL of its /debug/pprof or heap profile")
      ->required()
      ->type_name("");
  add_duration_option(command, "--interval", options.interval_ms, "The time between two profiles; by default 5s");
  add_duration_option(command, "--duration", options.duration_ms, "End after this long; by default at Ctrl-C");
  add_run_file_option(command, options.output);
}

void add_attach(CLI::App& app, Options& chosen) {
  auto [command, options] =
      add_command<AttachOptions>(app, chosen, "attach", "Record a running program, and leave it running");
  command.add_option("URL", options.address, "The address of its VM service")->required()->type_name("");
  add_trace_option(command, options.traced_types);
  add_duration_option(command, "--duration", options.duration_ms, "End after this long; by default at Ctrl-C");
  add_run_file_option(command, options.output);
}

void add_list(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ListOptions>(app, chosen, "list", "List the tests in a file or folder");
  command.add_option("PATH", options.path, "By default the current folder")->type_name("");
  command.add_flag("--json", options.json, "Print an array of {name, file, line}");
  add_build_option(command, options.build);
  command.get_option("--build")->needs(
      command.add_flag("--framework", options.asks_framework,
                       "Build, and ask the framework: it knows each value, and what macros hide"));
}

void add_report(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ReportOptions>(app, chosen, "report", "Show a view of a run");
  add_source_options(command, options.source, options.metric);
  add_baseline_option(command, options.baseline);
  command.footer("--baseline range_start compares the run as it was at --to with itself at --from.");
  command.add_option("--view", options.view, "One of " + view_names() + "; by default summary")->type_name("VIEW");
  command.add_option("--function", options.function, "The function that the view is about, or is narrowed to")
      ->type_name("NAME");
  command.add_option("--filter", options.filter, "Only functions whose names hold this text")->type_name("TEXT");
  command.add_option("--limit", options.limit, "At most this many rows")->type_name("ROWS");
  command.add_option("--type", options.type, "Only objects of this type")->type_name("NAME");
  command.add_option("--thread", options.thread, "Only what this thread allocated")->type_name("NAME_OR_ID");
  command.add_option("--from", options.from_ms, "Only what was allocated after this time")->type_name("MS");
  command.add_option("--to", options.to_ms, "Only what was allocated up to this time")->type_name("MS");
  command.add_flag("--just-my-code", options.just_my_code, "Fold the code of others into [External Code]");
  command.add_flag("--hide-native-code", options.hide_native_code, "Leave out the runtime's own machine code");
  command.add_option("--sort", options.sort, "The column to sort by, such as total or average_size")
      ->type_name("COLUMN");
  command.add_option("--collection", options.collection, "For collections: show the types of this one, not the first")
      ->type_name("NUMBER");
  command.add_option("--snapshot", options.snapshot, "For classes: show this snapshot, not the last")
      ->type_name("NUMBER");
  command.add_option("--against", options.against, "For classes: compare with this snapshot")->type_name("NUMBER");
  command.add_flag("--invert", options.invert, "For trees: start from the functions that allocate");
  command.add_flag("--fold-recursion", options.fold_recursion, "For trees: merge recursive calls");
  command.add_flag("--hot-path", options.hot_path, "For trees: open only the hot path");
  command.add_option("--hide-below", options.hide_below_percent, "For trees: leave out smaller nodes")
      ->type_name("PERCENT");
  command.add_flag("--json", options.json, "Print JSON");
}

void add_export(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ExportOptions>(app, chosen, "export", "Write a run in another tool's format");
  add_source_options(command, options.source, options.metric);
  command.add_option("--format", options.format, "One of " + format_names())->required()->type_name("FORMAT");
  command.add_option("-o,--output", options.output, "By default standard output")->type_name("FILE");
}

void add_diff(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<DiffOptions>(app, chosen, "diff", "Show what changed between two profiles");
  command.add_option("BEFORE", options.before.location, "Anything that report reads")->required()->type_name("");
  command.add_option("AFTER", options.after.location, "Likewise")->required()->type_name("");
  add_metric_option(command, options.metric);
  command.add_option("--limit", options.limit, "At most this many rows")->type_name("ROWS");
  command.add_flag("--json", options.json, "Print JSON");
}

void add_history(CLI::App& app, Options& chosen) {
  auto [command, options] =
      add_command<HistoryOptions>(app, chosen, "history", "List a test's stored runs, or pin one");
  command.add_option("FILE", options.place, "The test, as for `heaplight test`")->required()->type_name("");
  command.add_option("--name", options.name, "Likewise")->type_name("NAME");
  command.add_option("--pin", options.pin, "Keep this run to compare with; the newest is 1")->type_name("NUMBER");
  command.add_flag("--unpin", options.unpin, "Let go of the pinned run")->excludes("--pin");
  command.add_flag("--json", options.json, "Print JSON");
}

void add_merge(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<MergeOptions>(app, chosen, "merge", "Join profiles into one run file");
  command.add_option("-o,--output", options.output, "The run file to write")->required()->type_name("RUN");
  command.add_option("SOURCE", "Run files, pprof profiles, folded stacks or URLs")
      ->each([&sources = options.sources](const std::string& location) { sources.push_back({location}); })
      ->expected(1, -1)
      ->allow_extra_args()
      ->required()
      ->type_name("");
}

void add_view(CLI::App& app, Options& chosen) {
  auto [command, options] = add_command<ViewOptions>(app, chosen, "view", "Show a profile in the browser");
  add_source_options(command, options.source, options.metric);
  add_baseline_option(command, options.baseline);
  command.add_option("--http", options.address, "Where on loopback to serve it; by default any free port")
      ->type_name("[HOST]:PORT");
  command.add_flag("--no-browser", options.no_browser, "Only print the address");
}

void add_serve(CLI::App& app, Options& chosen) {
  CLI::App& command = add_command<ServeOptions>(app, chosen, "serve", "Run as an editor's language server").first;
  command.add_flag("--stdio")->description("Talk over standard input and output")->required();
  // Some clients add this by themselves. The end of input tells the same.
  command.add_option("--clientProcessId")->group("");
}

Syntax syntax_with_choices(const CLI::App& app) {
  return syntax_of(
      app, {{"VIEW", view_names()}, {"METRIC", metric_names}, {"FORMAT", format_names()}, {"SHELL", shell_names()}});
}

void add_shell_commands(CLI::App& app, Options& chosen) {
  app.add_subcommand("completion", "Print the script with which a shell completes this command line")
      ->add_option("SHELL")
      ->description("One of " + shell_names())
      ->each([&chosen](const std::string& shell) { chosen = Information{completion_script(shell)}; })
      ->required()
      ->type_name("");
  app.add_subcommand("manual", "Print the manual page, as roff")->group("")->callback([&app, &chosen] {
    chosen = Information{manual_page(syntax_with_choices(app), HEAPLIGHT_VERSION)};
  });
}

using Words = std::vector<std::string>;

/// Takes what is meant for the program or test off the end. It must arrive untouched, and CLI11 would read `[a,b]` as a
/// list. It follows `--`, which `run` does not need.
std::optional<Words> take_passed_words(const CLI::App& app, Words& words) {
  if (words.empty() || (words.front() != "run" && words.front() != "test" && words.front() != "check")) return {};
  const CLI::App& command = *app.get_subcommand(words.front());
  auto first = words.begin() + 1;
  while (first != words.end() && *first != "--" && (first->starts_with('-') || words.front() != "run")) {
    const CLI::Option* option = first->starts_with('-') ? command.get_option_no_throw(*first) : nullptr;
    first += option != nullptr && option->get_items_expected_min() > 0 && first + 1 != words.end() ? 2 : 1;
  }
  if (first == words.end()) return std::nullopt;
  Words passed(*first == "--" ? first + 1 : first, words.end());
  words.erase(first, words.end());
  return passed;
}

void add_passed_words(std::optional<Words> passed, Options& chosen) {
  if (auto* run = std::get_if<RunOptions>(&chosen)) {
    run->command = passed.value_or(Words());
    if (run->command.empty()) throw CLI::RequiredError("A program");
  } else if (auto* check = std::get_if<CheckOptions>(&chosen)) {
    check->launch.arguments = std::move(passed);
    if (check->shard_index < check->shard_count) return;
    throw CLI::ValidationError("--shard-index counts from 0, so it must be below --shard-count");
  } else if (auto* test = std::get_if<TestOptions>(&chosen)) {
    if (test->place.empty() && test->all) test->place = ".";
    // As in `heaplight test -- -odd.cpp`.
    if (test->place.empty() && passed && passed->size() == 1) test->place = std::exchange(passed, {})->front();
    if (test->place.empty()) throw CLI::RequiredError("FILE");
    test->launch.arguments = std::move(passed);
  }
}

/// pprof writes its long flags with one dash.
void accept_pprof_spellings(std::vector<std::string>& words) {
  for (std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (name == "-sample_index" || name == "-http") word.insert(0, 1, '-');
  }
}

}  // namespace

Options parse_options(int argc, const char* const* argv) {
  CLI::App app("Heaplight shows what a test or a program allocates, and on which line.\n", "heaplight");
  app.set_version_flag("--version", "heaplight " HEAPLIGHT_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  Options chosen;
  for (const auto add : {add_test, add_check, add_run, add_monitor, add_attach, add_list, add_report, add_export,
                         add_diff, add_history, add_merge, add_view, add_serve, add_shell_commands})
    add(app, chosen);
  // After the commands, or each would inherit it.
  app.footer(
      "Examples:\n"
      "  heaplight test tests/parser_test.cpp:42\n"
      "  heaplight check --junit budgets.xml\n"
      "  heaplight run -o server.run -- ./server --port 8080\n"
      "  heaplight report server.run --view tree --metric inuse_space");

  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  // The completion scripts ask this. Half-typed words would not parse.
  if (!words.empty() && words.front() == "--complete") {
    return Information{completions(syntax_with_choices(app), std::span(words).subspan(1))};
  }
  const std::optional<Words> passed = take_passed_words(app, words);
  accept_pprof_spellings(words);
  std::ranges::reverse(words);
  try {
    app.parse(words);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
    add_passed_words(passed, chosen);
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
