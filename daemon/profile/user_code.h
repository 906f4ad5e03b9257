// Tells the user's own code from other people's, by names and paths alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

/// In a pattern, `*` stands for any text. A path pattern also covers all that is under the folders it fits.
struct CodePatterns {
  std::vector<std::string> paths;
  std::vector<std::string> functions;
};

/// What the user has said about their code.
struct CodeRules {
  CodePatterns included;
  CodePatterns excluded;  ///< These win over `included`.
  std::vector<std::string> wrappers;
  /// Where the user works. A folder above one of these vendors nothing, even if it is called `external`.
  std::vector<std::string> working_folders;
};

/// Either folder may be empty.
struct UserCode {
  std::string project_root;
  std::string build_folder;
  CodeRules rules;

  /// Whether a function is the user's own: not the system's, nor vendored, fetched or generated.
  /// `file` is where the user knows its source, and `recorded_file` where the compiler did.
  [[nodiscard]] bool holds(const Function& function, std::string_view file, std::string_view recorded_file,
                           bool is_system) const;
  [[nodiscard]] bool is_wrapper(const Function& function) const;
};

/// Whether a source file, executable or library is neither installed nor fetched. `project_root` may be empty.
bool is_user_path(std::string_view path, std::string_view project_root);

}  // namespace heaplight::profile
