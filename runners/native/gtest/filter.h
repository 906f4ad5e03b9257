// The language of --gtest_filter.
#pragma once

#include <string>
#include <string_view>

#include "runners/native/frameworks/report.h"

namespace heaplight::runners::native::gtest {

bool filter_matches(std::string_view filter, std::string_view name);

/// A filter for the `chosen` ones of `all` tests.
std::string filter_for(const Report& chosen, const Report& all);

}  // namespace heaplight::runners::native::gtest
