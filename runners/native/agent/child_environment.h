// The environment for a program that this one starts. It brings the agent along even if the caller
// cleared its environment, and leaves the agent out of a program that would not survive it.
// Allocates nothing and changes no global, so a `vfork` child may use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace heaplight::agent {

/// Call once, before any ChildEnvironment.
void find_agent_path();

enum class Lookup : std::uint8_t { as_given, on_path };

class ChildEnvironment {
 public:
  ChildEnvironment(const char* program, Lookup lookup, char* const* given);

  /// How much memory `build` needs.
  [[nodiscard]] std::size_t size_bytes() const;
  [[nodiscard]] char* const* build(void* memory) const;

 private:
  char* const* given_;
  std::size_t count_ = 0;
  std::string_view preloads_;
  bool has_link_ = false;
  bool wants_agent_ = false;
  bool is_unchanged_ = true;
};

}  // namespace heaplight::agent
