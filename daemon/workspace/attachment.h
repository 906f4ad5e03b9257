// Records a program that is running already, with whichever runner can reach it.
#pragma once

#include <chrono>
#include <functional>

#include "runners/runner.h"

namespace heaplight::workspace {

/// Names the run's file, and the run until it has a header. The address cannot, since it holds a secret.
inline constexpr const char* attached_title = "attached";

/// Blocks until the host stops the run, the program ends, or `duration` has passed since the header, unless that is 0.
/// `on_reached` is called once the host has the header. Throws UserError or Cancelled.
void record_attached(const runners::AttachRequest& request, std::chrono::milliseconds duration, runners::RunHost& host,
                     const std::function<void()>& on_reached);

}  // namespace heaplight::workspace
