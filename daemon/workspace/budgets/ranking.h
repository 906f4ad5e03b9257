// Profiles all tests of a file or folder, and ranks them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <vector>

#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// Called as each test ends, from any thread, one call at a time.
using OnTestEnd = std::function<void(const messages::RankedTest& test, std::size_t ended, std::size_t count)>;

/// Blocks until all have ended. Throws Cancelled once stopped, and UserError if there is no test.
messages::Ranking rank_tests(const std::filesystem::path& path, const std::stop_token& stop, const OnTestEnd& on_end);

/// Those without a profile are last. A run file that the cache has dropped meanwhile is not named.
messages::Ranking ranking_of(std::vector<messages::RankedTest> rows);

}  // namespace heaplight::workspace
