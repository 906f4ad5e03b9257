// Runs made from a few lines of text.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "daemon/profile/profile.h"
#include "protocol/run.pb.h"

namespace heaplight::test {

/// Each line is `root;…;leaf BYTES [OBJECTS [BYTES_IN_USE]]`, and a frame is `name` or `name@line` in
/// /src/app.cpp. Names that start with `std::` are the system's. The last record is the outcome.
std::vector<records::Record> records_of(std::string_view folded);

std::shared_ptr<const profile::Profile> profile_of(const std::vector<records::Record>& records);
std::shared_ptr<const profile::Profile> profile_of(std::string_view folded);

std::filesystem::path write_run(const std::filesystem::path& file, const std::vector<records::Record>& records);

/// The first of this kind.
records::Record& find_record(std::vector<records::Record>& records, records::Record::KindCase kind);

}  // namespace heaplight::test
