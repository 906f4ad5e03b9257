#include "daemon/views/function_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "daemon/profile/managed_names.h"
#include "daemon/views/function_lookup.h"
#include "daemon/views/rows.h"
#include "daemon/views/run_info.h"
#include "daemon/views/selection.h"
#include "daemon/views/sums.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

using messages::FunctionViewParams;
using messages::ListingLine;
using messages::ListingRow;
using profile::CallTree;
using profile::FunctionId;
using profile::index;
using profile::Profile;

constexpr std::int64_t default_limit = 10;
/// How many lines to show around one that costs something, and the longest stretch without costs that is shown whole.
constexpr std::int64_t margin_lines = 3;
constexpr std::int64_t longest_gap_lines = 30;

/// Largest first, by their own cost.
std::vector<FunctionSum> functions_asked_for(const Selection& selection, std::vector<FunctionSum> sums,
                                             const FunctionViewParams& params) {
  const Profile& profile = selection.profile();
  if (params.function) sums = {sums[index(find_function(profile, *params.function))]};
  std::erase_if(sums, [&](const FunctionSum& sum) {
    return sum.total.is_zero() || (!params.function && selection.has_filter() && !selection.matches(sum.function));
  });
  std::ranges::sort(sums, RowOrder(messages::SortColumn::self, false), [&](const FunctionSum& sum) {
    return SortValues(profile.functions[sum.function], sum.self, sum.total);
  });
  return sums;
}

Page page_of(const Selection& selection, const FunctionViewParams& params) {
  return Page({.limit = params.limit || selection.has_filter() ? params.limit : default_limit});
}

/// Puts the user's functions first, by what they and the library code below them cost.
void put_user_code_first(std::vector<FunctionSum>& sums, const Profile& profile, const CallTree& tree) {
  if (sums.size() < 2) return;
  const std::vector<profile::FrameId> frames = profile::innermost_user_frames(profile);
  std::vector<std::int64_t> charged(profile.functions.size());
  for (std::size_t i = 1; i < frames.size(); ++i) {
    charged[index(profile.frames[frames[i]].function)] += tree.self(static_cast<profile::StackId>(i)).magnitude;
  }
  std::ranges::stable_sort(sums, std::greater(), [&](const FunctionSum& sum) { return charged[index(sum.function)]; });
}

ListingLine with_costs(ListingLine line, const Sum& sum, const Selection& selection) {
  line.self += sum.self.value;
  line.total += sum.total.value;
  line.percent = percent(line.total, selection.whole());
  return line;
}

/// The lines of one file: each that has costs, what lies between them and a few around.
void list_file(ListingRow& row, const Selection& selection, const profile::Function& function, profile::FileId file,
               const std::map<std::int64_t, Sum>& costs) {
  const std::string& path = selection.profile().files[file];
  const std::shared_ptr<const SourceText> text = selection.context().source_text(path);
  if (!row.problem) row.problem = text->problem;
  std::int64_t listed = 0;
  const auto list_text = [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t number = std::max(first, listed + 1); number <= std::min(last, std::ssize(text->lines));
         ++number) {
      row.lines.push_back({text->line(listed = number), messages::SourceLine{path, number}});
    }
  };
  const std::int64_t definition = function.file == file ? function.line : 0;
  const bool starts_at_definition = definition > 0 && definition <= costs.begin()->first;
  if (starts_at_definition) {
    listed = definition - 1;
    list_text(definition, std::min(definition, costs.begin()->first - 1));
  }
  for (const auto& [number, sum] : costs) {
    const bool is_near = (listed > 0 || starts_at_definition) && number - listed <= longest_gap_lines;
    if (!is_near && listed > 0) list_text(listed + 1, listed + margin_lines);
    list_text(is_near ? listed + 1 : number - margin_lines, number - 1);
    row.lines.push_back(with_costs({text->line(listed = number), messages::SourceLine{path, number}}, sum, selection));
    for (const profile::Remark* remark : selection.profile().remarks_at(file, static_cast<std::uint32_t>(number))) {
      auto& remarks = row.lines.back().remarks;
      (remarks ? *remarks : remarks.emplace()).push_back(remark->text);
    }
  }
  list_text(listed + 1, listed + margin_lines);
}

void list_source(ListingRow& row, const Selection& selection, const profile::Function& function,
                 const std::vector<FrameSum>& frames) {
  std::map<profile::FileId, std::map<std::int64_t, Sum>> by_file;
  for (const FrameSum& sum : frames) {
    const profile::Frame& frame = selection.profile().frames[sum.frame];
    if (frame.file != profile::FileId::unknown && frame.line > 0) by_file[frame.file][frame.line] = sum;
  }
  for (const auto& [file, costs] : by_file) list_file(row, selection, function, file, costs);
  if (by_file.empty() && selection.compares() && row.total == 0) {
    row.problem = {messages::NoteLevel::info, fmt::format("The lines of {} that allocated are gone.", function.label),
                   "Open the baseline to see them."};
  } else if (by_file.empty()) {
    row.problem = {messages::NoteLevel::info, fmt::format("The profile has no source lines for {}.", function.label),
                   profile::is_assembly(function.module) ? "Put its portable PDB beside the assembly and profile again."
                                                         : "Build it with debug information (-g) and profile again."};
  }
}

