// A hash map from a non-zero key to a non-zero id, for one thread. Valid when zeroed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runners/counting/agent/pages.h"

namespace heaplight::agent {

inline std::size_t spread(std::uint64_t key) { return (key * 0x9E3779B97F4A7C15U) >> 32; }

class IdMap {
 public:
  /// 0 if absent.
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return capacity_ == 0 ? 0 : slot_for(key).id; }

  /// `key` must be absent.
  [[nodiscard]] bool insert(std::uint64_t key, std::uint32_t id) {
    if (2 * size_ >= capacity_ && !grow()) return false;
    slot_for(key) = {key, id};
    ++size_;
    return true;
  }

  void clear() {
    unmap_pages(slots_, capacity_);
    *this = {};
  }

 private:
  struct Slot {
    std::uint64_t key;
    std::uint32_t id;
  };

  [[nodiscard]] Slot& slot_for(std::uint64_t key) const {
    for (std::size_t index = spread(key);; ++index) {
      Slot& slot = slots_[index & (capacity_ - 1)];
      if (slot.key == key || slot.key == 0) return slot;
    }
  }

  [[gnu::noinline]] bool grow() {
    IdMap larger;
    larger.size_ = size_;
    larger.capacity_ = capacity_ == 0 ? 256 : 2 * capacity_;
    larger.slots_ = map_pages<Slot>(larger.capacity_);
    if (larger.slots_ == nullptr) return false;
    for (std::size_t index = 0; index < capacity_; ++index) {
      if (slots_[index].key != 0) larger.slot_for(slots_[index].key) = slots_[index];
    }
    clear();
    *this = larger;
    return true;
  }

  Slot* slots_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

}  // namespace heaplight::agent
