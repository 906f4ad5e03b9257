// heaplight.toml as a tree of values that know their place, so that whoever reads one can say where it is wrong.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::workspace {

inline constexpr std::string_view settings_file_name = "heaplight.toml";

/// Every function that reads a value throws UserError if it is of another kind. The cause starts with `path:line: `.
struct Setting {
  enum class Kind : std::uint8_t { table, list, text, number, flag, other };

  std::filesystem::path file;  ///< Absolute.
  std::string key;
  std::string name;  ///< With the keys above it, such as `build.command`.
  int line = 0;      ///< Where the value starts, from 1.
  int column = 0;    ///< In characters, from 1.
  Kind kind{};
  std::string value;  ///< Numbers and flags are spelled out.
  std::vector<Setting> children;

  [[noreturn]] void reject(std::string_view fault, std::string remedy) const;
  /// "`name` takes `what`."
  [[noreturn]] void reject_value(std::string_view what, std::string_view example) const;
  /// Requires a table with no other keys.
  void allow_only(std::span<const std::string_view> keys) const;

  /// Null if this table lacks it.
  [[nodiscard]] const Setting* find(std::string_view child_key) const;
  /// The tables of `[[child_key]]`, or the one of `[child_key]`.
  [[nodiscard]] std::span<const Setting> entries(std::string_view child_key) const;

  /// Never empty.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::vector<std::string> texts(bool may_be_empty = false) const;
  [[nodiscard]] bool flag() const;
  /// Absolute. A relative one starts at the file's folder.
  [[nodiscard]] std::filesystem::path path() const;
  /// The same for a path pattern, which is left alone if it starts with `*`.
  [[nodiscard]] std::string path_pattern() const;
};

/// Throws UserError.
std::string read_settings_bytes(const std::filesystem::path& file);

/// The whole file, for a reader of `headings`. An unknown heading is an error, unless it is a misspelling of one that
/// is not among them: a run does not depend on a budget.
Setting read_setting_tree(const std::filesystem::path& file, std::span<const std::string_view> headings);
/// The same for what `file` is about to hold.
Setting parse_setting_tree(const std::filesystem::path& file, std::string_view bytes,
                           std::span<const std::string_view> headings);

std::optional<std::filesystem::path> settings_in(const std::filesystem::path& folder);
std::optional<std::filesystem::path> settings_at_or_above(std::filesystem::path folder);

}  // namespace heaplight::workspace
