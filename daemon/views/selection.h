// A query applied to a profile. Every view starts here, so what is added to Query reaches them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "daemon/profile/call_tree.h"
#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// 0 if `whole` is.
double percent(std::int64_t part, std::int64_t whole);

class Selection {
 public:
  /// Throws UserError for an unknown metric. The profile must outlive it.
  Selection(const profile::Profile& profile, const std::optional<messages::Query>& query);

  [[nodiscard]] const profile::Metric& metric() const { return metric_; }
  /// By stack.
  [[nodiscard]] std::vector<profile::Weight> weights() const;

  [[nodiscard]] bool has_filter() const { return !matches_.empty(); }
  /// False for every function when there is no filter.
  [[nodiscard]] bool matches(profile::FunctionId function) const;
  /// By stack: whether it or one of its callers matches.
  [[nodiscard]] std::vector<bool> stacks_that_match() const;
  /// By stack: whether something that it calls matches, and weighs something in `tree`.
  [[nodiscard]] std::vector<bool> stacks_that_lead_to_a_match(const profile::CallTree& tree) const;

  /// The source line is that of `frame`, if it has one.
  [[nodiscard]] messages::FunctionInfo describe(profile::FunctionId function, profile::FrameId frame) const;
  [[nodiscard]] messages::Costs costs(const profile::Weight& self, const profile::Weight& total) const;

 private:
  const profile::Profile& profile_;
  const profile::Metric& metric_;
  const profile::Metric* bytes_;
  const profile::Metric* objects_;
  std::vector<bool> matches_;
};

/// Whether `by_stack` is true for any of the node's stacks.
bool any_member(const profile::CallNode& node, const std::vector<bool>& by_stack);

/// The rows that a request wants, from `begin` to just before `end`.
struct Page {
  /// Throws UserError for a negative offset or limit.
  explicit Page(const messages::PageParams& params);

  std::size_t begin;
  std::size_t end;
};

}  // namespace heaplight::views
