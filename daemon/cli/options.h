// What the command line asks for, parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace heaplight::cli {

struct TestOptions {
  std::string place;  ///< FILE or FILE:LINE.
  std::string name;
  std::optional<std::string> output;
  std::string build;
  bool choose_build = false;
};

struct RunOptions {
  std::vector<std::string> command;
  std::optional<std::string> output;
};

struct ListOptions {
  std::string path = ".";
  bool json = false;
};

struct ReportOptions {
  std::string source;
  std::string view = "summary";
  std::optional<std::string> metric;
  std::optional<std::string> function;
  std::optional<std::string> filter;
  std::optional<std::int64_t> limit;
  bool json = false;
};

struct ExportOptions {
  std::string source;
  std::string format;
  std::optional<std::string> metric;
  std::optional<std::string> output;
};

struct ServeOptions {};

/// The answer to `--help` or `--version`.
struct Information {
  std::string text;
};

using Options =
    std::variant<TestOptions, RunOptions, ListOptions, ReportOptions, ExportOptions, ServeOptions, Information>;

/// Throws UserError.
Options parse_options(int argc, const char* const* argv);

}  // namespace heaplight::cli
