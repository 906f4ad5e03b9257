// A build's targets and sources, from CMake's File API.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace heaplight::runners::native::cmake {

/// Sources that are compiled alike.
struct CompileGroup {
  std::string flags;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::filesystem::path> sources;
};

struct Target {
  enum class Kind : std::uint8_t { executable, library, objects, other };

  std::string id;
  std::string name;
  Kind kind = Kind::other;
  std::filesystem::path artifact;
  std::filesystem::path binary_folder;
  std::vector<CompileGroup> groups;
  /// Headers, and the sources of a unity build.
  std::vector<std::filesystem::path> other_sources;
  std::string link_flags;                 ///< The libraries too.
  std::vector<std::size_t> dependencies;  ///< Among the targets of its configuration.
};

struct Configuration {
  std::string name;
  std::vector<Target> targets;
};

struct CodeModel {
  std::filesystem::path source_folder;  ///< As CMake spells it, and so as debug information does.
  std::vector<Configuration> configurations;
  std::vector<std::filesystem::path> list_files;  ///< All that CMake read, but for its own and what it generated.
};

/// The target itself, and then what it depends on, nearest first.
std::vector<const Target*> closure_of(const Target& target, const Configuration& configuration);

/// Asks CMake for a model whenever it generates this build from now on.
void add_query(const std::filesystem::path& build);

/// Null unless there is a model, and CMake has generated it since its inputs last changed.
std::shared_ptr<const CodeModel> read_current_model(const std::filesystem::path& build);

/// Whatever CMake generated last. For right after it has run, when no clock can be in doubt.
std::shared_ptr<const CodeModel> read_model(const std::filesystem::path& build);

/// Whether `file` may have come into its folder after CMake last ran, and so after a glob looked there.
bool may_be_new_to(const std::filesystem::path& build, const std::filesystem::path& file);

}  // namespace heaplight::runners::native::cmake
