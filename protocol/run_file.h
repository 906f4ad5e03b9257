// The run file: a signature, a format version, then the run's records, each after its length.
// docs/run-file.md describes it. One thread at a time may use a writer.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "protocol/compaction.h"
#include "protocol/file.h"

namespace heaplight::records {

inline constexpr std::uint32_t format_version = 1;

class RunFileWriter {
 public:
  /// When the file takes the place of whatever is at its path.
  enum class Naming : std::uint8_t { with_first_record, on_publish };

  /// Throws UserError if `path` cannot be written.
  explicit RunFileWriter(const std::filesystem::path& path, Naming naming = Naming::with_first_record);

  /// The record is in the file on return. Throws UserError if the disk is full; the file is then a readable prefix
  /// of the records before this one.
  void append(const Record& record);
  void publish();
  /// Goes on at another path, with the records so far, even after a failure. Throws UserError, and then changes
  /// nothing.
  void move_to(const std::filesystem::path& path);

 private:
  /// Goes on in a new file of these records.
  void replace_with(const RecordSource& source, const std::filesystem::path& path, Naming naming);
  [[nodiscard]] RecordSource written() const;

  std::filesystem::path path_;
  Naming naming_;
  std::unique_ptr<OutputFile> file_;
  Growth growth_;
};

enum class Ending : std::uint8_t {
  complete,  ///< With an outcome.
  cut_off,
  damaged,  ///< At bytes that are not a record.
};

/// Hands over the records that can be read, starting with a header, and says why there were no more.
/// Throws UserError for a file that is missing, empty, foreign, newer, or without a whole header.
Ending read_run_file(const std::filesystem::path& path, const RecordHandler& handler);

}  // namespace heaplight::records
