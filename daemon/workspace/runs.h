// The runs that the daemon holds in memory. Only the event loop may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "daemon/workspace/run.h"

namespace heaplight::workspace {

/// Past a bound, the ended run that was looked at longest ago is forgotten; its file stays.
class Runs {
 public:
  /// A run for the caller to start. Throws UserError if too many are live.
  std::shared_ptr<Run> add_live(std::string title);
  std::shared_ptr<Run> add_stored(std::shared_ptr<const profile::Profile> profile, std::string path);

  /// Throws UserError.
  std::shared_ptr<Run> find(const std::string& id);
  /// Newest first.
  [[nodiscard]] std::vector<std::shared_ptr<Run>> all() const;
  [[nodiscard]] messages::RunList list() const;

  void for_each(void (Run::*action)());
  /// The run must have ended.
  void forget(const std::string& id);
  /// Tells every run, those to come too.
  void set_watched(std::set<std::string> test_ids);

 private:
  struct Entry {
    std::shared_ptr<Run> run;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<Run> add(std::shared_ptr<Run> run);
  [[nodiscard]] std::size_t live_count() const;

  std::vector<Entry> entries_;  ///< Oldest first.
  std::set<std::string> watched_;
  std::uint64_t added_ = 0;
  std::uint64_t uses_ = 0;
};

}  // namespace heaplight::workspace