void list_instructions(ListingRow& row, const Selection& selection, const profile::Function& function,
                       const std::vector<FrameSum>& frames) {
  std::map<std::uint64_t, FrameSum> unplaced;
  for (const FrameSum& sum : frames) unplaced[selection.profile().frames[sum.frame].address] = sum;
  unplaced.erase(0);
  if (unplaced.empty()) {
    row.problem = {messages::NoteLevel::info, fmt::format("The profile has no addresses for {}.", function.label),
                   "See the source view."};
    return;
  }
  std::vector<std::uint64_t> addresses;
  addresses.reserve(unplaced.size());
  for (const auto& [address, sum] : unplaced) addresses.push_back(address);
  const MachineCode code = selection.context().machine_code(function, addresses);
  row.problem = code.problem;

  messages::SourceLine current;
  for (const Instruction& instruction : code.instructions) {
    if (instruction.source && (instruction.source->line != current.line || instruction.source->file != current.file)) {
      current = *instruction.source;
      row.lines.push_back({selection.context().code_at(current).value_or(""), current});
    }
    ListingLine line{instruction.text, instruction.source, fmt::format("{:#x}", instruction.address)};
    // A caller's address is anywhere within its call instruction.
    for (auto cost = unplaced.lower_bound(instruction.address);
         cost != unplaced.end() && cost->first - instruction.address < instruction.size_bytes;
         cost = unplaced.erase(cost)) {
      line = with_costs(std::move(line), cost->second, selection);
    }
    row.lines.push_back(std::move(line));
  }
  for (const auto& [address, sum] : unplaced) {
    const auto source = selection.describe(selection.profile().frames[sum.frame].function, sum.frame).source;
    row.lines.push_back(with_costs({"", source, fmt::format("{:#x}", address)}, sum, selection));
  }
}

messages::Listing listing(const Profile& recorded, const FunctionViewParams& params, const Context& context,
                          FrameGrouping grouping, decltype(list_source) list_lines) {
  // The addresses of two builds have nothing to do with each other.
  const Compared compared = grouping == FrameGrouping::function_and_address ? Compared::nothing : Compared::functions;
  const Selection selection(recorded, params.query, context, as_list_of(compared));
  const Profile& profile = selection.profile();
  const CallTree tree = selection.call_tree();
  std::vector<FunctionSum> sums = functions_asked_for(selection, sum_by_function(selection.profile(), tree), params);
  put_user_code_first(sums, selection.profile(), tree);
  context.throw_if_cancelled();
  std::vector<std::vector<FrameSum>> frames(profile.functions.size());
  for (const FrameSum& sum : sum_by_frames(selection.profile(), tree, grouping)) {
    frames[index(profile.frames[sum.frame].function)].push_back(sum);
  }

  messages::Listing result{.metric = selection.metric().name, .row_count = std::ssize(sums)};
  for (const FunctionSum& sum : page_of(selection, params).of(sums)) {
    context.throw_if_cancelled();
    result.rows.push_back({selection.describe(sum.function, sum.frame), selection.costs(sum.self, sum.total)});
    list_lines(result.rows.back(), selection, profile.functions[sum.function], frames[index(sum.function)]);
  }
  return result;
}

}  // namespace

messages::Peek peek(const Profile& profile, const FunctionViewParams& params, const Context& context) {
  const Selection selection(profile, params.query, context);
  const CallTree tree = selection.call_tree();
  const std::vector<FunctionSum> all = sum_by_function(selection.profile(), tree);
  std::vector<FunctionSum> sums = functions_asked_for(selection, all, params);
  context.throw_if_cancelled();

  messages::Peek result{.metric = selection.metric().name, .row_count = std::ssize(sums)};
  std::map<FunctionId, std::size_t> row_of;
  std::vector<bool> has_row(all.size());
  for (const FunctionSum& sum : page_of(selection, params).of(sums)) {
    has_row[index(sum.function)] = true;
    row_of[sum.function] = result.rows.size();
    result.rows.push_back({selection.describe(sum.function, sum.frame), selection.costs(sum.self, sum.total)});
  }
  for (const CallSum& call : sum_by_call(selection.profile(), tree, std::vector(all.size(), true), has_row)) {
    const auto add = [&](FunctionId function, FunctionId neighbour,
                         std::vector<messages::PeekCall> messages::PeekRow::* side) {
      const auto found = row_of.find(function);
      if (found == row_of.end()) return;
      (result.rows[found->second].*side)
          .push_back({selection.describe(neighbour, all[index(neighbour)].frame), selection.costs({}, call.total),
                      percent(call.total.value, all[index(function)].total.magnitude), call.is_inlined});
    };
    add(call.callee, call.caller, &messages::PeekRow::callers);
    add(call.caller, call.callee, &messages::PeekRow::callees);
  }
  return result;
}

messages::Listing source_listing(const Profile& profile, const FunctionViewParams& params, const Context& context) {
  require_lines(profile);
  return listing(profile, params, context, FrameGrouping::function_and_line, list_source);
}

messages::Listing disassembly(const Profile& profile, const FunctionViewParams& params, const Context& context) {
  if (!profile.has_addresses && profile.has_frames()) {
    throw UserError("This profile has no addresses of instructions, so there is nothing to disassemble.",
                    "Use the source view or the methods view.");
  }
  return listing(profile, params, context, FrameGrouping::function_and_address, list_instructions);
}

}  // namespace heaplight::views
