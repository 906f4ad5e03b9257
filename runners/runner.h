// What the daemon knows of a runtime. A runner finds tests, builds, launches and emits records.
// Runners keep no state of a run in themselves, so any thread may call one, several at once.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::records {
class Record;
}

namespace heaplight::runners {

class Inquiry;

struct FoundTest {
  std::string name;  ///< As the framework spells it.
  int line = 0;      ///< From 1.
  int end_line = 0;
  bool is_program = false;  ///< An entry point, such as `main`. `profile_test` builds and runs the whole program.
  int lines_above = 0;      ///< Those before `line` that are part of the test, such as its attributes.

  bool operator==(const FoundTest&) const = default;
};

/// A test as its framework lists it.
struct ListedTest {
  std::string name;
  std::filesystem::path file;  ///< Empty when the framework does not say.
  int line = 0;                ///< 0 when unknown.
};

/// How a project builds that no runner can work out by itself.
struct CustomBuild {
  std::vector<std::string> command;  ///< Empty if the executable is only to be run.
  std::filesystem::path folder;      ///< Where the command runs. Absolute, as is the executable.
  std::filesystem::path executable;
};

/// What the user's settings and flags add to the way in which the project itself runs a test or program.
struct Launch {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::filesystem::path working_folder;  ///< Absolute; empty for the runner's choice.
  /// From the header on; 0 for none. The host stops the run, so a runner needs it only to lift a limit of its own.
  std::chrono::milliseconds timeout{0};
  std::vector<std::string> build_flags;
  bool warm_up = false;  ///< Run the test once unrecorded first, in the same process.
  std::optional<CustomBuild> custom_build;
  /// Where a runtime gives stacks only for chosen types: the names of those to trace besides the project's own.
  std::vector<std::string> traced_types;
  /// The editor's values of the runner's `editor_settings`, each as a list of words; none outside an editor.
  std::map<std::string, std::vector<std::string>> editor_settings;
  std::filesystem::path settings_folder;  ///< That of heaplight.toml; empty if there is none.
};

struct TestRequest {
  std::filesystem::path file;  ///< Absolute, and it exists.
  /// A name from `find_tests`, or any that the framework knows, such as one value of a parameterized test.
  std::string name;
  int line = 0;               ///< 0 when unknown.
  std::string build;          ///< A build folder or preset that the user named; remembered for the project.
  bool choose_build = false;  ///< Forget the remembered build.
  std::uint64_t sample_bytes = 0;
  bool is_program = false;  ///< As in FoundTest.
  Launch launch;
};

struct ProgramRequest {
  std::vector<std::string> command;
  std::uint64_t sample_bytes = 0;
  Launch launch;  ///< Its arguments are in `command` already.
};

/// A program that is running already, and goes on after the run.
struct AttachRequest {
  std::string address;                 ///< As the user gave it.
  std::filesystem::path project_root;  ///< Where the user works.
  std::vector<std::string> traced_types;
};

/// A choice that only the user can make.
struct Question {
  std::string text;
  std::vector<std::string> answers;
  std::string flag;  ///< The command-line flag that takes one of `answers`.
};

/// Each level includes the ones before it.
enum class StopLevel : std::uint8_t {
  none,
  interrupted,  ///< The terminal has sent the program Ctrl-C already: only wait for it.
  terminate,    ///< Ask the program to shut down, and kill it if it takes too long.
  kill,
};

/// Whoever started a run. The runner calls it from the run's thread only.
class RunHost {
 public:
  virtual ~RunHost() = default;

  /// The first record is the header and the last is the outcome.
  virtual void emit(const records::Record& record) = 0;
  /// A few words on what the run is doing now, such as "Building parser_test".
  virtual void progress(std::string_view activity) = 0;
  /// What a build tool printed.
  virtual void build_output(std::string_view text) = 0;
  /// What the test or program printed, unless it has the terminal.
  virtual void program_output(std::string_view text) = 0;
  /// The index of the user's answer. Throws UserError if nobody can be asked, Cancelled if they decline.
  virtual std::size_t ask(const Question& question) = 0;

  /// Polled many times a second.
  [[nodiscard]] virtual StopLevel stop_level() const = 0;
  /// The next of the header's controls that the user has used, oldest first. Polled many times a second, and
  /// once before the launch: a "stop" that is waiting then makes the run start paused.
  virtual std::optional<std::string> take_control() { return std::nullopt; }
  /// The oldest that waits, or null. Polled many times a second, if the header says that the run knows instances.
  virtual std::shared_ptr<Inquiry> take_inquiry() { return nullptr; }
  /// Whether the program inherits Heaplight's standard streams and process group.
  [[nodiscard]] virtual bool shares_terminal() const = 0;
};

/// The `profile_` functions block until the run has ended. They throw UserError when there can be no
/// profile, and Cancelled when stopped before the launch. A test that fails or crashes is no error.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Whether a file of this name may hold this runner's tests.
  [[nodiscard]] virtual bool handles_file(const std::filesystem::path& file) const = 0;
  [[nodiscard]] virtual bool handles_command(const std::vector<std::string>& command) const = 0;

  /// The settings of the editor's own support for the language that bear on a build, such as "go.buildTags".
  [[nodiscard]] virtual std::vector<std::string> editor_settings() const { return {}; }

  /// Whether a test of this name runs only when it is asked for, and so is no part of "all tests".
  [[nodiscard]] virtual bool runs_on_request(std::string_view /*test_name*/) const { return false; }

  /// `text` is UTF-8 and need not be saved, or even compile. Reads and runs nothing.
  [[nodiscard]] virtual std::vector<FoundTest> find_tests(std::string_view text) const = 0;

  /// Builds, and asks the framework for the tests of the request's file. The request's name does not matter.
  [[nodiscard]] virtual std::vector<ListedTest> list_tests(const TestRequest& request, RunHost& host) const = 0;
  /// The real paths of the files that the test was last built from; none if that cannot be told. Builds nothing.
  [[nodiscard]] virtual std::vector<std::filesystem::path> inputs_of(const TestRequest& request,
                                                                     RunHost& host) const = 0;

  virtual void profile_test(const TestRequest& request, RunHost& host) const = 0;
  virtual void profile_program(const ProgramRequest& request, RunHost& host) const = 0;

  /// Records until the host stops the run or the program ends. False, at once, if the runner cannot attach.
  virtual bool attach(const AttachRequest& /*request*/, RunHost& /*host*/) const { return false; }
};

}  // namespace heaplight::runners
