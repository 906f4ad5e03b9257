#include "daemon/workspace/source_files.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "daemon/workspace/settings.h"
#include "protocol/file.h"
#include "protocol/limits.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using views::SourceText;

constexpr std::uintmax_t most_kept_bytes = 64 << 20;
constexpr std::size_t longest_line_bytes = 1000;

std::vector<std::string> toolchain_folders() {
  std::vector<std::string> folders{"/usr/include", "/usr/local/include", "/usr/lib", "/usr/lib64", "/usr/local/lib",
                                   "/usr/src",
                                   // Debian links the second to a folder of its own.
                                   "/usr/local/go/src", "/usr/lib/go/src"};
  constexpr std::pair<const char*, const char*> below_variables[] = {{"GOROOT", "src"},
                                                                     {"GOMODCACHE", ""},
                                                                     {"GOPATH", "pkg/mod"},
                                                                     {"HOME", "go/pkg/mod"},
                                                                     {"CONDA_PREFIX", "include"}};
  for (const auto& [variable, below] : below_variables) {
    const char* const value = std::getenv(variable);
    if (value != nullptr && *value == '/') folders.push_back(fs::path(value) / below);
  }
  return folders;
}

}  // namespace

SourceFiles::SourceFiles(std::vector<std::string> folders, std::int64_t run_start_unix_ms)
    : folders_(std::move(folders)), run_start_unix_ms_(run_start_unix_ms) {}

std::shared_ptr<const SourceText> SourceFiles::text(const std::string& file) {
  if (kept_bytes_ > most_kept_bytes) {
    texts_.clear();
    kept_bytes_ = 0;
  }
  std::shared_ptr<const SourceText>& kept = texts_[file];
  if (!kept) kept = std::make_shared<const SourceText>(read(file));
  return kept;
}

bool SourceFiles::is_allowed(const fs::path& real) {
  if (!real_roots_) {
    std::error_code error;
    real_roots_.emplace();
    for (const std::vector<std::string>& roots : {with_configured_roots(folders_), toolchain_folders()}) {
      for (const std::string& root : roots) {
        if (const fs::path real_root = fs::canonical(root, error); !error) real_roots_->push_back(real_root / "");
      }
    }
  }
  // A compiler's own headers, wherever it is installed.
  return real.native().find("/include/c++/") != std::string::npos ||
         std::ranges::any_of(*real_roots_, [&](const std::string& root) { return real.native().starts_with(root); });
}

std::string SourceFiles::content(const std::string& file) {
  const std::string name_its_folder =
      "Name the folder that holds it with --source-root, or under `source.roots` in heaplight.toml.";
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  if (error || !fs::is_regular_file(real, error))
    throw UserError(fmt::format("There is no source file {}.", file), name_its_folder);
  if (!is_allowed(real)) {
    throw UserError(fmt::format("{} is outside the workspace and the source roots, so it was not read.", file),
                    name_its_folder);
  }
  const std::string bytes = InputFile(real).read(limits::source_file_bytes + 1);
  if (bytes.size() > limits::source_file_bytes)
    throw UserError(fmt::format("{} is too large to show.", file), "Open it in an editor.");
  std::string text = decode_text(bytes);
  if (text.find('\0') != std::string::npos) throw UserError(fmt::format("{} is not text.", file), "Profile again.");
  return text;
}

SourceText SourceFiles::read(const std::string& file) {
  std::string whole;
  try {
    whole = content(file);
  } catch (const UserError& failure) {
    return {.problem = messages::Note{messages::NoteLevel::warning, failure.what(), failure.next_step()}};
  }
  kept_bytes_ += whole.size();

  SourceText text;
  std::istringstream lines(whole);
  for (std::string line; std::getline(lines, line);) {
    text.lines.push_back(line.substr(0, whole_characters_size(std::string_view(line).substr(0, longest_line_bytes))));
  }
  if (was_changed_since(file, run_start_unix_ms_)) {
    text.problem = {messages::NoteLevel::warning,
                    fmt::format("{} is newer than the profile, so costs may be beside the wrong lines.", file),
                    "Profile again."};
  }
  return text;
}

bool was_changed_since(const fs::path& file, std::int64_t unix_ms) {
  struct stat status{};
  return unix_ms > 0 && stat(file.c_str(), &status) == 0 &&
         status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000 > unix_ms;
}

}  // namespace heaplight::workspace
