// Finds, among a binary's symbols, the virtual tables through which a framework runs its tests.
#pragma once

#include <vector>

#include "runners/native/agent/messages.h"
#include "runners/native/recording/loaded_code.h"

namespace heaplight::runners::native {

std::vector<agent::TestHook> test_hooks_in(const LoadedBinary& loaded, agent::TestOrder::Framework framework);

}  // namespace heaplight::runners::native
