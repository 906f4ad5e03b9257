#include "daemon/workspace/budgets/test_selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "daemon/workspace/budgets/budget_settings.h"
#include "daemon/workspace/budgets/test_catalog.h"
#include "protocol/text.h"
#include "runners/registry.h"
#include "runners/storage/paths.h"
#include "runners/text/edit_distance.h"
#include "runners/text/words.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

bool selects(const Selector& selector, const CatalogTest& test, const fs::path& file) {
  if (!selector.fits(test.name, file)) return false;
  // The values of a test run together, unless they are singled out.
  return selector.name == test.name ||
         (!test.is_on_request && (test.whole.empty() || !selector.fits(test.whole, file)));
}

void add_selected(const std::vector<Selector>& selectors, const fs::path& file, const CatalogFile& known,
                  std::vector<BatchTest>& tests) {
  std::set<std::string> names;
  for (const CatalogTest& test : known.tests) {
    const auto selects_it = [&](const Selector& selector) { return selects(selector, test, file); };
    if (std::ranges::any_of(selectors, selects_it) && names.insert(test.name).second) {
      tests.push_back({test.name, file, test.line});
    }
  }
  // Whatever it hides must not pass for want of being seen.
  if (names.empty() && known.listing_error && !known.is_in_no_build && !known.has_tests_in_text) {
    tests.push_back({file.filename(), file, 0, known.listing_error});
  }
}

/// Finds the tests that the budgets of one settings file fit, building as little as it can.
class BudgetMatcher {
 public:
  BudgetMatcher(const fs::path& settings, fs::path path, const std::vector<fs::path>& files_in_path,
                TestCatalog& catalog)
      : settings_(settings), path_(std::move(path)), budgets_(read_budgets(settings)), catalog_(catalog) {
    if (budgets_.empty()) return;
    std::ranges::move(own_sources(settings.parent_path()), std::inserter(files_, files_.end()));
    files_.insert(files_in_path.begin(), files_in_path.end());
    for (const Budget& budget : budgets_) {
      std::error_code ignored;
      const fs::path named = budget.selector.file;
      if (fs::is_regular_file(named, ignored) && runners::runner_for_file(named) != nullptr) files_.insert(named);
    }
    std::erase_if(files_, [&](const fs::path& file) { return settings_at_or_above(file.parent_path()) != settings_; });
  }

  [[nodiscard]] bool has_budgets() const { return !budgets_.empty(); }

  void add_to(TestSelection& selection) {
    std::vector<Selector> selectors;
    for (const Budget& budget : budgets_) {
      selectors.push_back(budget.selector);
      if (!budget.selector.is_one_name()) list_for_pattern(budget.selector);
    }
    require_matches();
    for (const fs::path& file : files_) {
      const CatalogFile& known = catalog_.read(file);
      add_selected(selectors, file, known, runners::is_within(file, path_) ? selection.tests : selection.others);
      if (known.is_in_no_build && known.has_tests_in_text) selection.in_no_build.push_back(file);
    }
  }

 private:
  bool has_match(const Selector& selector, const fs::path& file) {
    return selector.fits_file(file) && std::ranges::any_of(catalog_.read(file).tests, [&](const CatalogTest& test) {
             return selects(selector, test, file);
           });
  }

  bool has_match(const Selector& selector) {
    return std::ranges::any_of(files_, [&](const fs::path& file) { return has_match(selector, file); });
  }

  bool may_match(const Selector& selector, const fs::path& file) {
    return selector.fits_file(file) && (selector.file == file || catalog_.may_hold_tests(file));
  }

  /// A pattern also fits tests that macros hide, and does not fit those that the build leaves out.
  void list_for_pattern(const Selector& selector) {
    const bool is_by_place = selector.name.empty() || !selector.file.empty();
    for (const fs::path& file : files_) {
      if (!runners::is_within(file, path_)) continue;
      if (has_match(selector, file) || (is_by_place && may_match(selector, file))) catalog_.list(file);
    }
  }

