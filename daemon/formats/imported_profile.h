// What another tool's file says, between reading it and turning it into records. That gap is where frames get their
// names, which has to happen before any are dropped by name. Every index in it is valid.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "daemon/formats/input.h"
#include "daemon/formats/stack_trie.h"
#include "protocol/generated/messages.h"

namespace heaplight::formats {

struct GcLog;

struct ImportedProfile {
  struct Metric {
    std::string name;
    std::string unit;
    std::vector<std::int64_t> values;  ///< One for each sample.
  };

  /// Where the process had a part of an executable or library.
  struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t limit = 0;
    std::uint64_t file_offset = 0;
    std::string path;
    std::string build_id;  ///< Raw bytes; empty when unknown.
    bool is_native = false;

    /// `address` as the file numbers it, as far as that can be told without the file.
    [[nodiscard]] std::uint64_t likely_address_in_file(std::uint64_t address) const;
  };

  struct Function {
    std::string name;
    std::string full_name;  ///< Empty when it adds nothing. May be a linker's symbol.
    std::string file;
    std::uint32_t line = 0;
  };

  struct Line {
    std::uint32_t function = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
  };

  /// One machine frame.
  struct Location {
    std::uint32_t mapping = 0;
    std::uint64_t address = 0;          ///< In the process.
    std::uint64_t address_in_file = 0;  ///< 0 unless the file itself told.
    std::vector<Line> lines;            ///< The caller, then what was inlined into it. Empty without symbols.
  };

  std::string format;
  std::vector<Metric> metrics;
  std::size_t default_metric = 0;
  std::uint64_t sample_bytes = 0;
  std::int64_t start_unix_ms = 0;
  std::uint64_t duration_ns = 0;
  /// Regular expressions for whole names: a function that is dropped and not kept ends the stack before it.
  std::string drop_frames;
  std::string keep_frames;
  std::vector<messages::Note> notes;
  /// If the file is a collector's log, which leaves all else here empty.
  std::shared_ptr<const GcLog> gc_log;

  std::vector<Mapping> mappings{1};  ///< The first stands for "none".
  std::vector<Function> functions;
  std::vector<Location> locations;
  StackTrie stacks;  ///< Of locations.
  std::vector<std::uint32_t> sample_stacks;
  std::vector<std::uint8_t> sample_size_classes;  ///< As in run.proto. Empty when sizes are unknown.

  /// The caller adds its values.
  void add_sample(std::span<const std::uint32_t> outermost_first, Input& input);
  /// Returns its index.
  std::uint32_t add_function(Function function, Input& input);
  void add_mapping(Mapping mapping, Input& input);
};

std::uint8_t size_class_of(std::int64_t size_bytes);

/// Empty unless `digits` is hexadecimal.
std::string bytes_from_hex(std::string_view digits);

}  // namespace heaplight::formats
