// Names what a stack allocates, from its templates' arguments or from the new-expression at its leaf.
// Whatever does not agree with the block's size has no name. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runners/native/recording/loaded_code.h"
#include "runners/native/source/lexer.h"

namespace heaplight::runners::native {

class AllocatedTypes {
 public:
  /// How many calls above the allocator can matter, when none of them was inlined.
  static constexpr std::size_t calls_needed = 6;

  /// `locate` gives the path at which a recorded source file can be read.
  explicit AllocatedTypes(std::function<std::string(const std::string&)> locate) : locate_(std::move(locate)) {}

  /// `calls` starts at the leaf. Empty if the type is unknown.
  std::string type_of(std::span<const CodeAddress> calls, std::uint64_t size);

 private:
  /// What one call says of the block.
  struct Clue {
    enum Kind : std::uint8_t { none, ask_caller, allocator, expression } kind = none;
    /// It is one of these. One with no name is a type that could not be found.
    std::vector<SourceType> types;
  };

  const Clue& clue_at(const CodeAddress& call);
  Clue read_clue(const SourceFrame& frame, Binary& binary);
  const std::vector<Token>& tokens_of(const std::string& file);

  std::function<std::string(const std::string&)> locate_;
  std::map<std::pair<const Binary*, std::uint64_t>, Clue> clues_;
  std::map<std::string, std::vector<Token>> tokens_;
};

}  // namespace heaplight::runners::native
