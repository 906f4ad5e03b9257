// The most that Heaplight takes from outside, each well above real use. Past one it refuses, and names the limit.
// docs/limits.md states them. How much of an accepted profile a view shows is that view's own business.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heaplight::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;

// Files.

/// Of any kind, and after gzip is undone: a few kilobytes of gzip can describe more than any machine holds.
inline constexpr std::uint64_t profile_bytes = 4 * gibibyte;
/// Once `gzip_trial_bytes` have come out. Real profiles shrink 10 to 100 times, and a bomb 1,000 times.
inline constexpr std::uint64_t gzip_ratio = 500;
inline constexpr std::uint64_t gzip_trial_bytes = 128 * mebibyte;
/// One line, name or sample of another tool's profile.
inline constexpr std::size_t profile_entry_bytes = 64 * mebibyte;
/// What the reader of another tool's profile keeps in memory.
inline constexpr std::uint64_t import_memory_bytes = 2 * gibibyte;
inline constexpr std::uint64_t download_bytes = gibibyte;
inline constexpr std::size_t source_file_bytes = 16 * mebibyte;
inline constexpr std::size_t settings_file_bytes = 16 * mebibyte;
/// In a tree, a value takes many times the two bytes of `0,`.
inline constexpr std::size_t settings_values = 500'000;
/// Any other file that is read whole, and a tool's output: a build's reports and records of dependencies.
inline constexpr std::size_t build_file_bytes = 256 * mebibyte;

// Stacks.

/// Twice what the smallest frames make of the usual 8 MiB of stack.
inline constexpr std::size_t stack_frames = std::size_t{1} << 20;
/// Distinct stacks, counting every prefix of one.
inline constexpr std::uint32_t stacks = 100'000'000;

// Messages.

inline constexpr std::size_t rpc_message_bytes = 64 * mebibyte;
inline constexpr std::size_t rpc_message_values = 2'000'000;
/// The body of a request to `heaplight view`.
inline constexpr std::size_t http_body_bytes = 4 * mebibyte;
/// An epoch of ten million sites is a quarter of this.
inline constexpr std::size_t record_bytes = 1024 * mebibyte;
/// From a Dart VM's service, where one message holds every allocation trace since the last.
inline constexpr std::size_t web_socket_message_bytes = 1024 * mebibyte;
/// From the Go agent or a .NET test host.
inline constexpr std::size_t agent_message_bytes = 64 * mebibyte;

// Nesting. Copying, printing or freeing a tree recurses, so its depth must be known before there is one.

inline constexpr int json_depth = 64;
/// JSON and XML that a build, a test framework or a Dart VM has written, or that a project holds.
inline constexpr int document_depth = 512;
/// Tables, lists and the parts of a dotted key.
inline constexpr int toml_depth = 64;
/// Blocks, namespaces, classes and groups of tests. What lies deeper is not searched for tests.
inline constexpr int source_depth = 100;

}  // namespace heaplight::limits
