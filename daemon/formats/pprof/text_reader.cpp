#include "daemon/formats/pprof/text_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "daemon/formats/line_scanner.h"
#include "daemon/formats/pprof/memory_map.h"
#include "protocol/error.h"

namespace heaplight::formats {
namespace {

/// A heap profile's stacks go on into the allocator, and ours end at its caller.
constexpr const char* allocator_names =
    R"((__libc_|tc_|je_)?(malloc|calloc|realloc|memalign|posix_memalign|aligned_alloc|p?valloc)|tc_new\w*|)"
    R"(operator new ?(\[\])?|(tcmalloc::|MallocHook::|runtime\.).*|)"
    R"((\(anonymous namespace\)::)?(do_malloc\w*|do_memalign|cpp_alloc|DoSampledAllocation))";
/// The parts of Go's runtime that call back into the program.
constexpr const char* go_trampoline_names = R"(runtime\.(panic|gopanic|reflectcall|call\d*))";

struct Blocks {
  std::int64_t objects = 0;
  std::int64_t bytes = 0;

  bool operator==(const Blocks&) const = default;
};

/// `OBJECTS: BYTES [OBJECTS: BYTES] @`
bool take_blocks(LineScanner& scanner, Blocks& in_use, Blocks& allocated) {
  const auto take_pair = [&](Blocks& blocks) {
    return scanner.take_number(blocks.objects) && scanner.take(":") && scanner.take_number(blocks.bytes);
  };
  return take_pair(in_use) && scanner.take("[") && take_pair(allocated) && scanner.take("]") && scanner.take("@");
}

/// A block of S bytes is sampled with probability 1 - exp(-S / sample_bytes). Rounds towards zero, as pprof does.
Blocks unsampled(Blocks blocks, std::uint64_t sample_bytes) {
  if (sample_bytes == 0) return blocks;
  if (blocks.objects == 0 || blocks.bytes == 0) return {};
  const double average_size = static_cast<double>(blocks.bytes) / static_cast<double>(blocks.objects);
  const double scale = 1 / (1 - std::exp(-std::abs(average_size) / static_cast<double>(sample_bytes)));
  const auto scaled = [&](std::int64_t value) {
    return static_cast<std::int64_t>(std::clamp(static_cast<double>(value) * scale, -0x1.8p62, 0x1.8p62));
  };
  return {scaled(blocks.objects), scaled(blocks.bytes)};
}

class TextReader {
 public:
  explicit TextReader(Lines& lines) : lines_(lines) { profile_.format = "pprof"; }

  /// `header` is after `heap profile:`.
  ImportedProfile read_heap(LineScanner header) && {
    Blocks in_use;
    Blocks allocated;
    if (!take_blocks(header, in_use, allocated)) reject_line("the header of a heap profile");
    const bool is_from_go = read_sampling(header);
    // gperftools repeats the first pair, or writes zeros, when it has not counted allocations.
    const bool knows_allocations = is_from_go || (allocated != in_use && allocated != Blocks{});
    profile_.metrics = {{"objects", "count"}, {"space", "bytes"}};
    if (knows_allocations) {
      profile_.metrics = {
          {"alloc_objects", "count"}, {"alloc_space", "bytes"}, {"inuse_objects", "count"}, {"inuse_space", "bytes"}};
    }
    for (lines_.advance(); find_sample();) {
      LineScanner scanner(lines_.line());
      if (!take_blocks(scanner, in_use, allocated)) reject_line("a sample");
      const Blocks sized = in_use.objects != 0 ? in_use : allocated;
      profile_.sample_size_classes.push_back(sized.objects > 0 ? size_class_of(sized.bytes / sized.objects) : 0);
      if (knows_allocations) add_values(0, allocated);
      add_values(profile_.metrics.size() - 2, in_use);
      read_stack(scanner);
    }
    // Where Go has named the frames, it has already left out the allocator's.
    if (profile_.functions.empty()) {
      profile_.drop_frames = allocator_names;
      profile_.keep_frames = go_trampoline_names;
    }
    return finish();
  }

