// What the .NET agent can ask its runner.
#pragma once

#include <cstdint>

namespace heaplight::agent::dotnet {

/// For CORECLR_PROFILER. The agent answers to any.
inline constexpr const char* profiler_id = "{6f1b7c52-3d0e-4a49-9c57-48e8a3b1d7f4}";
/// If this is set, the runtime walks every stack. That is slow, and what the agent's own walk is tested against.
inline constexpr const char* plain_stacks_variable = "HEAPLIGHT_PLAIN_STACKS";

enum class Topic : std::uint8_t {
  /// `argument` is the runtime's major version. The answer is 1 for a test or 0 for a program, and the sampling
  /// distance in bytes, with the shared memory's descriptor; or nothing, to stay out of the process.
  attach,
  /// The text is the path of a module that was loaded. The answer is 1 if it is the test framework's or else 0, then
  /// any number of TestHooks.
  test_hooks,
  /// `argument` is a method. The answer is its Role.
  role,
};

/// A method that the framework calls for the test. All members are words, as they are sent.
struct TestHook {
  enum class Kind : std::uint64_t { set_up, test, tear_down };  // NOLINT(performance-enum-size)

  Kind kind = Kind::test;
  std::uint64_t token = 0;
  std::uint64_t is_async = 0;
  /// Not 0 if another hook is to be expected after this one.
  std::uint64_t is_followed = 0;
};

/// Whose code a method is, in a test.
enum class Role : std::uint8_t {
  unknown,
  /// What runs threads and tasks, for the test and the framework alike.
  plumbing,
  library,
  /// The test framework, and the upkeep of the thread pool.
  framework,
  user,
  /// The user's, and a TestHook.
  hook,
};

}  // namespace heaplight::agent::dotnet
