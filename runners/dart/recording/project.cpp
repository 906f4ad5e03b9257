#include "runners/dart/recording/project.h"

#include <algorithm>
#include <array>

#include "protocol/percent_coding.h"
#include "runners/dart/recording/calls.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {

bool Project::owns(std::string_view uri, const fs::path& file) const {
  if (is_system(uri, file)) return false;
  if (!package.empty() && uri.starts_with(package)) return true;
  // Hidden folders hold what tools have fetched or generated, as .pub-cache and .dart_tool do.
  return lies_in(file, root) && !contains(file.native().substr((root / "").native().size() - 1), "/.");
}

bool Project::is_system(std::string_view uri, const fs::path& file) const {
  constexpr std::array prefixes{"dart:",
                                "org-dartlang-sdk:",
                                "package:test/",
                                "package:test_api/",
                                "package:test_core/",
                                "package:matcher/",
                                "package:stack_trace/"};
  return lies_in(file, wrapper_folder) ||
         std::ranges::any_of(prefixes, [&](const char* prefix) { return uri.starts_with(prefix); });
}

fs::path file_of(std::string_view uri) {
  constexpr std::string_view scheme = "file://";
  if (!uri.starts_with(scheme)) return {};
  const fs::path file = percent_decoded(uri.substr(scheme.size()));
  // A project's root is a real path, and the VM keeps the links through which it was given a file.
  std::error_code error;
  const fs::path folder = fs::canonical(file.parent_path(), error);
  return error ? file : folder / file.filename();
}

std::vector<fs::path> files_of(const std::vector<std::string>& uris, const std::string& isolate, VmService& vm) {
  const Json reply = ask_isolate(vm, isolate, "lookupResolvedPackageUris", {{"uris", uris}});
  const Json& resolved = field(reply, "uris");
  std::vector<fs::path> files;
  for (std::size_t index = 0; index < uris.size(); ++index) {
    const bool is_resolved = resolved.is_array() && index < resolved.size() && resolved[index].is_string();
    files.push_back(file_of(is_resolved ? resolved[index].get<std::string>() : uris[index]));
  }
  return files;
}

Project project_of(const Json& isolate, const fs::path& working_root, VmService& vm) {
  Project project{.root = working_root};
  const std::string uri = text_field(field(isolate, "rootLib"), "uri");
  if (uri.empty()) return project;
  if (uri.starts_with("package:")) project.package = uri.substr(0, uri.find('/')) + '/';
  const fs::path file = files_of({uri}, text_field(isolate, "id"), vm).front();
  if (!file.is_absolute()) return project;
  std::error_code error;
  for (fs::path folder = file.parent_path(); folder != folder.root_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "pubspec.yaml", error)) {
      project.root = folder;
      return project;
    }
  }
  if (!lies_in(file, working_root)) project.root = file.parent_path();
  return project;
}

}  // namespace heaplight::runners::dart
