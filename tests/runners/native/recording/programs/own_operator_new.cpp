// Replaces the two basic operators: on top of malloc with a header, or with -DARENA from a static array.
#include <array>
#include <cstddef>
#include <cstdlib>

#ifdef ARENA
alignas(16) static std::array<char, 1 << 20> arena;
static std::size_t arena_used;

void* operator new(std::size_t size) {
  arena_used += (size / 16 + 1) * 16;
  return &arena.at(arena.size() - arena_used);
}
void operator delete(void*) noexcept {}
#else
constexpr std::size_t header_size = 16;

void* operator new(std::size_t size) {
  auto* const header = static_cast<char*>(std::malloc(header_size + size));
  return header + header_size;
}
void operator delete(void* block) noexcept { std::free(static_cast<char*>(block) - header_size); }
#endif
