// Finds tests in source text, and the one that the user means. It builds and executes nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/generated/messages.h"
#include "runners/runner.h"

namespace heaplight::workspace {

/// A source file as clean UTF-8, whatever its encoding. Throws UserError.
std::string read_source(const std::filesystem::path& file);

/// Empty for a kind of file that no runner knows.
std::vector<messages::Test> tests_in_text(const std::filesystem::path& file, std::string_view text);

/// The files below a folder that a runner knows, except in hidden and build folders, sorted. Links to folders are not
/// followed, since they may form a cycle. Throws UserError.
std::vector<std::filesystem::path> source_files_under(const std::filesystem::path& root);

/// The tests of a file, or of those files. Throws UserError.
std::vector<messages::Test> tests_under(const std::filesystem::path& path);

/// The entry points of a file, which `tests_in_text` leaves out.
std::vector<messages::Test> programs_in_text(const std::filesystem::path& file, std::string_view text);

/// As in runners::Launch.
using EditorSettings = std::map<std::string, std::vector<std::string>>;
/// Waits for the editor to tell its settings, but not for long, nor once `is_stopped`. Nothing if it stayed silent.
using AskedSettings = std::function<std::optional<EditorSettings>(const std::function<bool()>& is_stopped)>;

/// What the user gave for this one run. Each overrides heaplight.toml, but the two plain lists add to it.
struct LaunchChoice {
  std::optional<std::vector<std::string>> arguments;
  std::vector<std::string> environment;  ///< NAME=VALUE
  std::optional<std::string> working_folder;
  std::optional<std::int64_t> timeout_ms;
  std::optional<std::vector<std::string>> build_flags;
  std::optional<bool> warm_up;
  std::vector<std::string> traced_types;
  EditorSettings editor_settings;
};

/// A test or an entry point as the user named it.
struct TestChoice {
  std::filesystem::path file;
  std::string name;  ///< If empty, the test around `line`; if that is 0 too, the file's only test.
  std::int64_t line = 0;
  std::string build;
  bool choose_build = false;
  /// The editor's text, to which `line` refers.
  std::optional<std::string> open_text;
  std::uint64_t sample_bytes = 0;  ///< 1 records every allocation; 0 leaves it to the settings, and then the runner.
  LaunchChoice launch;
};

struct ChosenTest {
  const runners::Runner* runner = nullptr;
  runners::TestRequest request;
  bool has_unsaved_changes = false;
};

/// Applies the settings too. Throws UserError, which lists the file's tests where that helps.
ChosenTest resolve(TestChoice choice);

/// The same for a file as a whole, as Runner::list_tests wants it.
ChosenTest resolve_file(const std::filesystem::path& file, EditorSettings editor_settings = {});

/// Runner::profile_test, held to the launch's timeout.
void profile_chosen(const ChosenTest& test, runners::RunHost& host);

}  // namespace heaplight::workspace
