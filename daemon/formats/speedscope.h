// The JSON of speedscope.app, as one sampled profile.
#pragma once

#include "daemon/formats/byte_sink.h"
#include "daemon/profile/profile.h"

namespace heaplight::formats {

/// Throws UserError, before it writes, for negative values: speedscope would refuse the file.
void write_speedscope(const profile::Profile& profile, const profile::Metric& metric, const ByteSink& write);

}  // namespace heaplight::formats
