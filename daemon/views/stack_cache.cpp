#include "daemon/views/stack_cache.h"

#include <algorithm>
#include <utility>

#include "daemon/profile/baseline/joined_profile.h"
#include "daemon/views/context.h"

namespace heaplight::views {
namespace {

/// All that a join changes.
profile::Profile with_tables_of(profile::Profile profile, const profile::Profile& joined) {
  profile.files = joined.files;
  profile.functions = joined.functions;
  profile.frames = joined.frames;
  profile.stacks = joined.stacks;
  profile.sites = joined.sites;
  profile.threads = joined.threads;
  profile.types = joined.types;
  profile.has_native_code = joined.has_native_code;
  profile.has_wrappers = joined.has_wrappers;
  return profile;
}

}  // namespace

std::shared_ptr<StackCache> new_stack_cache() { return std::make_shared<StackCache>(); }

template <class Answer>
std::shared_ptr<const Answer> StackCache::find(Recent<Answer>& recent, const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(recent.entries, [&](const auto& entry) { return entry.first == key; });
  if (found == recent.entries.end()) return nullptr;
  recent.entries.splice(recent.entries.begin(), recent.entries, found);
  return found->second;
}

template <class Answer>
std::shared_ptr<const Answer> StackCache::keep(Recent<Answer>& recent, Key key, Answer answer) {
  const std::scoped_lock lock(mutex_);
  const auto is_unreachable = [](const auto& entry) {
    return std::ranges::any_of(entry.first.tables, &profile::TableVersion::is_gone);
  };
  joins_.entries.remove_if(is_unreachable);
  shapes_.entries.remove_if(is_unreachable);
  alike_.entries.remove_if(is_unreachable);
  weighings_.entries.remove_if(is_unreachable);
  recent.entries.remove_if([&](const auto& entry) { return entry.first == key; });
  if (recent.entries.size() == recent.most) recent.entries.pop_back();
  return recent.entries.emplace_front(std::move(key), std::make_shared<const Answer>(std::move(answer))).second;
}

std::shared_ptr<const profile::ShownStacks> StackCache::shown_stacks(const profile::Profile& profile,
                                                                     const profile::StackShape& shape) {
  Key key{{profile.functions.version(), profile.frames.version(), profile.stacks.version()}, shape};
  key.shape.hides_native_code &= profile.has_native_code;
  if (auto known = find(shapes_, key)) return known;
  return keep(shapes_, std::move(key), profile::shown_stacks(profile, shape));
}

std::shared_ptr<const std::vector<profile::StackId>> StackCache::first_alike_stacks(const profile::Profile& profile,
                                                                                    const profile::ShownStacks& shown) {
  Key key{{profile.frames.version(), shown.stacks.version()}};
  if (auto known = find(alike_, key)) return known;
  return keep(alike_, std::move(key), profile::first_alike_stacks(profile, shown));
}

profile::Profile StackCache::joined_profile(const profile::Profile& profile, const profile::Profile& baseline,
                                            const profile::HashesOnDisk& on_disk) {
  Key key;
  for (const profile::Profile* run : {&profile, &baseline}) {
    key.tables.insert(key.tables.end(),
                      {run->files.version(), run->functions.version(), run->frames.version(), run->stacks.version(),
                       run->sites.version(), run->threads.version(), run->types.version()});
    key.line_hashes.push_back(run->line_hashes);
  }
  const auto is_unchanged = [&](const auto& seen) { return on_disk(seen.first) == seen.second; };
  if (const auto known = find(joins_, key); known && std::ranges::all_of(known->seen_on_disk, is_unchanged)) {
    return with_tables_of(profile, known->tables);
  }
  Join join;
  profile::Profile joined = profile::joined_profile(
      profile, baseline, [&](const std::string& file) { return join.seen_on_disk[file] = on_disk(file); });
  join.tables = with_tables_of({}, joined);
  keep(joins_, std::move(key), std::move(join));
  return joined;
}

std::shared_ptr<const Weighing> StackCache::weighing(const profile::ShownStacks& shown,
                                                     const std::vector<const profile::Profile*>& runs,
                                                     std::string question, const std::function<Weighing()>& weigh) {
  Key key{.tables = {shown.stacks.version()}, .question = std::move(question)};
  for (const profile::Profile* run : runs) {
    key.tables.insert(key.tables.end(), {run->sites.version(), run->types.version()});
    for (const auto& epoch : run->epochs) key.tables.push_back({epoch, 1});
    for (const profile::Metric& metric : run->metrics) key.tables.push_back({metric.table, metric.table ? 1U : 0U});
    key.question += run->outcome ? " ended" : " goes on";
  }
  if (auto known = find(weighings_, key)) return known;
  return keep(weighings_, std::move(key), weigh());
}

}  // namespace heaplight::views
