// Finds tests in source text, and the one that the user means. It builds and executes nothing.
#pragma once

#include <filesystem>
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

/// The tests of a file, or of every file below a folder except in hidden and build folders. Throws UserError.
std::vector<messages::Test> tests_under(const std::filesystem::path& path);

/// A test as the user named it.
struct TestChoice {
  std::filesystem::path file;
  std::string name;  ///< If empty, the test around `line`; if that is 0 too, the file's only test.
  std::int64_t line = 0;
  std::string build;
  bool choose_build = false;
  /// The editor's text, to which `line` refers.
  std::optional<std::string> open_text;
  std::uint64_t sample_bytes = 0;
};

struct ChosenTest {
  const runners::Runner* runner = nullptr;
  runners::TestRequest request;
  bool has_unsaved_changes = false;
};

/// Throws UserError, which lists the file's tests where that helps.
ChosenTest resolve(const TestChoice& choice);

}  // namespace heaplight::workspace
