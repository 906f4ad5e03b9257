// Keeps a small result in the user's cache folder, for later runs of any Heaplight.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heaplight::runners {

class Memo {
 public:
  /// `kind` names a folder of the cache. There is one memo of a kind for each subject and variant.
  Memo(std::string_view kind, const std::filesystem::path& subject, std::string_view variant = {});

  /// Nothing unless it was written with the same `stamp`, which stands for all that the result depends on.
  [[nodiscard]] std::optional<std::string> read(std::string_view stamp = {}) const;

  /// A cache that cannot be written is no error. Memos of the kind that nobody has written for months are removed.
  void write(std::string_view text, std::string_view stamp = {}) const;

 private:
  std::filesystem::path file_;
};

}  // namespace heaplight::runners