  ImportedProfile read_counts(std::string_view kind, std::int64_t total) && {
    profile_.metrics = {{std::string(kind), "count"}};
    std::int64_t missing = total;
    for (lines_.advance(); find_sample();) {
      LineScanner scanner(lines_.line());
      std::int64_t count = 0;
      if (!scanner.take_number(count) || count < 0 || !scanner.take("@")) reject_line("a sample");
      profile_.metrics[0].values.push_back(count);
      missing -= std::min(missing, count);
      read_stack(scanner);
    }
    if (missing > 0) note_cut(fmt::format("lists only {} of its total of {}", total - missing, total));
    return finish();
  }

  ImportedProfile read_threads() && {
    profile_.metrics = {{"thread", "count"}};
    std::vector<std::int64_t>& counts = profile_.metrics[0].values;
    while (!lines_.has_ended() && !starts_memory_map(lines_.line())) {
      const bool starts_thread = lines_.line().starts_with("--- Thread ");
      lines_.advance();
      if (!starts_thread) continue;
      const bool is_like_last = read_thread_stack();
      if (is_like_last && !counts.empty()) {
        ++counts.back();
      } else {
        counts.push_back(1);
        add_sample();
      }
    }
    return finish();
  }

 private:
  [[noreturn]] void reject_line(std::string_view expected) const {
    lines_.input().reject(fmt::format("{}: line {} is not {}", lines_.is_unfinished() ? "was cut off" : "is damaged",
                                      lines_.number(), expected));
  }

  void note_cut(std::string_view sign) {
    profile_.notes.push_back({messages::NoteLevel::undercount,
                              fmt::format("{} {}, so it was probably cut off.", lines_.input().name(), sign),
                              "Copy the file again, or take the profile again."});
  }

  /// Returns whether the form is Go's.
  bool read_sampling(LineScanner& header) {
    const std::string_view form = header.take_until("/");
    std::uint64_t period = 0;
    if (header.take("/") && !header.take_number(period)) reject_line("the header of a heap profile");
    const bool is_from_go = form == "heap";
    if (is_from_go || form == "heap_v2" || form == "heapz_v2") {
      // Go writes twice its rate.
      if (is_from_go) period /= 2;
      profile_.sample_bytes = period > 1 ? period : 0;
    } else if (form != "heapprofile" && !form.starts_with("growth") && !form.starts_with("fragmentation")) {
      reject_line("the header of a known kind of heap profile");
    }
    return is_from_go;
  }

  void add_values(std::size_t first_metric, Blocks blocks) {
    blocks = unsampled(blocks, profile_.sample_bytes);
    profile_.metrics[first_metric].values.push_back(blocks.objects);
    profile_.metrics[first_metric + 1].values.push_back(blocks.bytes);
  }

  /// Skips comments. False when the samples are over.
  bool find_sample() {
    while (lines_.line().starts_with('#')) lines_.advance();
    return !lines_.has_ended() && !lines_.line().starts_with("---") && !starts_memory_map(lines_.line());
  }

  /// Reads the addresses that are left on the line, and the comments below in which Go names them.
  void read_stack(LineScanner& scanner) {
    // Each is a return address, and the line that matters is the call's.
    for (std::uint64_t address = 0; scanner.take_hex(address);) stack_.push_back(location_at(address - 1));
    if (!scanner.rest().empty()) reject_line("a sample");
    std::vector<std::uint32_t> named;
    for (lines_.advance(); lines_.line().starts_with('#'); lines_.advance()) {
      LineScanner comment(lines_.line().substr(1));
      if (std::uint64_t address = 0; comment.rest().starts_with("0x") && comment.take_hex(address)) {
        named.push_back(named_location(address, comment));
      }
    }
    if (!named.empty()) stack_ = std::move(named);
    add_sample();
  }

