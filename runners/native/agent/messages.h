// What the native agent can ask its runner.
#pragma once

#include <cstdint>

namespace heaplight::agent {

enum class Topic : std::uint32_t {
  /// `process` is 1 in a child that a test forked, `argument` is the layout's shrink, and the text is the
  /// process's name. The answer is an id for the process, its Scope and the sampling distance in bytes, with the shared
  /// memory's
  /// descriptor; or nothing, to stay out of the process.
  attach,
  /// `argument` is the executable's module. The answer is the addresses of its own `malloc` and `operator new`, each 0
  /// if none.
  own_allocator,
  /// The answer is a TestOrder, then any number of TestHooks.
  test_hooks,
  /// `argument` is a location. The answer is its Role.
  role,
  /// The text is the absolute path of a program about to be started. The answer is 1 to preload it.
  exec,
};

enum class Scope : std::uint8_t { program, test };

/// Which of the tests that a program runs are recorded. All members are words, as they are sent.
struct TestOrder {
  enum class Framework : std::uint64_t { gtest, catch2, doctest };  // NOLINT(performance-enum-size)

  Framework framework = Framework::gtest;
  /// Not 0 if each test runs twice, and only the second time counts.
  std::uint64_t warms_up = 0;
  /// How many tests were chosen; 0 if unknown.
  std::uint64_t count = 0;
  /// Where the chosen ones start among those that run, from 1, if the framework cannot leave the others out; else 0.
  std::uint64_t first = 0;
};

/// A virtual table in which the agent replaces a method.
struct TestHook {
  enum class Kind : std::uint64_t {  // NOLINT(performance-enum-size)
    gtest_factory,
    catch2_function,
    catch2_method,
    catch2_fixture,
    catch2_registry,
    catch2_test_end,
    doctest_test_start,
    doctest_test_end,
  };

  Kind kind;
  std::uint64_t table, table_size;  ///< Those of its symbol.
  std::uint64_t method;             ///< Its address; 0 if the kind tells its position.
};

}  // namespace heaplight::agent
