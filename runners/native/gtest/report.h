// GoogleTest's JSON output, which serves both as its list of tests and as their results.
#pragma once

#include <optional>
#include <string_view>

#include "runners/native/frameworks/report.h"

namespace heaplight::runners::native::gtest {

/// Nothing unless `json` is a whole report.
std::optional<Report> parse_report(std::string_view json);

}  // namespace heaplight::runners::native::gtest
