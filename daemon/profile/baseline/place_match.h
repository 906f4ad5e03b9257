// Finds where a baseline's files and lines are in a later run, which may come from another checkout.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// For a file whose lines the later run did not record: those that it had then, if they can still be known.
using HashesOnDisk = std::function<std::optional<LineHashes>(const std::string& file)>;

class PlaceMatch {
 public:
  PlaceMatch(const Profile& profile, const Profile& baseline, const HashesOnDisk& on_disk);

  /// The profile's own, and then those that only the baseline has.
  [[nodiscard]] const GrowingTable<FileId, std::string>& files() const { return files_; }
  [[nodiscard]] FileId file(FileId old_file) const { return new_files_[index(old_file)]; }

  /// 0 if it is gone. Nothing unless both versions of the file are known.
  [[nodiscard]] std::optional<std::uint32_t> line(FileId old_file, std::uint32_t old_line) const;

 private:
  void match_files(const Profile& profile, const Profile& baseline);

  GrowingTable<FileId, std::string> files_;
  std::vector<FileId> new_files_;
  std::map<FileId, std::vector<MatchedLine>> new_lines_;
};

}  // namespace heaplight::profile
