#pragma once

#include "daemon/profile/growing_table.h"

namespace heaplight::profile {

/// Unlike a plain copy of a table, it may be added to.
template <class Id, class Row>
GrowingTable<Id, Row> own_copy(const GrowingTable<Id, Row>& table) {
  GrowingTable<Id, Row> copy;
  for (std::size_t i = 0; i < table.size(); ++i) copy.add(table[static_cast<Id>(i)]);
  return copy;
}

}  // namespace heaplight::profile