  /// Tries first the files with a test of which it may name values.
  bool search(const Selector& selector) {
    const auto is_named_within = [&](const CatalogTest& test) { return runners::contains(selector.name, test.name); };
    for (const bool only_likely : {true, false}) {
      if (has_match(selector)) return true;
      for (const fs::path& file : files_) {
        if (!may_match(selector, file)) continue;
        if (only_likely && std::ranges::none_of(catalog_.read(file).tests, is_named_within)) continue;
        catalog_.list(file);
        if (selector.is_one_name() && has_match(selector, file)) return true;
      }
    }
    return has_match(selector);
  }

  void require_matches() {
    std::vector<std::string> faults;
    std::string next_step;
    for (const Budget& budget : budgets_) {
      if (search(budget.selector)) continue;
      const std::string& name = budget.selector.name;
      faults.push_back(fmt::format("{}:{}: {} matches no test.", settings_.string(), budget.line,
                                   name.empty() ? "This budget" : fmt::format("The budget for {}", printable(name))));
      if (next_step.empty()) next_step = advice_for(budget.selector);
    }
    if (!faults.empty()) throw UserError(fmt::format("{}", fmt::join(faults, "\n")), next_step);
  }

  std::string advice_for(const Selector& selector) {
    std::string nearest;
    std::size_t least = selector.name.size() / 3 + 1;
    for (const fs::path& file : files_) {
      const CatalogFile& known = catalog_.read(file);
      if (known.listing_error && !known.is_in_no_build && selector.fits_file(file)) {
        return fmt::format("The tests of {} could not be listed, so it may be among them. {}\n{}", file.string(),
                           known.listing_error->cause, known.listing_error->next_step);
      }
      for (const CatalogTest& test : known.tests) {
        const std::size_t distance = runners::edit_distance(selector.name, test.name);
        if (distance >= least) continue;
        least = distance;
        nearest = fmt::format("Did you mean {} in {}? ", printable(test.name),
                              file.lexically_relative(settings_.parent_path()).string());
      }
    }
    return nearest + "Correct its name or file, or remove it. For a test behind a macro, give its `file`.";
  }

  fs::path settings_;
  fs::path path_;
  std::vector<Budget> budgets_;
  std::set<fs::path> files_;
  TestCatalog& catalog_;
};

}  // namespace

std::vector<fs::path> own_sources(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    // For what it throws.
    resolve_file(path);
    return {path};
  }
  std::vector<fs::path> files = source_files_under(path);
  const profile::UserCode code{.project_root = path};
  std::erase_if(files, [&](const fs::path& file) { return !code.holds({}, file.native(), file.native(), false); });
  return files;
}

TestSelection all_tests(const fs::path& path, Batch& batch) {
  const fs::path root = project_path(path);
  TestCatalog catalog(batch);
  TestSelection selection;
  std::optional<messages::Note> why_none;
  for (const fs::path& file : own_sources(root)) {
    if (file != root && !catalog.may_hold_tests(file)) continue;
    const CatalogFile& known = catalog.list(file);
    add_selected({Selector()}, file, known, selection.tests);
    if (!known.is_in_no_build || !known.has_tests_in_text) continue;
    selection.in_no_build.push_back(file);
    why_none = known.listing_error;
  }
  if (!selection.tests.empty()) return selection;
  if (why_none) throw UserError(why_none->cause, why_none->next_step);
  throw UserError(fmt::format("Found no test to run in {}.", root.string()),
                  "Name a file or folder with tests that are not disabled.");
}

std::optional<TestSelection> budgeted_tests(const fs::path& path, Batch& batch) {
  const fs::path root = project_path(path);
  const std::vector<fs::path> files = own_sources(root);
  std::set<std::optional<fs::path>> all_settings{settings_at_or_above(root)};
  for (const fs::path& file : files) all_settings.insert(settings_at_or_above(file.parent_path()));

  TestCatalog catalog(batch);
  std::optional<TestSelection> selection;
  for (const std::optional<fs::path>& settings : all_settings) {
    if (!settings) continue;
    BudgetMatcher matcher(*settings, root, files, catalog);
    if (matcher.has_budgets()) matcher.add_to(selection ? *selection : selection.emplace());
  }
  return selection;
}

}  // namespace heaplight::workspace
