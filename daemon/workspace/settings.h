// What heaplight.toml says about how profiles are shown. It is read afresh for each. See docs/settings.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "daemon/profile/builder.h"

namespace heaplight::workspace {

struct Settings {
  profile::CodeRules code_rules;
  std::vector<std::string> source_roots;
};

/// Its paths come out absolute. Throws UserError, which names the file and the line.
Settings read_settings(const std::filesystem::path& file);

/// Those in `project_root`, or else the nearest at or above one of `folders` or the current folder, in that order.
/// The defaults if there are none. Throws as `read_settings` does.
Settings find_settings(const std::string& project_root, const std::vector<std::string>& folders);

/// `folders`, the current folder, and the source roots of their settings: never those of a project root that a
/// profile claims.
std::vector<std::string> with_configured_roots(std::vector<std::string> folders);

profile::CodeRulesSource code_rules_from(const std::vector<std::string>& folders);

}  // namespace heaplight::workspace
