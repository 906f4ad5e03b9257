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
  /// Throws UserError if `path` cannot be written. What is there stays until the first record comes.
  explicit RunFileWriter(const std::filesystem::path& path);

  /// The record is in the file on return. Throws UserError if the disk is full; the file is then a readable prefix.
  void append(const Record& record);

 private:
  /// Puts a file of these records in the place of the present one.
  void replace_with(const RecordSource& source);

  std::filesystem::path path_;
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
