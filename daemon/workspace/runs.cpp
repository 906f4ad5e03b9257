#include "daemon/workspace/runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace heaplight::workspace {
namespace {

constexpr std::size_t most_live_runs = 32;
constexpr std::size_t most_ended_runs = 20;

}  // namespace

std::shared_ptr<Run> Runs::add_live(std::string title) {
  if (live_count() >= most_live_runs) {
    throw UserError(fmt::format("{} runs are under way already.", most_live_runs), "Stop one, or wait for one to end.");
  }
  return add(std::make_shared<Run>(std::to_string(++added_), std::move(title)));
}

std::shared_ptr<Run> Runs::add_stored(std::shared_ptr<const profile::Profile> profile, std::string path) {
  return add(std::make_shared<Run>(std::to_string(++added_), std::move(profile), std::move(path)));
}

std::shared_ptr<Run> Runs::add(std::shared_ptr<Run> run) {
  while (entries_.size() - live_count() >= most_ended_runs) {
    entries_.erase(std::ranges::min_element(
        entries_, {}, [](const Entry& entry) { return std::pair(!entry.run->has_ended(), entry.last_use); }));
  }
  run->set_watched(watched_);
  return entries_.emplace_back(Entry{std::move(run), ++uses_}).run;
}

std::shared_ptr<Run> Runs::find(const std::string& id) {
  const auto found = std::ranges::find(entries_, id, [](const Entry& entry) { return entry.run->id(); });
  if (found == entries_.end()) {
    throw UserError(fmt::format("There is no run `{}`; only the {} most recently used are kept.", id, most_ended_runs),
                    "Open its run file, or run the test again.");
  }
  found->last_use = ++uses_;
  return found->run;
}

std::vector<std::shared_ptr<Run>> Runs::all() const {
  std::vector<std::shared_ptr<Run>> runs;
  runs.reserve(entries_.size());
  for (const Entry& entry : entries_) runs.push_back(entry.run);
  std::ranges::reverse(runs);
  return runs;
}

messages::RunList Runs::list() const {
  messages::RunList list;
  for (const std::shared_ptr<Run>& run : all()) list.runs.push_back(run->info());
  return list;
}

void Runs::for_each(void (Run::*action)()) {
  for (const Entry& entry : entries_) (*entry.run.*action)();
}

void Runs::forget(const std::string& id) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.run->id() == id; });
}

void Runs::set_watched(std::set<std::string> test_ids) {
  watched_ = std::move(test_ids);
  for (const Entry& entry : entries_) entry.run->set_watched(watched_);
}

std::size_t Runs::live_count() const {
  return std::ranges::count_if(entries_, [](const Entry& entry) { return !entry.run->has_ended(); });
}

}  // namespace heaplight::workspace
