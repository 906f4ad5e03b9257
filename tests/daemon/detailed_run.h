// Runs with threads, types, sizes and time, made from a few lines of text.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tests/daemon/folded_run.h"

namespace heaplight::test {

/// Each line is one of `records_of`, and may go on with ` | ` and any of `thread=N`, `type=NAME`, `ms=N` and
/// `temporary=N`. There are three threads: `main` (1) and `worker` (2) in process 10, and `main` (3) in process 20.
/// An epoch ends at each `ms`, 1 by default. Sizes follow from bytes and objects, and the peak is what is in use.
/// Names that start with `libc::` are native code in libc.so.6, and the others are in the module `app`.
std::vector<records::Record> detailed_records_of(std::string_view lines);

std::shared_ptr<const profile::Profile> detailed_profile_of(std::string_view lines);

/// Adds readings before the outcome, one each millisecond from 0.
void add_gauge(std::vector<records::Record>& records, const std::string& name, const std::vector<std::int64_t>& values);

}  // namespace heaplight::test
