#include "runners/native/frameworks/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "protocol/text.h"
#include "runners/text/near_names.h"
#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

/// How many names at the end of the two paths agree: a compiler may have shortened or remapped the start.
int likeness(const fs::path& reported, const fs::path& file) {
  std::error_code ignored;
  if (reported.is_absolute() && fs::exists(reported, ignored)) {
    return fs::equivalent(reported, file, ignored) ? std::numeric_limits<int>::max() : 0;
  }
  int count = 0;
  for (fs::path left = reported, right = file; left.has_filename() && left.filename() == right.filename(); ++count) {
    left = left.parent_path();
    right = right.parent_path();
  }
  return count;
}

bool has_tests_of(const fs::path& file, const Report& listed) {
  return std::ranges::any_of(listed, [&](const ReportedTest& test) { return likeness(test.file, file) > 0; });
}

template <class Predicate>
Report those(const Report& tests, Predicate predicate) {
  Report kept;
  std::ranges::copy_if(tests, std::back_inserter(kept), predicate);
  return kept;
}

Report nearest_to(const fs::path& file, const Report& tests) {
  int best = 0;
  for (const ReportedTest& test : tests) best = std::max(best, likeness(test.file, file));
  return those(tests, [&](const ReportedTest& test) { return likeness(test.file, file) == best; });
}

/// The frameworks indent the names of scenarios, each in its own way.
std::string_view unindented(std::string_view name) {
  return name.substr(std::min(name.find_first_not_of(' '), name.size()));
}

bool answers_to(const ReportedTest& test, const WantedTest& wanted) {
  const std::string& name = wanted.name;
  if (wanted.definition && !wanted.definition->instance_prefix.empty()) {
    return unindented(test.name).starts_with(unindented(wanted.definition->instance_prefix));
  }
  const bool is_instantiation =
      test.name != test.source_name && contains(name, ".") && test.name.starts_with(name + '/');
  return unindented(test.name) == unindented(name) || test.source_name == name || is_instantiation;
}

/// GoogleTest adds a failing test of its own for each suite that is not instantiated.
bool is_the_users(const ReportedTest& test) { return !test.name.starts_with("GoogleTestVerification."); }

/// All of them, if none fits.
template <class Predicate>
Report preferring(Report tests, Predicate fits) {
  Report fitting = those(tests, fits);
  return fitting.empty() ? std::move(tests) : std::move(fitting);
}

NearNames near_names(const std::string& name, const Report& listed) {
  const std::string wanted = ascii_lowercase(name);
  const bool names_an_instance = contains(name, "/");
  NearNames near(name);
  for (const ReportedTest& test : listed) {
    const std::string& candidate = names_an_instance ? test.name : test.source_name;
    const bool differs_in_suite =
        contains(wanted, ".") && ascii_lowercase(candidate).ends_with(wanted.substr(wanted.find('.')));
    near.offer(candidate, differs_in_suite);
  }
  return near;
}

}  // namespace

WantedTest wanted_by(const TestRequest& request, const std::vector<Definition>& definitions) {
  WantedTest wanted{request.name, request.file, std::nullopt, request.line};
  for (const Definition& definition : definitions) {
    if (unindented(definition.test.name) != unindented(request.name)) continue;
    const bool is_at_line = definition.test.line <= request.line && request.line <= definition.test.end_line;
    if (!wanted.definition || is_at_line) wanted.definition = definition;
  }
  return wanted;
}

Report tests_of(const fs::path& file, const Report& listed) {
  return has_tests_of(file, listed) ? those(nearest_to(file, listed), is_the_users) : Report();
}

Report select(const WantedTest& wanted, const Report& listed) {
  Report named = nearest_to(wanted.file, those(listed, [&](const auto& test) { return answers_to(test, wanted); }));
  if (!wanted.definition) {
    named = preferring(std::move(named), [&](const ReportedTest& test) { return test.name == wanted.name; });
    return preferring(std::move(named), [&](const ReportedTest& test) { return test.line == wanted.line; });
  }

  const FoundTest& defined = wanted.definition->test;
  const auto is_in_file = [&](const ReportedTest& test) { return likeness(test.file, wanted.file) > 0; };
  const auto is_at_definition = [&](const ReportedTest& test) {
    return defined.line <= test.line && test.line <= defined.end_line && is_in_file(test);
  };
  if (Report here = those(named, is_at_definition); !here.empty()) return here;
  named = those(named, [&](const ReportedTest& test) { return test.file.empty() || is_in_file(test); });
  if (!named.empty()) return named;

  // The name in the text may be a macro, as in the idiom `#define MAYBE_Name DISABLED_Name`.
  return nearest_to(wanted.file, those(listed, [&](const ReportedTest& test) {
                      return is_the_users(test) && is_at_definition(test);
                    }));
}

bool may_be_elsewhere(const WantedTest& wanted, const Report& listed) {
  return wanted.definition || !has_tests_of(wanted.file, listed);
}

UserError no_such_test(const WantedTest& wanted, const Report& listed, const std::string& program) {
  const std::string file = wanted.file.filename();
  if (!wanted.definition) {
    const NearNames near = near_names(wanted.name, listed);
    return {fmt::format("{} has no test named {}.", program, wanted.name),
            near.suggestion().value_or(fmt::format("Run `heaplight list {}` to see its tests.", wanted.file.string()))};
  }
  const std::string& macro = wanted.definition->macro;
  if (macro.ends_with("_P")) {
    return {fmt::format("{} is a {} that is not instantiated in {}, so there is nothing to run.", wanted.name, macro,
                        program),
            fmt::format("Add {} for {}, with at least one {}.",
                        macro == "TEST_P" ? "INSTANTIATE_TEST_SUITE_P" : "INSTANTIATE_TYPED_TEST_SUITE_P",
                        wanted.name.substr(0, wanted.name.find('.')), macro == "TEST_P" ? "value" : "type")};
  }
  if (macro.ends_with("_DEFINE")) {
    return {fmt::format("{} is a template that is not instantiated in {}, so there is nothing to run.", wanted.name,
                        program),
            "Add TEST_CASE_TEMPLATE_INVOKE for it, with at least one type."};
  }
  return {fmt::format("{} is in {}, but not in {} as it was built.", wanted.name, file, program),
          has_tests_of(wanted.file, listed)
              ? "Check whether an #if leaves it out of this build."
              : "Check whether an #if leaves it out. The linker also drops a library that holds only tests: make "
                "that an OBJECT library."};
}

}  // namespace heaplight::runners::native
