// The base of a host that stands before another and changes a little of what passes.
#pragma once

#include "runners/runner.h"

namespace heaplight::runners {

class ForwardingHost : public RunHost {
 public:
  explicit ForwardingHost(RunHost& host) : host_(host) {}

  void emit(const records::Record& record) override { host_.emit(record); }
  void progress(std::string_view activity) override { host_.progress(activity); }
  void build_output(std::string_view text) override { host_.build_output(text); }
  void program_output(std::string_view text) override { host_.program_output(text); }
  std::size_t ask(const Question& question) override { return host_.ask(question); }
  std::optional<std::string> take_control() override { return host_.take_control(); }
  std::shared_ptr<Inquiry> take_inquiry() override { return host_.take_inquiry(); }
  [[nodiscard]] StopLevel stop_level() const override { return host_.stop_level(); }
  [[nodiscard]] bool shares_terminal() const override { return host_.shares_terminal(); }

 private:
  RunHost& host_;
};

}  // namespace heaplight::runners
