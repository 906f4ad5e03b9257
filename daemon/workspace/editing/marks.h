// Puts what runs measured on the lines of files as they are now. It reads files, so it is not for the event loop.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "daemon/views/marks/mark_text.h"
#include "daemon/workspace/editing/study.h"

namespace heaplight::workspace {

struct LineMark {
  LineSpan span;
  std::string text;
};

/// A test or an entry point.
struct TestMark {
  messages::Test test;
  std::string test_id;
  /// Of its last run; null if it has none.
  std::shared_ptr<const Study> study;
  std::string totals;
};

/// A file's lines take their marks from the newest run that knows the file. One thread at a time may use it.
class Marks {
 public:
  Marks(Studies studies, const EditorState& editor);

  std::vector<LineMark> hints(const std::filesystem::path& file);
  std::optional<LineMark> hover(const std::filesystem::path& file, std::int64_t line, views::Markup markup);
  std::vector<TestMark> tests(const std::filesystem::path& file, std::string_view text);

 private:
  /// Calls `visit(run, cost, span, is_stale)` for each marked line.
  template <class Visit>
  void for_each_line(const std::filesystem::path& file, const Visit& visit);
  bool is_stale(const Study& study);

  Studies studies_;
  OpenFiles open_files_;
  CurrentFiles files_;
};

/// Lets source be read from the projects of the runs that this process made.
EditorState with_trusted_folders(EditorState editor, const Studies& studies);

/// The tests of a text, then its entry points.
std::vector<messages::Test> runnables_in_text(const std::filesystem::path& file, std::string_view text);

}  // namespace heaplight::workspace
