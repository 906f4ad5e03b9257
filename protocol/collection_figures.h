// The bound on a collection's figures. A profile refuses a record past it, so a runner leaves such a collection out.
#pragma once

namespace heaplight::records {

class Collection;

/// Whether each figure is so small that sums over its phases and types cannot overflow. Those of a real one are.
bool has_sound_figures(const Collection& collection);

}  // namespace heaplight::records
