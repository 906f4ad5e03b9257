// Hosts a run on the command line. All that it says goes to standard error.
#pragma once

#include <optional>
#include <string>

#include "daemon/cli/console.h"
#include "daemon/workspace/output_buffer.h"
#include "daemon/workspace/recording.h"
#include "runners/runner.h"

namespace heaplight::cli {

class TerminalHost : public runners::RunHost {
 public:
  /// It starts catching the signals that stop and pause a run.
  TerminalHost(workspace::Recording& recording, bool shares_terminal, bool start_paused);

  void emit(const records::Record& record) override;
  void progress(std::string_view activity) override;
  /// Held back, since it is of interest only if the build fails. A terminal shows its last line meanwhile.
  void build_output(std::string_view text) override;
  void program_output(std::string_view text) override;
  std::size_t ask(const runners::Question& question) override;
  [[nodiscard]] runners::StopLevel stop_level() const override;
  std::optional<std::string> take_control() override;
  [[nodiscard]] bool shares_terminal() const override { return shares_terminal_; }

  /// Prints what the last step of the build did.
  void show_build_output();
  /// Leaves the cursor at the start of an empty line.
  void end_line();

 private:
  void show_status(std::string_view text);

  workspace::Recording& recording_;
  bool shares_terminal_;
  bool is_pause_waiting_;
  bool is_paused_ = false;
  Console errors_;
  workspace::OutputBuffer build_output_;
  std::string activity_;
  bool has_status_ = false;
  bool is_within_line_ = false;
};

}  // namespace heaplight::cli
