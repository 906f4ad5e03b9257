// Runs the program in scenarios/ under the agent, and adds up the records.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "runners/dotnet/recording/recording.h"
#include "tests/runners/summing_host.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {

struct ScenarioRun : test::RecordSums {
  Recorded end;

  [[nodiscard]] std::int64_t of_type(std::string_view type, const std::string& metric = "alloc_objects") const;
  /// "100 made, 30 in use"
  [[nodiscard]] std::string orders() const;
};

class WithDotnet : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("dotnet"); }
};

std::filesystem::path scenarios_assembly();

/// `name` is a method, such as "Counting.Kinds".
Command scenario(const std::string& name);

ScenarioRun recorded(const Command& command, const test::RecordingOptions& options = {}, const Subject& subject = {});

/// "Program.Main;Stacks.Left", root first.
std::string names_in(const test::RecordedSite& site);

}  // namespace heaplight::runners::dotnet
