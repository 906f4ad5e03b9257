#include "daemon/workspace/editing/baselines.h"

#include <algorithm>
#include <utility>

#include "daemon/workspace/history/history.h"
#include "daemon/workspace/recording.h"

namespace heaplight::workspace {

Baselines::SharedProfile Baselines::find(const std::string& test_id, messages::BaselineKind kind,
                                         const profile::Profile& profile, const EditorState& editor) {
  const auto entry = test_id.empty() ? std::nullopt : find_baseline(test_id, kind, profile.start_unix_ms);
  if (!entry) return nullptr;
  SharedProfile baseline = kept(test_id, entry->start_unix_ms);
  if (!baseline) baseline = load_profile(entry->path, editor.editor_paths, editor.folders);
  keep(test_id, baseline);
  return baseline;
}

void Baselines::keep(const std::string& test_id, SharedProfile profile) {
  constexpr std::size_t most_kept = 8;
  const std::scoped_lock lock(mutex_);
  std::erase_if(kept_, [&](const Kept& kept) { return kept.profile == profile; });
  kept_.push_front({test_id, std::move(profile)});
  if (kept_.size() > most_kept) kept_.pop_back();
}

void Baselines::clear() {
  const std::scoped_lock lock(mutex_);
  kept_.clear();
}

Baselines::SharedProfile Baselines::kept(const std::string& test_id, std::int64_t start_unix_ms) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      kept_, [&](const Kept& kept) { return kept.test_id == test_id && kept.profile->start_unix_ms == start_unix_ms; });
  return found != kept_.end() ? found->profile : nullptr;
}

}  // namespace heaplight::workspace
