// The agent's own memory. It comes straight from the kernel, so the program's heap is laid out as it is
// unprofiled, and a forked child inherits none of it.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace heaplight::agent {

/// The program must never see an error code of the agent's.
class KeepErrno {
 public:
  KeepErrno() = default;
  ~KeepErrno() { errno = saved_; }
  KeepErrno(const KeepErrno&) = delete;
  KeepErrno& operator=(const KeepErrno&) = delete;

 private:
  int saved_ = errno;
};

/// Zeroed, or null when there is no memory.
template <class T>
T* map_pages(std::size_t count) {
  const KeepErrno keep;
  const std::size_t size = count * sizeof(T);
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, size, MADV_DONTFORK);
  // No program gives both pieces of advice, so the scan for leaks knows our memory by them.
  madvise(pages, size, MADV_RANDOM);
  return static_cast<T*>(pages);
}

/// Only advice, which a kernel may not know or may be set to ignore.
inline void use_huge_pages(void* pages, std::size_t size) {
  constexpr int collapse = 25;  // MADV_COLLAPSE, for those that were touched already.
  const KeepErrno keep;
  if (madvise(pages, size, MADV_HUGEPAGE) == 0) madvise(pages, size, collapse);
}

template <class T>
void unmap_pages(T* pages, std::size_t count) {
  if (pages != nullptr) munmap(pages, count * sizeof(T));
}

/// A growing array that is valid when zeroed. It has no destructor: hooks run until the process is gone.
template <class T>
class PageVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] bool reserve(std::size_t count) { return count <= capacity_ || grow(count); }

  [[nodiscard]] bool push_back(const T& item) {
    if (!reserve(size_ + 1)) return false;
    items_[size_++] = item;
    return true;
  }

  /// `count` must be within what was reserved.
  void resize(std::size_t count) { size_ = count; }

  void release() {
    unmap_pages(items_, capacity_);
    *this = {};
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* begin() const { return items_; }
  [[nodiscard]] T* end() const { return items_ + size_; }
  T& operator[](std::size_t index) const { return items_[index]; }

 private:
  [[gnu::noinline]] bool grow(std::size_t count) {
    const std::size_t capacity = 2 * count + 4096 / sizeof(T);
    T* items = map_pages<T>(capacity);
    if (items == nullptr) return false;
    if (size_ != 0) std::memcpy(static_cast<void*>(items), items_, size_ * sizeof(T));
    unmap_pages(items_, capacity_);
    items_ = items;
    capacity_ = capacity;
    return true;
  }

  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A forked child goes on using these, unlike the rest of the agent's memory. Call it again after adding any.
template <class T>
void keep_in_children(const PageVector<T>& items) {
  if (items.size() != 0) madvise(items.begin(), items.size() * sizeof(T), MADV_DOFORK);
}

}  // namespace heaplight::agent
