// The tests that a framework has found, their names, and which of them a name means.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/error.h"

namespace heaplight::runners::dotnet {

/// A test, or one row of its data.
struct TestCase {
  std::string fixture;  ///< As reflection spells its type, and then NUnit's arguments: "Shop.Sized(3)".
  std::string method;
  std::string label;  ///< What the framework shows.
  std::filesystem::path file;
  int line = 0;
  bool is_explicit = false;
  std::string handle;  ///< By which the framework is told to run it.
  std::string name;    ///< Set by `give_names`: "Shop.Cart.Adds(count: 3)".

  [[nodiscard]] std::string type() const;
  /// As `tests_in` names it.
  [[nodiscard]] std::string method_name() const { return type() + '.' + method; }
};

/// "Shop.Cart.Adds" for "Shop.Cart(1).Adds<int> (2.5)".
std::string without_arguments(std::string_view name);

/// NUnit tells of no method, so this takes the one that the source has at the case's line.
void find_methods(std::span<TestCase> cases);

void give_names(std::span<TestCase> cases);

/// One case by its name or label, or all of a method's. Of a method in `file` that is only inherited, all its heirs'.
std::vector<TestCase> cases_named(std::span<const TestCase> cases, const std::string& name,
                                  const std::filesystem::path& file);

UserError no_such_test(std::span<const TestCase> cases, const std::string& name, const std::filesystem::path& file);

}  // namespace heaplight::runners::dotnet
