// Chooses the build in which to profile a test, and asks the user only when several are equally good.
#pragma once

#include "runners/native/cmake/open_build.h"
#include "runners/runner.h"

namespace heaplight::runners::native::cmake {

/// The build has an executable for the request's file that the agent can enter, or this throws UserError.
OpenBuild choose_build(const TestRequest& request, RunHost& host);

/// Lets go of a build that has no debug information, for a private one with its options and the same promise.
OpenBuild replace_with_private(OpenBuild build, const TestRequest& request, RunHost& host);

}  // namespace heaplight::runners::native::cmake
