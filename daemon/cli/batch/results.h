// What a check and a ranking say of their tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/cli/console.h"
#include "daemon/workspace/budgets/batch.h"

namespace heaplight::cli {

enum class Status : std::uint8_t { ok, skipped, over, failed, unchecked, error };

Status status_of(const workspace::TestResult& result);
std::string name_of(Status status);
/// A finding about a test outweighs a test that could not be judged.
int exit_status_of(const std::vector<workspace::TestResult>& results);

/// One sentence, for a status that is not `ok`.
std::string headline_of(const workspace::TestResult& result);
/// Each overrun with the lines to look at, each limit that could not be checked, and the warnings.
std::vector<std::string> findings_of(const workspace::TestResult& result);

/// A table, then what went wrong with each test, then a count. An error that tests share is told once.
void print_results(Console& console, const std::vector<workspace::TestResult>& results);
/// A Ranking whose rows also have a `status`, and `warnings`.
void print_json(Console& console, const std::vector<workspace::TestResult>& results);

}  // namespace heaplight::cli
