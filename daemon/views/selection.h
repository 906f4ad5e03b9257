// A query applied to a profile. Every view starts here, so what is added to Query reaches them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/call_tree.h"
#include "daemon/profile/profile.h"
#include "daemon/profile/shown_stacks.h"
#include "daemon/views/context.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// 0 if `whole` is.
double percent(std::int64_t part, std::int64_t whole);
/// Nothing if `before` is 0.
std::optional<double> change_percent(std::int64_t value, std::int64_t before);

/// What a view compares with the context's baseline. If the baseline does not know that, nothing is compared.
enum class Compared : std::uint8_t { functions, lines, types, nothing };

/// How a view wants its stacks, beyond what the query says.
struct Presentation {
  /// What Just My Code does. Lists charge external code to the user's, and trees show where it is.
  profile::ExternalCode external_code = profile::ExternalCode::folded;
  bool folds_recursion = false;
  Compared compared = Compared::functions;
};

constexpr Presentation as_list_of(Compared compared) {
  return {.external_code = profile::ExternalCode::charged, .compared = compared};
}
inline constexpr Presentation as_list = as_list_of(Compared::functions);

class Selection {
 public:
  /// Throws UserError for what the profile does not know, and Cancelled. The context must outlive it.
  Selection(const profile::Profile& recorded, const std::optional<messages::Query>& query, const Context& context,
            Presentation presentation = {});
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  /// The profile with its stacks as the query shows them. Its sites still name the recorded stacks: see `stack_of`.
  /// In a comparison it holds the baseline too, so the ids in a view's sums are valid only here.
  [[nodiscard]] const profile::Profile& profile() const { return shown_; }
  [[nodiscard]] const profile::ShownStacks& stacks() const { return *stacks_; }
  [[nodiscard]] profile::StackId stack_of(std::size_t site) const {
    return stacks_->of_recorded[profile::index(shown_.sites[static_cast<profile::SiteId>(site)].stack)];
  }
  [[nodiscard]] const Context& context() const { return context_; }

  /// Whether weights have the baseline's values, and costs their changes.
  [[nodiscard]] bool compares() const { return baseline_metric_ != nullptr; }

  [[nodiscard]] const profile::Metric& metric() const { return metric_; }
  /// What shares are shares of: all that is selected, whatever the filter, with negative values made positive.
  [[nodiscard]] std::int64_t whole() const { return whole_; }
  /// Whether the time range, if there is one, reaches the end of the run.
  [[nodiscard]] bool reaches_the_end() const { return epochs_.end == shown_.epochs.size(); }

  /// By site, and 0 for those that the query leaves out.
  [[nodiscard]] std::vector<std::int64_t> site_values(const profile::Metric& metric) const;
  [[nodiscard]] std::int64_t total(const profile::Metric& metric) const;
  /// Of what the query selects in the baseline. Nothing unless it compares, and the baseline knows that metric.
  [[nodiscard]] std::optional<std::int64_t> baseline_total(const profile::Metric& metric) const;
  [[nodiscard]] const profile::Weights& site_weights() const { return site_weights_ ? *site_weights_ : weigh_sites(); }
  /// The selection must outlive it.
  [[nodiscard]] profile::CallTree call_tree() const { return {shown_, *stacks_, running_sums_}; }
  /// With other weights for the sites.
  [[nodiscard]] profile::CallTree call_tree(const profile::Weights& by_site) const;
  /// With a filter, only the stacks that match weigh something.
  [[nodiscard]] profile::CallTree matching_call_tree() const;

  [[nodiscard]] bool has_filter() const { return !filter_.empty(); }
  /// Both are false when there is no filter.
  [[nodiscard]] bool matches(profile::FunctionId function) const { return matches_[profile::index(function)]; }
  [[nodiscard]] bool matches(const std::string& name) const;
  /// By stack: whether it or one of its callers matches.
  [[nodiscard]] std::vector<bool> stacks_that_match() const;
  /// By stack: whether something that it calls matches, and weighs something in `tree`.
  [[nodiscard]] std::vector<bool> stacks_that_lead_to_a_match(const profile::CallTree& tree) const;

  /// The source line is that of `frame`, if it has one.
  [[nodiscard]] messages::FunctionInfo describe(profile::FunctionId function, profile::FrameId frame) const;
  [[nodiscard]] messages::Costs costs(const profile::Weight& self, const profile::Weight& total) const;

 private:
  void select_sites(const profile::Profile& recorded, const messages::Query& query);
  /// By the baseline's site.
  [[nodiscard]] std::vector<std::int64_t> baseline_values(const profile::Metric& old_metric) const;
  const profile::Weights& weigh_sites() const;
  [[nodiscard]] std::shared_ptr<const profile::Weights> running_sums_of(const profile::Weights& by_site) const;
  void weigh_stacks(const messages::Query& query);

  const Context& context_;
  const profile::Metric* baseline_metric_;
  std::size_t own_sites_;  ///< The baseline's come after these.
  profile::Profile shown_;
  std::shared_ptr<const profile::ShownStacks> stacks_;
  const profile::Metric& metric_;
  const profile::Metric* bytes_;
  const profile::Metric* objects_;
  profile::EpochRange epochs_;
  std::vector<bool> is_selected_;                         ///< By site. Empty if all are.
  mutable std::optional<profile::Weights> site_weights_;  ///< Few views need them once the cache has the sums.
  std::shared_ptr<const profile::Weights> running_sums_;
  std::int64_t whole_ = 0;
  std::string filter_;
  std::vector<bool> matches_;
};

/// Whether `by_stack` is true for any of the node's stacks.
bool any_member(const profile::CallNode& node, const std::vector<bool>& by_stack);

}  // namespace heaplight::views
