#include "runners/go/test_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "runners/go/source/file_tests.h"
#include "runners/storage/text_file.h"
#include "runners/text/near_names.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

/// The request's file comes first, so that its own suites are preferred.
FileTests tests_of_package(const Package& package, const fs::path& first) {
  std::vector<fs::path> files = package.test_files;
  files.insert(files.end(), package.external_test_files.begin(), package.external_test_files.end());
  std::ranges::stable_partition(files, [&](const fs::path& file) { return file.filename() == first.filename(); });
  FileTests all;
  for (const fs::path& file : files) {
    FileTests found = tests_in(read_text(file).value_or(""));
    std::ranges::move(found.tests, std::back_inserter(all.tests));
    std::ranges::move(found.suites, std::back_inserter(all.suites));
    std::ranges::move(found.idle_examples, std::back_inserter(all.idle_examples));
  }
  return all;
}

/// "Suite.TestMethod" is a subtest of the test that runs the suite. Other names stay, as does one with no such test.
std::string with_suite_runner(const std::string& name, const std::vector<SuiteRun>& suites) {
  const std::size_t dot = name.find('.');
  if (dot >= name.find('/')) return name;
  const auto suite = std::ranges::find_if(suites, [&](const SuiteRun& run) { return run.runs(name.substr(0, dot)); });
  return suite != suites.end() ? suite->test + '/' + name.substr(dot + 1) : name;
}

/// `go test` takes its flags with or without the prefix, and the executable only with it.
std::string with_test_prefix(const std::string& argument) {
  constexpr auto names = std::to_array<std::string_view>(
      {"-benchmem", "-benchtime", "-count", "-cpu", "-failfast", "-parallel", "-short", "-skip", "-timeout", "-v"});
  const bool is_known = std::ranges::count(names, argument.substr(0, argument.find('='))) > 0;
  return is_known ? "-test." + argument.substr(1) : argument;
}

std::vector<std::string> arguments_for(const ChosenTest& test, const Launch& launch) {
  // The verdict is read from what -test.v prints. The agent's goroutine keeps the runtime from noticing a deadlock, so
  // a test keeps the limit of `go test` unless it has one of the user's.
  std::vector<std::string> arguments{"-test.v", "-test.paniconexit0"};
  if (launch.timeout.count() == 0 && test.kind != TestKind::benchmark) arguments.emplace_back("-test.timeout=10m");
  if (test.kind == TestKind::benchmark) {
    // A fixed count makes one run comparable with the next.
    arguments.insert(arguments.end(),
                     {"-test.run=^$", "-test.bench=" + exact_pattern(test.name), "-test.benchtime=100x"});
  } else {
    arguments.push_back("-test.run=" + exact_pattern(test.name));
  }
  if (test.warms_up) arguments.emplace_back("-test.count=2");
  for (const std::string& argument : launch.arguments) {
    // The recording looks for the count in one word.
    if (arguments.back() == "-test.benchtime") {
      arguments.back() += '=' + argument;
    } else {
      arguments.push_back(with_test_prefix(argument));
    }
  }
  return arguments;
}

}  // namespace

ChosenTest choose_test(const TestRequest& request, const BuildSetup& setup) {
  const Package& package = setup.package;
  const FileTests all = tests_of_package(package, request.file);
  ChosenTest test{.name = with_suite_runner(spelled_as_printed(request.name), all.suites)};
  for (const FoundTest& found : all.tests) {
    if (!found.is_program) test.known_names.insert(with_suite_runner(found.name, all.suites));
  }

  const std::string top = test.name.substr(0, test.name.find('/'));
  if (std::ranges::count(all.idle_examples, top) > 0) {
    throw UserError(fmt::format("{} has no Output comment, so Go compiles it and never runs it.", top),
                    "End it with `// Output:` and what it prints, which may be nothing.");
  }
  if (!test.known_names.contains(top)) throw no_such_test(request, test.name, test.known_names);
  const std::optional<TestKind> kind = kind_of(top);
  if (const std::size_t dot = top.find('.'); !kind || dot != std::string::npos) {
    throw UserError(
        fmt::format("Found no test in {} that runs the suite {}.", package.folder.string(), top.substr(0, dot)),
        fmt::format("Add one that calls suite.Run(t, new({})). If there is one, name the method under it: "
                    "--name TestName/{}.",
                    top.substr(0, dot), top.substr(dot + 1)));
  }
  test.kind = *kind;
  constexpr int known_to_repeat_seeds = 22;
  const bool repeats_seeds = setup.toolchain.minor_version >= known_to_repeat_seeds;
  test.warms_up = request.launch.warm_up && kind != TestKind::example && (kind != TestKind::fuzz || repeats_seeds);
  test.arguments = arguments_for(test, request.launch);
  return test;
}

UserError no_such_test(const TestRequest& request, const std::string& name, const std::set<std::string>& known_names) {
  NearNames near(name);
  for (const std::string& known : known_names) {
    const bool is_it_or_parent = (name + '/').starts_with(known + '/');
    if (!is_it_or_parent) near.offer(known);
  }
  const std::size_t slash = name.find('/');
  const std::string top = name.substr(0, slash);
  const std::string cause =
      known_names.contains(top) && slash != std::string::npos
          ? fmt::format("{} ran no subtest named {}.", top, name.substr(slash + 1))
          : fmt::format("The package of {} has no test named {}.", request.file.filename().string(), name);
  return {cause,
          near.suggestion().value_or(fmt::format("Run `heaplight list {}` to see its tests.", request.file.string()))};
}

}  // namespace heaplight::runners::go
