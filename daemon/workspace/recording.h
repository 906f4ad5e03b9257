// Joins a run's records to its profile and its file, in both directions.
// Each profile made here has the user's settings applied: those at the run's project root, or else those of
// `folders` (the workspace's, or a ProfileSource's source roots) or of the current folder.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/profile/builder.h"
#include "daemon/workspace/counter_census.h"
#include "daemon/workspace/run_keeping.h"

namespace heaplight::workspace {

/// Takes the records of a live run, adds the hashes of its source files and any censuses that its runner cannot take,
/// and puts a test's run in its history. It is made before the build starts. One thread at a time may use it.
class Recording {
 public:
  /// Without a path, the run goes to the cache. Throws UserError now if a named file could not be written later.
  Recording(const std::optional<std::filesystem::path>& path, std::string_view title,
            profile::SourcePathMap source_path = {}, const std::vector<std::string>& folders = {});

  /// A full disk does not end the run: its file moves, or it goes on in memory alone, and it gets a note.
  void add(const records::Record& record);
  void warn(std::string cause, std::string next_step);

  /// Null before the header.
  [[nodiscard]] std::shared_ptr<const profile::Profile> snapshot() const { return builder_.snapshot(); }
  [[nodiscard]] std::uint32_t number_in_records(profile::TypeId type) const { return builder_.number_in_records(type); }
  /// The file that holds every record so far, if one does.
  [[nodiscard]] std::optional<std::string> path() const { return keeping_.path(); }
  /// Whether it has a file, and that is the one which was named, if any was.
  [[nodiscard]] bool is_saved() const { return keeping_.is_as_asked(); }

 private:
  void append(const records::Record& record);
  void add_census(const std::string& control, std::uint64_t time_ns);
  void finish(const records::Record& outcome);

  std::chrono::system_clock::time_point made_ = std::chrono::system_clock::now();
  std::string test_file_;  ///< Both are empty for a program.
  std::string test_id_;
  bool ran_here_ = false;
  RunKeeping keeping_;
  profile::Builder builder_;
  CounterCensus census_;
};

/// A file that is cut off or damaged after its header gives the profile up to there, with a note that says so.
/// Throws UserError for any other bad file.
std::shared_ptr<const profile::Profile> load_profile(const std::filesystem::path& path,
                                                     profile::SourcePathMap source_path = {},
                                                     const std::vector<std::string>& folders = {});

/// For importers. Throws UserError if the records contradict each other or have no header.
std::shared_ptr<const profile::Profile> build_profile(const records::RecordSource& source,
                                                      profile::SourcePathMap source_path = {},
                                                      const std::vector<std::string>& folders = {});

}  // namespace heaplight::workspace