  /// Returns whether it says that the stack is the same as the one before.
  bool read_thread_stack() {
    bool is_like_last = false;
    for (; !lines_.has_ended() && !lines_.line().starts_with("---"); lines_.advance()) {
      is_like_last = is_like_last || lines_.line().find("same as previous thread") != std::string_view::npos;
      for (LineScanner scanner(lines_.line()); !scanner.rest().empty();) {
        std::uint64_t address = 0;
        if (!scanner.rest().starts_with("0x") || !scanner.take_hex(address)) {
          scanner.take_word();
        } else {
          // The leaf is where the thread was, and not a return address.
          stack_.push_back(location_at(stack_.empty() ? address : address - 1));
        }
      }
    }
    return is_like_last;
  }

  void add_sample() {
    std::ranges::reverse(stack_);
    profile_.add_sample(stack_, lines_.input());
    stack_.clear();
  }

  std::uint32_t add_location(std::uint64_t address) {
    lines_.input().charge(2 * sizeof(ImportedProfile::Location));
    profile_.locations.push_back({.address = address});
    return profile_.locations.size() - 1;
  }

  std::uint32_t location_at(std::uint64_t address) {
    const auto [entry, is_new] = unnamed_locations_.try_emplace(address);
    if (is_new) entry->second = add_location(address);
    return entry->second;
  }

  /// `comment` has `NAME+0xOFFSET<tab>FILE:LINE` left, or nothing.
  std::uint32_t named_location(std::uint64_t address, LineScanner comment) {
    if (comment.rest().empty()) return location_at(address);
    const std::string_view symbol = comment.take_until("\t");
    const std::string_view name = symbol.substr(0, symbol.rfind("+0x"));
    const std::string_view file = comment.rest().substr(0, comment.rest().rfind(':'));
    const auto [function, is_new_function] = functions_.try_emplace({std::string(name), std::string(file)});
    if (is_new_function) {
      function->second = profile_.add_function({.name = std::string(name), .file = std::string(file)}, lines_.input());
    }
    const auto [location, is_new] = named_locations_.try_emplace({address, function->second});
    if (is_new) {
      std::uint32_t line = 0;
      if (LineScanner end(comment.rest().substr(file.size())); end.take(":")) end.take_number(line);
      location->second = add_location(address);
      profile_.locations.back().lines = {{function->second, line}};
    }
    return location->second;
  }

  ImportedProfile finish() {
    if (lines_.has_ended() && lines_.is_unfinished()) note_cut("ends in the middle of a line");
    read_memory_map(lines_, profile_);
    profile_.stacks.finish();
    profile_.default_metric = profile_.metrics.size() - 1;
    return std::move(profile_);
  }

  Lines& lines_;
  ImportedProfile profile_;
  std::vector<std::uint32_t> stack_;  ///< The leaf first.
  std::unordered_map<std::uint64_t, std::uint32_t> unnamed_locations_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint32_t> named_locations_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> functions_;
};

}  // namespace

std::optional<ImportedProfile> read_pprof_text(Lines& lines) {
  const std::string_view line = lines.line();
  LineScanner scanner(line);
  const std::string_view kind = scanner.take_word();
  if (scanner.take("profile:")) {
    if (std::int64_t total = 0; scanner.take("total") && scanner.take_number(total)) {
      return TextReader(lines).read_counts(kind, total);
    }
    if (kind == "heap") return TextReader(lines).read_heap(scanner);
  }
  if (line.starts_with("--- threadz ") || line.starts_with("--- Thread ")) return TextReader(lines).read_threads();
  if (line.starts_with("--- contention") || line.starts_with("--- mutex") ||
      (kind == "goroutine" && line.ends_with("]:"))) {
    throw UserError(fmt::format("{} is in a text form that is meant for people to read.", lines.input().name()),
                    "Take the profile again in pprof's usual form: for a URL, leave out `debug=`.");
  }
  return std::nullopt;
}

}  // namespace heaplight::formats
