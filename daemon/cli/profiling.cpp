#include "daemon/cli/profiling.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "daemon/cli/batch/rank.h"
#include "daemon/cli/place.h"
#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/signals.h"
#include "daemon/cli/terminal_host.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/attachment.h"
#include "daemon/workspace/budgets/overruns.h"
#include "daemon/workspace/settings/launches.h"
#include "daemon/workspace/tests.h"
#include "daemon/workspace/timeout.h"
#include "daemon/workspace/view_context.h"
#include "runners/registry.h"

namespace heaplight::cli {
namespace {

namespace fs = std::filesystem;

/// Only `check` fails for them.
void add_overruns(const profile::Profile& profile, std::vector<messages::Note>& notes) {
  try {
    for (const messages::Overrun& overrun : workspace::overruns_of(profile)) {
      const messages::SourceLine place = overrun.setting.value_or(messages::SourceLine());
      notes.push_back(
          {messages::NoteLevel::warning, overrun.text,
           fmt::format("`heaplight check` will fail. The limit is at {}:{}.", shown_path(place.file), place.line)});
    }
  } catch (const UserError& error) {
    if (std::ranges::count(notes, error.what(), &messages::Note::cause) > 0) return;
    notes.push_back({messages::NoteLevel::warning, error.what(), error.next_step()});
  }
}

/// Whose the standard input and output are.
enum class Streams : std::uint8_t { heaplight, program };

/// Makes a run and prints its summary. Returns nothing if the run file is not whole.
std::optional<profile::Outcome> record(const std::optional<std::string>& output, const CollectionOptions& collection,
                                       const std::string& title, Streams streams,
                                       const std::function<void(runners::RunHost&)>& profile_with) {
  workspace::Recording recording(output, title);
  TerminalHost host(recording, streams == Streams::program, collection.start_paused);
  try {
    profile_with(host);
  } catch (const Cancelled&) {
    host.end_line();
    throw;
  } catch (const std::exception&) {
    host.show_build_output();
    throw;
  }
  host.end_line();
  Console errors(STDERR_FILENO);
  errors.line();
  errors.flush();

  const auto profile = recording.snapshot();
  messages::RunInfo run = views::run_info(*profile);
  run.path = recording.path();
  add_overruns(*profile, run.notes);
  Console console(streams == Streams::program ? STDERR_FILENO : STDOUT_FILENO);
  const views::Context context = workspace::view_context(*profile, {profile->project_root});
  print_summary(console, run, views::summary(*profile, {}, context), profile->metric({}).name,
                collector_figures(*profile));
  console.flush();
  return recording.is_saved() ? profile->outcome : std::nullopt;
}

}  // namespace

int execute(const TestOptions& options) {
  if (options.all) return rank(options);
  workspace::TestChoice choice = parse_place(options.place);
  choice.name = options.name;
  choice.build = options.build;
  choice.choose_build = options.choose_build;
  choice.sample_bytes = options.sample_bytes;
  choice.launch = options.launch;
  const workspace::ChosenTest test = workspace::resolve(choice);
  const auto outcome = record(options.output, options, test.request.name, Streams::heaplight,
                              [&](runners::RunHost& host) { workspace::profile_chosen(test, host); });
  if (!outcome) return error_status;
  if (outcome->result == messages::RunResult::stopped) return exit_status_when_stopped();
  const bool has_failed =
      outcome->result == messages::RunResult::failed || outcome->result == messages::RunResult::crashed;
  return has_failed || outcome->exit_code != 0 ? failed_test_status : 0;
}

int execute(const RunOptions& options) {
  runners::ProgramRequest request = workspace::program_request(options.command, options.launch);
  if (options.sample_bytes != 0) request.sample_bytes = options.sample_bytes;
  const runners::Runner& runner = runners::runner_for_command(request.command);
  const auto outcome = record(options.output, options, fs::path(options.command.front()).filename(), Streams::program,
                              [&](runners::RunHost& host) {
                                workspace::run_within(request.launch.timeout, host, [&](runners::RunHost& timed) {
                                  runner.profile_program(request, timed);
                                });
                              });
  if (!outcome) return error_status;
  if (outcome->signal != 0) return 128 + outcome->signal;
  // A program that shuts down well at its timeout has failed all the same.
  return outcome->exit_code == 0 && outcome->result == messages::RunResult::failed ? failed_test_status
                                                                                   : outcome->exit_code;
}

int execute(const AttachOptions& options) {
  const runners::AttachRequest request{options.address, fs::current_path(), options.traced_types};
  const std::chrono::milliseconds duration(options.duration_ms.value_or(0));
  const auto outcome =
      record(options.output, {}, workspace::attached_title, Streams::heaplight, [&](runners::RunHost& host) {
        workspace::record_attached(request, duration, host, [&] {
          host.program_output("Attached. Press Ctrl-C to stop recording; the program goes on.\n");
        });
      });
  return outcome ? 0 : error_status;
}

}  // namespace heaplight::cli
