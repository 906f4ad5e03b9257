// Keeps the last few answers of the functions that rearrange a profile's stacks, which most queries have in common.
// It goes by the tables that an answer was made from, so none is ever stale. Any thread may use it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/baseline/place_match.h"
#include "daemon/profile/shown_stacks.h"

namespace heaplight::views {

/// Each method answers as the function of that name in `profile` does.
class StackCache {
 public:
  std::shared_ptr<const profile::ShownStacks> shown_stacks(const profile::Profile& profile,
                                                           const profile::StackShape& shape);
  std::shared_ptr<const std::vector<profile::StackId>> first_alike_stacks(const profile::Profile& profile,
                                                                          const profile::ShownStacks& shown);
  profile::Profile joined_profile(const profile::Profile& profile, const profile::Profile& baseline,
                                  const profile::HashesOnDisk& on_disk);

 private:
  struct Key {
    std::vector<profile::TableVersion> tables;
    profile::StackShape shape;
    std::vector<decltype(profile::Profile::line_hashes)> line_hashes;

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
};

}  // namespace heaplight::views
