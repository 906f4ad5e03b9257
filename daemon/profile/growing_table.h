// An array that only grows, and whose copies cost nothing: this is what makes a snapshot cheap.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace heaplight::profile {

template <class Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

/// A copy shares the rows that existed when it was made. Any thread may read it while the original grows,
/// because no row ever changes or moves. Only the original may be added to.
template <class Id, class Row>
class GrowingTable {
 public:
  const Row& operator[](Id id) const { return rows_[index(id)]; }
  [[nodiscard]] std::size_t size() const { return size_; }

  Id add(Row row) {
    if (!storage_ || size_ == storage_->capacity()) {
      auto larger = std::make_shared<std::vector<Row>>();
      larger->reserve(2 * size_ + 16);
      larger->insert(larger->end(), rows_, rows_ + size_);
      storage_ = std::move(larger);
    }
    storage_->push_back(std::move(row));
    rows_ = storage_->data();
    return static_cast<Id>(size_++);
  }

 private:
  std::shared_ptr<std::vector<Row>> storage_;
  const Row* rows_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace heaplight::profile
