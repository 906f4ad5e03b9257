// Keeps the records of a live run in a file: the one that the user named, or else in the cache, or else in the spare
// cache. When one cannot be written any more, the run moves to the next. One thread at a time may use it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/generated/messages.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {

class RunKeeping {
 public:
  /// Throws UserError if the named file could not be written. If it has content, that stays until the run is whole.
  RunKeeping(const std::optional<std::filesystem::path>& named, std::string_view title);

  /// Returns a warning if the run has had to move, or has lost its last place.
  std::optional<messages::Note> append(const records::Record& record);

  /// Nothing once no file holds every record.
  [[nodiscard]] std::optional<std::string> path() const;
  [[nodiscard]] bool is_as_asked() const { return path() && is_named_ != is_in_cache_; }

 private:
  /// These two throw UserError.
  void move_to_next_cache();
  void write(const records::Record& record);

  using CacheFolder = std::filesystem::path (*)();

  std::string title_;
  bool is_named_;
  bool is_in_cache_ = false;
  bool is_lost_ = false;
  std::vector<CacheFolder> untried_caches_;  ///< The next is the last.
  std::filesystem::path path_;
  std::optional<records::RunFileWriter> writer_;
};

}  // namespace heaplight::workspace
