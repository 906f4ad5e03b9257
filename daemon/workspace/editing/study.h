// All that the marks need of an ended run, worked out once. It reads files, so it is not for the event loop.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/views/marks/line_costs.h"
#include "daemon/workspace/editing/baselines.h"
#include "daemon/workspace/editing/current_files.h"
#include "daemon/workspace/run.h"

namespace heaplight::workspace {

struct StudiedFile {
  Version version;  ///< To which the lines refer.
  /// The run did not record the file, and it has been written since.
  bool is_newer_than_run = false;
  views::FileCosts lines;
};

struct Study {
  messages::RunInfo info;
  std::shared_ptr<const profile::Profile> profile;
  std::optional<std::string> trusted_folder;
  /// The user's, by real path. A line that only the baseline has is among them, with zeros.
  std::map<std::filesystem::path, StudiedFile> files;
};

/// Newest first.
using Studies = std::vector<std::shared_ptr<const Study>>;

/// Also gives the run its standing. It must have a profile.
std::shared_ptr<const Study> study_run(Run& run, Baselines& baselines, EditorState editor);

/// By real path: the files that the run recorded.
std::map<std::filesystem::path, Version> recorded_versions(const profile::Profile& profile);

}  // namespace heaplight::workspace
