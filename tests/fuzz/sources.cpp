// Source text as it is while someone types, and the names that are made of it.
#include <algorithm>

#include "daemon/profile/managed_names.h"
#include "daemon/profile/short_name.h"
#include "daemon/rpc/uri.h"
#include "daemon/workspace/settings/quantities.h"
#include "protocol/text.h"
#include "runners/dart/service/address.h"
#include "runners/dotnet/launching/launch_settings.h"
#include "runners/dotnet/metadata/generated_name.h"
#include "runners/dotnet/testing/test_case.h"
#include "runners/go/recording/hooks.h"
#include "runners/go/source/test_names.h"
#include "runners/native/catch2/test_spec.h"
#include "runners/native/gtest/filter.h"
#include "runners/native/source/new_expression.h"
#include "runners/native/symbols/function_name.h"
#include "runners/registry.h"
#include "tests/fuzz/target.h"

namespace heaplight::fuzz {
namespace {

int count_lines(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')) + 1; }

bool has_tests(const char* file_name, std::string_view bytes) {
  const std::string text = decode_text(bytes);
  const int lines = count_lines(text);
  const std::vector<runners::FoundTest> tests = runners::runner_for_file(file_name)->find_tests(text);
  for (const runners::FoundTest& test : tests) {
    require(0 <= test.lines_above && test.lines_above < test.line, "a test starts within its file");
    require(test.line <= test.end_line && test.end_line <= lines, "a test ends after its start, within its file");
  }
  return !tests.empty();
}

}  // namespace

bool cpp_source(std::string_view bytes) {
  const std::vector<runners::native::Token> tokens = runners::native::tokenize(bytes);
  if (!tokens.empty()) {
    const runners::native::Token& middle = tokens[tokens.size() / 2];
    for (const int column : {0, middle.column}) runners::native::new_expressions_at(tokens, middle.line, column);
  }
  return has_tests("a_test.cpp", bytes);
}

bool go_source(std::string_view bytes) {
  for (const auto with_hooks : {runners::go::with_test_hooks, runners::go::with_main_hook}) {
    require(count_lines(with_hooks(bytes)) == count_lines(bytes), "hooks leave each line where it is");
  }
  runners::go::with_exit_hook(bytes);
  return has_tests("a_test.go", bytes);
}

bool csharp_source(std::string_view bytes) { return has_tests("ATests.cs", bytes); }

bool dart_source(std::string_view bytes) { return has_tests("a_test.dart", bytes); }

bool names(std::string_view bytes) {
  const std::string text = decode_text(bytes);
  require(valid_utf8(text) == text && text.find('\r') == std::string::npos, "decoded text is UTF-8 with plain lines");
  require(printable(bytes).find_first_of("\x1B\n") == std::string::npos, "printable text has no controls");

  profile::short_type_name(bytes);
  profile::without_namespaces(bytes);
  profile::short_method_name(bytes);
  runners::native::name_of_symbol(bytes);
  runners::native::gtest::filter_matches(bytes, "Orders/Cart.Adds/3");
  runners::native::catch2::unescaped(runners::native::catch2::spec_for(bytes));
  runners::go::exact_pattern(runners::go::spelled_as_printed(bytes));
  runners::dotnet::metadata::generated_name(bytes);
  runners::dotnet::without_arguments(bytes);
  runners::dotnet::split_arguments(bytes);
  is_accepted([&] { runners::dart::parse_address(bytes); });
  rpc::path_of_uri(bytes);
  for (const auto parse : {workspace::parse_bytes, workspace::parse_count, workspace::parse_duration_ms}) {
    require(parse(bytes).value_or(0) >= 0, "no amount is negative");
  }
  return profile::short_name(bytes) != bytes;
}

}  // namespace heaplight::fuzz
