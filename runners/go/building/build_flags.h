// Gathers the flags of a Go build from all the places where a user may give them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runners/go/recording/instrumentation.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

/// One word each: "-name" or "-name=value".
using Flags = std::vector<std::string>;

/// Takes the flags off the start of `words`.
Flags take_flags(std::span<const std::string>& words);

/// The last value of the flag, such as "-tags", which is the one that Go uses.
std::optional<std::string> value_in(const Flags& flags, std::string_view name);

/// Removes the flag, and returns each of its values.
std::vector<std::string> extract(Flags& flags, std::string_view name);

std::vector<std::string> editor_setting_names();

/// The editor's flags, the launch's and then `given`, with the tags of them all. It repeats those of `goflags` that
/// Heaplight's own flags would override.
Flags build_flags(const Launch& launch, Scope scope, const Flags& given, std::string_view goflags);

}  // namespace heaplight::runners::go
