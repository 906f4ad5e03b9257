#include "daemon/workspace/budgets/test_catalog.h"

#include <algorithm>
#include <set>

#include "protocol/text.h"
#include "runners/registry.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

/// The test in the text that a listed one comes from; null if a macro hides it.
const CatalogTest* origin_of(const runners::ListedTest& listed, const std::vector<CatalogTest>& in_text) {
  auto origin = std::ranges::find(in_text, listed.name, &CatalogTest::name);
  if (origin != in_text.end()) return &*origin;
  origin = std::ranges::find_if(in_text, [&](const CatalogTest& test) {
    return (test.line <= listed.line && listed.line <= test.end_line) ||
           runners::contains('/' + listed.name, '/' + test.name + '/');
  });
  return origin != in_text.end() ? &*origin : nullptr;
}

bool runs_on_request(const fs::path& file, const std::string& name) {
  const runners::Runner* runner = runners::runner_for_file(file);
  return runner != nullptr && runner->runs_on_request(name);
}

void add_listed(const fs::path& file, const std::vector<runners::ListedTest>& listed, std::vector<CatalogTest>& tests) {
  std::vector<CatalogTest> added;
  std::set<std::string> enabled;
  for (const runners::ListedTest& test : listed) {
    const CatalogTest* origin = origin_of(test, tests);
    const bool is_disabled = runs_on_request(file, test.name);
    if (origin != nullptr && !is_disabled) enabled.insert(origin->name);
    if (origin != nullptr && origin->name == test.name) continue;
    added.push_back({test.name, test.line, test.line, is_disabled, origin != nullptr ? origin->name : ""});
  }
  for (CatalogTest& test : tests) test.is_on_request |= !enabled.contains(test.name);
  tests.insert(tests.end(), added.begin(), added.end());
  std::ranges::stable_sort(tests, {}, &CatalogTest::line);
}

}  // namespace

const CatalogFile& TestCatalog::read(const fs::path& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  CatalogFile& known = entry->second;
  if (!is_new) return known;
  const std::string text = decode_text(runners::read_text(file).value_or(""));
  for (const messages::Test& test : tests_in_text(file, text)) {
    known.tests.push_back({test.name, test.line, test.end_line, runs_on_request(file, test.name)});
  }
  known.has_tests_in_text = !known.tests.empty();
  for (const messages::Test& program : programs_in_text(file, text)) {
    known.tests.push_back({.name = program.name, .line = program.line, .is_on_request = true});
    known.has_entry_point = true;
  }
  return known;
}

const CatalogFile& TestCatalog::list(const fs::path& file) {
  if (read(file).is_listed) return read(file);
  const Listing listing = batch_.list(file);
  CatalogFile& known = files_.at(file);
  known.is_listed = true;
  known.is_in_no_build = listing.is_in_no_build || (!listing.error && listing.tests.empty());
  known.listing_error = listing.error;
  if (!listing.error || listing.is_in_no_build) add_listed(file, listing.tests, known.tests);
  return known;
}

bool TestCatalog::may_hold_tests(const fs::path& file) {
  const CatalogFile& known = read(file);
  if (known.has_tests_in_text) return true;
  // A program that knows no framework would take a request for its tests as one to run.
  if (known.has_entry_point) return false;
  const std::string stem = ascii_lowercase(file.stem().native());
  return stem.starts_with("test_") || stem.ends_with("test") || stem.ends_with("tests");
}

}  // namespace heaplight::workspace
