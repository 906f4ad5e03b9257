// Reads the numbers of a PE file and its metadata from bytes that cannot be trusted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string_view>

namespace heaplight::runners::dotnet::metadata {

/// What was read makes no sense. Assembly turns this into "unknown".
struct Malformed : std::exception {};

inline void require(bool makes_sense) {
  if (!makes_sense) throw Malformed();
}

inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  require(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

/// Little-endian. Throws Malformed at the end of the bytes.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::uint64_t offset = 0) : rest_(bytes) { skip(offset); }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::uint32_t peek() const { return ByteReader(*this).u8(); }

  std::string_view take(std::uint64_t size) {
    const std::string_view taken = slice(rest_, 0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  void skip(std::uint64_t size) { take(size); }

  std::uint32_t number(std::size_t size) {
    const std::string_view bytes = take(size);
    std::uint32_t value = 0;
    while (size > 0) value = value << 8 | static_cast<unsigned char>(bytes[--size]);
    return value;
  }
  std::uint32_t u8() { return number(1); }
  std::uint32_t u16() { return number(2); }
  std::uint32_t u32() { return number(4); }
  std::uint64_t u64() {
    const std::uint64_t low = u32();
    return std::uint64_t{u32()} << 32 | low;
  }

  /// ECMA-335 II.23.2: big-endian in 1, 2 or 4 bytes, as its first bits say.
  std::uint32_t compressed() {
    std::uint32_t value = u8();
    if (value < 0x80) return value;
    require(value < 0xE0);
    int more = value < 0xC0 ? 1 : 3;
    for (value &= 0x3F; more > 0; --more) value = value << 8 | u8();
    return value;
  }

  /// The sign is rotated into the lowest bit.
  std::int32_t signed_compressed() {
    const std::uint32_t first = peek();
    const std::int32_t lowest = first < 0x80 ? -0x40 : first < 0xC0 ? -0x2000 : -0x1000'0000;
    const std::uint32_t value = compressed();
    return static_cast<std::int32_t>(value >> 1) + ((value & 1) != 0 ? lowest : 0);
  }

  /// Bytes that follow their count.
  std::string_view counted() { return take(compressed()); }

  /// Text that ends in a zero.
  std::string_view terminated() {
    constexpr std::size_t longest = 4096;
    const std::string_view text = take(rest_.substr(0, longest).find('\0'));
    skip(1);
    return text;
  }

 private:
  std::string_view rest_;
};

}  // namespace heaplight::runners::dotnet::metadata
