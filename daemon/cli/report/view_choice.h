// The views of `heaplight report`, and the flags that each takes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "daemon/cli/options.h"

namespace heaplight::views {
enum class Compared : std::uint8_t;
}

namespace heaplight::cli {

enum class ViewKind : std::uint8_t {
  summary,
  flame,
  tree,
  methods,
  callers,
  callees,
  functions,
  types,
  sizes,
  lines,
  graph,
  peek,
  source,
  disasm,
  timeline,
  collections,
  classes
};

/// What `--function` means to a view. It means nothing to one that shows no stacks.
enum class FunctionRole : std::uint8_t { subject, narrows_stacks, none };

struct NamedView {
  std::string_view name;
  ViewKind kind;
  /// Which of the flags that only some views have it takes.
  std::string_view flags;
  views::Compared compared{};  ///< By default, functions.
  FunctionRole function_role = FunctionRole::narrows_stacks;
};

/// Throws UserError if there is no such view, or it does not take all of the flags.
const NamedView& choose_view(const ReportOptions& options);

/// What `--view` accepts, with commas between.
std::string view_names();

bool narrows_stacks(const ReportOptions& options);

}  // namespace heaplight::cli
