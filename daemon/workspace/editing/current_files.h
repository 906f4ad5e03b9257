// Files as the user sees them now, in the editor or else on disk, and where the lines of an older version went.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/line_match.h"
#include "daemon/workspace/documents.h"
#include "daemon/workspace/source_files.h"

namespace heaplight::workspace {

/// What work off the event loop needs of the Documents.
struct EditorState {
  explicit EditorState(const Documents& documents)
      : open_files(documents.open_files()), folders(documents.folders()), editor_paths(documents.editor_paths()) {}

  OpenFiles open_files;
  std::vector<std::string> folders;  ///< From which source may be read.
  profile::SourcePathMap editor_paths;
};

/// Null stands for a version that is unknown, whose lines are taken not to have moved.
using Version = std::shared_ptr<const profile::LineHashes>;

/// Where the lines of one version are in another.
class LineMoves {
 public:
  LineMoves(const Version& before, const Version& after);

  /// 0 if it is gone.
  [[nodiscard]] std::uint32_t line_now(std::int64_t line) const;
  [[nodiscard]] bool is_edited(std::int64_t line) const;
  [[nodiscard]] bool has_changes() const { return matches_.has_value(); }

 private:
  std::optional<std::vector<profile::MatchedLine>> matches_;
};

/// A line without its indentation. Columns are in UTF-16 code units, from 0.
struct LineSpan {
  std::uint32_t line = 0;  ///< From 1.
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

struct CurrentFile {
  std::string text;
  std::vector<std::string> lines;
  Version version;

  /// Past the end of the file, its last line.
  [[nodiscard]] LineSpan span_of(std::int64_t line) const;
};

/// Reads each file once. One thread at a time may use it.
class CurrentFiles {
 public:
  explicit CurrentFiles(const EditorState& editor) : open_files_(editor.open_files), on_disk_(editor.folders, 0) {}

  /// Null if it cannot or may not be read.
  const CurrentFile* find(const std::filesystem::path& real);
  /// Whatever the editor has made of it since.
  Version saved_version(const std::filesystem::path& real);

 private:
  std::optional<std::string> saved_text(const std::filesystem::path& real);

  OpenFiles open_files_;
  SourceFiles on_disk_;
  std::map<std::filesystem::path, std::optional<CurrentFile>> files_;
};

}  // namespace heaplight::workspace
