// The profiles of a test's history, with the last few kept in memory: each view of a comparison wants one again.
// Any thread may use it.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "daemon/profile/profile.h"
#include "daemon/workspace/editing/current_files.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

class Baselines {
 public:
  using SharedProfile = std::shared_ptr<const profile::Profile>;

  /// Null if the test's history has no such run for `profile`. Throws UserError.
  SharedProfile find(const std::string& test_id, messages::BaselineKind kind, const profile::Profile& profile,
                     const EditorState& editor);
  /// Saves reading the file of a run that has just ended.
  void keep(const std::string& test_id, SharedProfile profile);
  /// For when the settings that shape a profile have changed.
  void clear();

 private:
  struct Kept {
    std::string test_id;
    SharedProfile profile;
  };

  SharedProfile kept(const std::string& test_id, std::int64_t start_unix_ms);

  std::mutex mutex_;
  std::deque<Kept> kept_;  ///< The last used first.
};

}  // namespace heaplight::workspace
