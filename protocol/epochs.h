// How a run keeps few epochs however long it lasts. The run file and the profile follow the same rule.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace heaplight::records {

class Epoch;

using Epochs = std::vector<std::shared_ptr<const Epoch>>;

/// How many epochs a run may keep, given that its `epochs` so far list `sites` sites between them.
/// A few hundred, and fewer when each is large.
std::size_t epoch_limit(std::size_t epochs, std::size_t sites);

/// Merges neighbours, the briefest first, until at most `count` are left. Each site keeps its sums.
void merge_epochs(Epochs& epochs, std::size_t count);

}  // namespace heaplight::records
