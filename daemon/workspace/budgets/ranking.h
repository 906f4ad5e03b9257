// Profiles all tests of a file or folder, and ranks them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stop_token>

#include "daemon/workspace/tests.h"
#include "protocol/generated/messages.h"

namespace heaplight::workspace {

/// Called as each test ends, from any thread, one call at a time.
using OnTestEnd = std::function<void(const messages::RankedTest& test, std::size_t ended, std::size_t count)>;

/// Blocks until all have ended. Throws Cancelled once stopped, and UserError if there is no test.
messages::Ranking rank_tests(const std::filesystem::path& path, const EditorSettings& editor_settings,
                             const std::stop_token& stop, const OnTestEnd& on_end);

/// The larger first, and those without a profile last.
bool ranks_before(const messages::RankedTest& one, const messages::RankedTest& other);

}  // namespace heaplight::workspace
