// How `go test` spells the names of tests, and chooses by them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heaplight::runners::go {

enum class TestKind : std::uint8_t { test, benchmark, example, fuzz };

/// What a function of this name would be, or a subtest of one. "Testify" is none: a small letter follows the prefix.
std::optional<TestKind> kind_of(std::string_view name);

/// The bytes that a string literal, with its quotes, stands for.
std::string value_of_literal(std::string_view literal);

/// With underscores for spaces, and escapes for what cannot be printed. A name that is spelled so already stays.
std::string spelled_as_printed(std::string_view name);

/// For `-test.run` or `-test.bench`: matches the test that is printed as `name`, with its subtests.
std::string exact_pattern(std::string_view name);

}  // namespace heaplight::runners::go
