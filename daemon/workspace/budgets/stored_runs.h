// The earlier runs that a batch of tests is compared with.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

class StoredRuns {
 public:
  /// Each source is a run file, a folder with run files below it, or `pinned` or `previous` for the test's history.
  /// Reads only headers. Throws UserError.
  explicit StoredRuns(const std::vector<std::string>& sources);

  /// Null if the test has none. Since a baseline only explains, one that cannot be read is just a warning.
  /// Any thread may call it.
  [[nodiscard]] std::shared_ptr<const profile::Profile> open(const std::string& name, const std::filesystem::path& file,
                                                             std::vector<messages::Note>& warnings) const;

 private:
  struct Stored {
    std::filesystem::path path;
    std::filesystem::path test_file;  ///< As it was on the machine that made the run.
    std::int64_t start_unix_ms = 0;
  };

  void add(const std::filesystem::path& path);
  void add_folder(const std::filesystem::path& folder);
  [[nodiscard]] std::optional<std::filesystem::path> find(const std::string& name,
                                                          const std::filesystem::path& file) const;

  std::map<std::string, std::vector<Stored>> by_name_;
  std::vector<messages::BaselineKind> from_history_;
};

}  // namespace heaplight::workspace
