// Stands between the recording of a test and the run's host, and hides the start of the test's process.
#pragma once

#include <chrono>
#include <optional>

#include "protocol/run.pb.h"
#include "runners/forwarding_host.h"

namespace heaplight::runners::dotnet {

class TestRunHost final : public ForwardingHost {
 public:
  using ForwardingHost::ForwardingHost;

  /// The user's timeout starts with the header, and a framework takes a second or so to come to the test. So the
  /// header waits for the next record, unless that takes so long that the framework may be stuck.
  void emit(const records::Record& record) override;
  std::optional<std::string> take_control() override;
  void program_output(std::string_view text) override;
  [[nodiscard]] bool shares_terminal() const override { return false; }

  void release_header();

 private:
  std::optional<records::Record> header_;
  std::chrono::steady_clock::time_point header_time_;
  bool has_printed_ = false;
};

}  // namespace heaplight::runners::dotnet
