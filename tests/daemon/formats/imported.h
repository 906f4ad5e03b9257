// From a file's bytes to a profile, and from a profile to text that a test can compare.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/formats/input.h"
#include "daemon/profile/profile.h"
#include "protocol/compaction.h"

namespace heaplight::test {

/// The file is called `in`, and arrives a few bytes at a time, so that every entry straddles two reads.
std::shared_ptr<const profile::Profile> imported(std::string_view bytes, formats::Limits limits = {});

/// The cause and the next step; "no error" if it can be imported.
std::string import_error(std::string_view bytes, formats::Limits limits = {});

std::shared_ptr<const profile::Profile> built_from(const records::RecordSource& source);

/// Sorted lines of `root;…;leaf VALUE`. A frame is `name`, with `@line` if it has one and `~` before it if inlined.
std::string stacks_of(const profile::Profile& profile, const std::optional<std::string>& metric = {});

/// The causes, one to a line.
std::string notes_of(const profile::Profile& profile);

std::string metrics_of(const profile::Profile& profile);

/// Throws if there is none.
const profile::Function& function_named(const profile::Profile& profile, std::string_view name);

std::string gzipped(std::string_view bytes);

}  // namespace heaplight::test
