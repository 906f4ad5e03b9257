// Turns the runtime's stacks into functions, frames, stacks, types and sites, and emits each once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "runners/go/analysis/escapes.h"
#include "runners/go/package.h"
#include "runners/go/recording/agent_link.h"
#include "runners/go/recording/instrumentation.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

class Catalog {
 public:
  Catalog(const std::filesystem::path& executable, const BuildSetup& setup, Scope scope);
  ~Catalog();
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  [[nodiscard]] bool knows_types() const;

  void hear_start(Message started);
  void hear_place(Message place);
  void hear_older_goroutine(Message goroutine);

  /// 0 for allocations that are no part of the profile. `stack` is a bucket's.
  std::uint32_t site_of(std::span<const std::uint64_t> stack, std::uint64_t block_bytes);
  void emit_new(RunHost& host);

  /// The user's lines that allocate by themselves, or through what was inlined into them.
  [[nodiscard]] const LinesByFile& allocating_lines() const;
  /// The functions of goroutines from before the test, in which sites have their root.
  [[nodiscard]] const std::set<std::string>& older_goroutines() const;
  [[nodiscard]] bool has_cut_stacks() const;
  /// Whether a site has blocks of the size in which the runtime packs tiny objects.
  [[nodiscard]] bool has_tiny_blocks() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::go
