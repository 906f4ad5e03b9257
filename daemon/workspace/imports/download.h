// Fetches a profile from an http or https URL, into a file that the user keeps or into memory.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace heaplight::workspace {

/// Whether `location` starts with a scheme, of whatever kind.
bool is_url(std::string_view location);

/// `url` without the parts that may be secret: the user, the password and the query. Throws UserError if it is not a
/// valid http or https URL.
std::string shown_url(const std::string& url);

/// PPROF_TMPDIR, or else ~/pprof, as for pprof.
std::filesystem::path download_folder();

/// Returns a new file in `folder`. The server may be silent for `patience`, and for as long as the URL's `seconds=`
/// asks it to measure. Throws UserError, or Cancelled once `stop` is requested, and then leaves no file.
std::filesystem::path download(const std::string& url, const std::filesystem::path& folder, const std::stop_token& stop,
                               std::chrono::milliseconds patience = std::chrono::seconds(30));

using IsStopped = std::function<bool()>;

/// The same without a file: returns the answer's bytes.
std::string fetch(const std::string& url, const IsStopped& is_stopped, std::chrono::milliseconds patience);

}  // namespace heaplight::workspace
