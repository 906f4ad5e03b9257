// Runs the real Go for the tests of this folder.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "protocol/run.pb.h"
#include "runners/process/tool.h"

namespace heaplight::runners::go {

class RemarkHost : public RunHost {
 public:
  void emit(const records::Record& record) override {
    remarks.insert(remarks.end(), record.line_remarks().remarks().begin(), record.line_remarks().remarks().end());
  }
  void progress(std::string_view /*activity*/) override {}
  void build_output(std::string_view text) override { shown += text; }
  void program_output(std::string_view /*text*/) override {}
  std::size_t ask(const Question& /*question*/) override { return 0; }
  [[nodiscard]] StopLevel stop_level() const override { return stop; }
  [[nodiscard]] bool shares_terminal() const override { return false; }

  std::vector<records::LineRemark> remarks;
  std::string shown;
  StopLevel stop = StopLevel::none;
};

inline std::string output_of(const Command& command) {
  RemarkHost host;
  const ToolResult result = run_tool(command, host, ToolOutput::hidden);
  EXPECT_TRUE(result.status.succeeded()) << result.output;
  return result.output;
}

}  // namespace heaplight::runners::go
