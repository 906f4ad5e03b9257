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

/// Tells which rows a table has, without keeping them alive.
struct TableVersion {
  std::weak_ptr<const void> storage;
  std::size_t size = 0;

  bool operator==(const TableVersion& other) const {
    return size == other.size && !storage.owner_before(other.storage) && !other.storage.owner_before(storage);
  }
  [[nodiscard]] bool is_gone() const { return size > 0 && storage.expired(); }
};

/// A copy shares the rows that existed when it was made. Any thread may read it while the original grows,
/// because no row ever changes or moves. Only the original may be added to.
template <class Id, class Row>
class GrowingTable {
 public:
  GrowingTable() = default;
  explicit GrowingTable(std::vector<Row> rows)
      : storage_(std::make_shared<std::vector<Row>>(std::move(rows))),
        rows_(storage_->data()),
        size_(storage_->size()) {}

  const Row& operator[](Id id) const { return rows_[index(id)]; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] TableVersion version() const { return {storage_, size_}; }

  /// Unlike a plain copy it may be added to, and the first `room` rows are added without moving any.
  [[nodiscard]] GrowingTable own_copy(std::size_t room = 0) const {
    std::vector<Row> rows;
    rows.reserve(size_ + room);
    rows.insert(rows.end(), rows_, rows_ + size_);
    return GrowingTable(std::move(rows));
  }

  Id add(Row row) {
    if (!storage_ || size_ == storage_->capacity()) *this = own_copy(size_ + 16);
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
