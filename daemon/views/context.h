// What a view gets besides a profile and its parameters. Views read no files: the workspace decides what may be
// read, and hands it over through these functions. One view at a time may use a context.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

class StackCache;

/// An empty one, which any number of contexts and threads may share.
std::shared_ptr<StackCache> new_stack_cache();

struct SourceText {
  std::vector<std::string> lines;
  /// Why there are no lines, or why they may not be the ones that ran.
  std::optional<messages::Note> problem;

  /// From 1. Empty past the end.
  [[nodiscard]] std::string line(std::int64_t number) const;
};

struct Instruction {
  std::uint64_t address = 0;
  std::uint64_t size_bytes = 0;
  std::string text;
  std::optional<messages::SourceLine> source;
};

struct MachineCode {
  std::vector<Instruction> instructions;  ///< By address.
  std::optional<messages::Note> problem;
};

/// The default has no code to give, and is never cancelled.
struct Context {
  std::stop_token stop;
  /// Never null.
  std::function<std::shared_ptr<const SourceText>(const std::string& file)> source_text =
      [](const std::string& /*file*/) { return std::make_shared<const SourceText>(); };
  /// The function's instructions, in each copy of it that holds one of `addresses`.
  std::function<MachineCode(const profile::Function& function, std::span<const std::uint64_t> addresses)> machine_code =
      [](const profile::Function& /*function*/, std::span<const std::uint64_t> /*addresses*/) { return MachineCode(); };

  /// What the query's `baseline` stands for; null for no comparison.
  std::shared_ptr<const profile::Profile> baseline;
  /// Never null. It makes the next view of the same stacks sooner, and no different.
  std::shared_ptr<StackCache> stack_cache = new_stack_cache();

  void throw_if_cancelled() const;
  /// A line's text without its indentation. Nothing if the file has a problem, since it might be another line.
  [[nodiscard]] std::optional<std::string> code_at(const std::optional<messages::SourceLine>& place) const;
};

}  // namespace heaplight::views
