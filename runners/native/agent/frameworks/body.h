// Calls a test's own code on the framework's behalf.
#pragma once

namespace heaplight::agent {

/// A function without parameters may be called as one too.
using Method = void (*)(void*);

/// A function that ends in a tail call leaves no frame, and what it allocates would seem to be the framework's.
/// This call's frame stays, and stands for it.
void call_as_user(Method method, void* object);

// For the frameworks that run a test's body again and again, once for each section. The test's threads count
// throughout, but what its own thread allocates between the passes does not.

/// Does nothing if `test` is under way already.
void begin_passes(const void* test);
/// Does nothing for a test that is passed over.
void run_pass(Method method, void* object);
void end_passes();

}  // namespace heaplight::agent
