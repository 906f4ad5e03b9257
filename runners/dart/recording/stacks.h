// Turns the stack of an allocation trace into functions and frames.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "runners/dart/recording/call_lines.h"
#include "runners/dart/recording/journal.h"
#include "runners/dart/recording/project.h"

namespace heaplight::runners::dart {

class Stacks {
 public:
  Stacks(VmService& vm, const Project& project, Journal& journal) : project_(project), journal_(journal), lines_(vm) {}

  /// `stack` holds indexes into `functions`, leaf first. At its leaf, an object of the class was made.
  std::uint32_t stack_of(const Isolate& isolate, std::span<const std::size_t> stack, const Json& functions,
                         const std::string& class_id);

 private:
  struct Function {
    std::uint32_t id = 0;
    std::uint32_t line = 0;
    bool is_own = false;
  };

  const Function& function_of(const Json& entry);
  std::uint32_t frame_of(const Function& function, std::uint32_t line);

  const Project& project_;
  Journal& journal_;
  CallLines lines_;
  std::map<std::tuple<std::string, std::string, std::int64_t>, Function> functions_;  ///< By name, script and position.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> frames_;
};

}  // namespace heaplight::runners::dart
