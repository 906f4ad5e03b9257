// Writes a profile for `go tool pprof`, Pyroscope, Parca and the like.
#pragma once

#include "daemon/formats/byte_sink.h"
#include "daemon/profile/profile.h"

namespace heaplight::formats {

/// Gzipped, with each of the profile's metrics as a sample type, and its notes as comments.
void write_pprof(const profile::Profile& profile, const profile::Metric& default_metric, const ByteSink& write);

}  // namespace heaplight::formats
