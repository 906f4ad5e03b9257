// A CMake project in a scratch folder, with a home of its own for Heaplight's files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runners/native/test_plan.h"
#include "tests/runners/listening_host.h"
#include "tests/support/scratch.h"

namespace heaplight::test {

/// Sets a variable of this process until it goes.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::string& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::optional<std::string> previous_;
};

/// The linker's arguments for a test that `write_test` wrote.
std::string fixture_libraries(std::string_view separator = " ");

/// All paths are relative to the project's root.
class ScratchProject {
 public:
  /// It starts with `unit_test.cpp`, which holds `Unit.Works`, in the executable `unit`.
  ScratchProject();

  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const;
  [[nodiscard]] std::string read(const std::filesystem::path& name) const;
  /// The file is newer than all that came before, however coarse the clock.
  void write(const std::filesystem::path& name, const std::string& content) const;

  /// A CMakeLists.txt that calls project(), links every target with GoogleTest, and ends with `body`.
  void write_lists(const std::string& body, const std::filesystem::path& folder = ".") const;
  /// A source that holds one test, `Suite.Name`.
  void write_test(const std::filesystem::path& name, const std::string& test, const std::string& body = "") const;

  /// As the user would, with Ninja unless the options name a generator.
  void configure(const std::string& folder, const std::string& type, std::vector<std::string> options = {}) const;
  /// Runs a command in the root, and returns its output. Throws if it fails.
  std::string run(std::vector<std::string> arguments) const;

  /// As `[build]` in the root's heaplight.toml would have it.
  void build_with(std::vector<std::string> command, const std::filesystem::path& executable);

  runners::native::TestPlan plan(const std::filesystem::path& file = "unit_test.cpp",
                                 const std::string& name = "Unit.Works");
  /// The cause and next step of the error that `plan` throws.
  std::string error(const std::filesystem::path& file = "unit_test.cpp", const std::string& name = "Unit.Works");
  /// What the planned test prints, unprofiled.
  std::string output(const std::filesystem::path& file = "unit_test.cpp", const std::string& name = "Unit.Works");

  /// Those of the last planned test that are in the project, sorted.
  std::vector<std::string> inputs();

  runners::TestRequest request;  ///< `plan` fills in the file and the name.
  ListeningHost host;            ///< `plan` clears its logs.

 private:
  Scratch scratch_;
  ScopedVariable cache_home_;
  ScopedVariable state_home_;
};

}  // namespace heaplight::test
