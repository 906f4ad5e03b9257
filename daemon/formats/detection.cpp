#include "daemon/formats/detection.h"

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <utility>

#include "daemon/formats/folded_reader.h"
#include "daemon/formats/gctrace/gc_log.h"
#include "daemon/formats/lines.h"
#include "daemon/formats/pprof/reader.h"
#include "daemon/formats/pprof/text_reader.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::formats {
namespace {

[[noreturn]] void refuse(const Input& input, std::string_view fault, std::string next_step) {
  throw UserError(fmt::format("{} {}.", input.name(), fault), std::move(next_step));
}

[[noreturn]] void refuse_as_empty(const Input& input) {
  refuse(input, "is empty", "Check that whatever wrote it has finished, and closed the file.");
}

/// `what` is a whole sentence about what the file is instead.
[[noreturn]] void refuse_as_foreign(const Input& input, std::string_view what, std::string next_step) {
  refuse(input, fmt::format("is not a Heaplight run file. {}", what), std::move(next_step));
}

std::optional<ImportedProfile> read_text(Input& input) {
  Lines lines(input);
  if (lines.has_ended()) refuse_as_empty(input);
  const std::string start = ascii_lowercase(lines.line().substr(0, 16));
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    refuse_as_foreign(input, "It is an HTML page, such as an index of profiles or a sign-in form",
                      "Name the profile itself, such as /debug/pprof/heap.");
  }
  // Any amount of other output may come before a log's first collection, and a pipe can be read only once.
  const auto log = std::make_shared<GcLog>(GcLog{.name = input.name()});
  if (const bool is_json = start == "{" || start.starts_with("{\""); !is_json) {
    if (std::optional<ImportedProfile> profile = read_pprof_text(lines)) return profile;
    const auto is_log = [&] {
      log->read(lines);
      return !log->collections.empty();
    };
    if (std::optional<ImportedProfile> profile = read_folded(lines, is_log)) return profile;
    lines.advance();
  }
  for (; !lines.has_ended(); lines.advance()) log->read(lines);
  if (!log->collections.empty()) return ImportedProfile{.gc_log = log};
  if (log->torn_collections.count() > 0) {
    refuse(input, "looks like Go's gctrace log, but none of its gc lines is whole",
           "Send the program's own output elsewhere than standard error, and leave the lines as Go prints them.");
  }
  if (!log->scavenges.empty()) {
    refuse(input, "has lines from Go's scavenger, but no collections to tell their times",
           "Run the program with GODEBUG=gctrace=1,scavtrace=1.");
  }
  return std::nullopt;
}

}  // namespace

ImportedProfile read_foreign_profile(Input& input) {
  const std::string_view start = input.peek(4096);
  if (start.empty()) refuse_as_empty(input);
  if (start.starts_with("\177ELF")) {
    refuse_as_foreign(input, "It is a program", "Profile it with `heaplight run`, or give it with --binary.");
  }
  if (!is_text(start) && starts_like_pprof(start)) return read_pprof(input);
  // A name may hold a control character, but no text holds a null, unless a program has printed it into its log.
  if (is_text(start) || start.find('\0') == std::string_view::npos ||
      start.find(" ms cpu, ") != std::string_view::npos) {
    if (std::optional<ImportedProfile> profile = read_text(input)) return std::move(*profile);
  }
  refuse_as_foreign(input,
                    "Nor is it a pprof profile or folded stacks (`root;…;leaf VALUE` on each line), and it has no line "
                    "from Go's GODEBUG=gctrace=1",
                    "Name a file of one of these kinds.");
}

}  // namespace heaplight::formats
