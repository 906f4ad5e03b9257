// Keeps the last few answers of what rearranges and weighs a profile's stacks, which one view after another asks for.
// It goes by the tables that an answer was made from, so none is ever stale. Any thread may use it.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/baseline/place_match.h"
#include "daemon/profile/shown_stacks.h"
#include "daemon/profile/weights.h"

namespace heaplight::views {

/// The values that a query selects.
struct Weighing {
  std::shared_ptr<const profile::Weights> running_sums;
  std::int64_t whole = 0;
};

class StackCache {
 public:
  // These three answer as the functions of those names in `profile` do.
  std::shared_ptr<const profile::ShownStacks> shown_stacks(const profile::Profile& profile,
                                                           const profile::StackShape& shape);
  std::shared_ptr<const std::vector<profile::StackId>> first_alike_stacks(const profile::Profile& profile,
                                                                          const profile::ShownStacks& shown);
  profile::Profile joined_profile(const profile::Profile& profile, const profile::Profile& baseline,
                                  const profile::HashesOnDisk& on_disk);

  /// `weigh` may depend on nothing but `shown`, the sites and values of `runs`, and what `question` says.
  std::shared_ptr<const Weighing> weighing(const profile::ShownStacks& shown,
                                           const std::vector<const profile::Profile*>& runs, std::string question,
                                           const std::function<Weighing()>& weigh);

 private:
  struct Key {
    std::vector<profile::TableVersion> tables;
    profile::StackShape shape;
    std::vector<decltype(profile::Profile::line_hashes)> line_hashes;
    std::string question;

    bool operator==(const Key&) const = default;
  };

  template <class Answer>
  struct Recent {
    std::size_t most = 0;
    std::list<std::pair<Key, std::shared_ptr<const Answer>>> entries;  ///< The one used last comes first.
  };

  struct Join {
    profile::Profile tables;
    std::map<std::string, std::optional<profile::LineHashes>> seen_on_disk;
  };

  template <class Answer>
  std::shared_ptr<const Answer> find(Recent<Answer>& recent, const Key& key);
  template <class Answer>
  std::shared_ptr<const Answer> keep(Recent<Answer>& recent, Key key, Answer answer);

  std::mutex mutex_;
  // A panel asks for a tree's shape and a list's, each with and without the baseline.
  Recent<profile::ShownStacks> shapes_{4};
  Recent<std::vector<profile::StackId>> alike_{1};
  Recent<Join> joins_{1};
  // A summary alone asks for five metrics.
  Recent<Weighing> weighings_{8};
};

}  // namespace heaplight::views
