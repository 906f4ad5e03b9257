#include "daemon/cli/terminal_host.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <utility>

#include "daemon/cli/signals.h"
#include "daemon/views/controls.h"
#include "daemon/workspace/budgets/batch_host.h"
#include "protocol/run.pb.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

/// Throws Cancelled at the end of input or on a signal to stop.
std::string read_answer() {
  for (std::string line; requested_stop() == runners::StopLevel::none;) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 100) <= 0) continue;
    char letter = 0;
    if (read(STDIN_FILENO, &letter, 1) <= 0) break;
    if (letter == '\n') return line;
    line += letter;
  }
  throw Cancelled();
}

std::string_view last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  return text.substr(text.find_last_of("\r\n") + 1);
}

}  // namespace

TerminalHost::TerminalHost(workspace::Recording& recording, bool shares_terminal, bool start_paused)
    : recording_(recording),
      shares_terminal_(shares_terminal),
      is_pause_waiting_(start_paused),
      errors_(STDERR_FILENO) {
  catch_toggle_signal();
  catch_stop_signals(shares_terminal);
}

void TerminalHost::emit(const records::Record& record) {
  recording_.add(record);
  if (!views::is_switch(record.mark().control())) return;
  const bool is_stopped = record.mark().control() == "stop";
  end_line();
  errors_.line(fmt::format("heaplight: collection is {}; `kill -USR1 {}` {} it.", is_stopped ? "stopped" : "on",
                           getpid(), is_stopped ? "starts" : "stops"));
  errors_.flush();
}

void TerminalHost::progress(std::string_view activity) {
  // A new step means that the one before it went well.
  build_output_.take(workspace::OutputBuffer::Portion::everything);
  // A program that has the terminal should look as it always does.
  if (std::exchange(activity_, activity) == activity || shares_terminal_) return;
  end_line();
  errors_.line(errors_.styled(Style::faint, activity_ + "…"));
  errors_.flush();
}

void TerminalHost::build_output(std::string_view text) {
  build_output_.append(text);
  if (errors_.is_interactive() && !shares_terminal_) show_status(last_line(text));
}

void TerminalHost::program_output(std::string_view text) {
  if (text.empty()) return;
  if (has_status_) end_line();
  errors_.write(text);
  errors_.flush();
  is_within_line_ = !text.ends_with('\n');
}

std::size_t TerminalHost::ask(const runners::Question& question) {
  const std::vector<std::string>& answers = question.answers;
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    throw workspace::unanswered(question, "There is no terminal to ask on, so");
  }
  end_line();
  errors_.line(errors_.styled(Style::strong, question.text));
  for (std::size_t i = 0; i < answers.size(); ++i) errors_.line(fmt::format("  {}. {}", i + 1, printable(answers[i])));
  for (;;) {
    program_output(fmt::format("Choose 1 to {}: ", answers.size()));
    const std::string typed = read_answer();
    is_within_line_ = false;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (typed == std::to_string(i + 1) || typed == answers[i]) return i;
    }
  }
}

runners::StopLevel TerminalHost::stop_level() const { return requested_stop(); }

std::optional<std::string> TerminalHost::take_control() {
  if (!std::exchange(is_pause_waiting_, false) && !take_toggle()) return std::nullopt;
  is_paused_ = !is_paused_;
  return is_paused_ ? "stop" : "start";
}

void TerminalHost::show_build_output() {
  end_line();
  program_output(build_output_.take(workspace::OutputBuffer::Portion::everything));
  end_line();
}

void TerminalHost::end_line() {
  if (std::exchange(has_status_, false)) errors_.write("\r\x1b[K");
  if (std::exchange(is_within_line_, false)) errors_.line();
  errors_.flush();
}

void TerminalHost::show_status(std::string_view text) {
  end_line();
  // A line that wrapped could not be erased.
  text = text.substr(0, errors_.columns() - 1);
  errors_.write(errors_.styled(Style::faint, text.substr(0, whole_characters_size(text))));
  errors_.flush();
  has_status_ = true;
}

}  // namespace heaplight::cli
