// Calls the runtime's COM objects. No package has their headers, so calls go by the slots of the published
// interfaces, which never change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heaplight::agent::dotnet {

/// An HRESULT.
using Status = std::int32_t;
inline constexpr Status ok = 0;

struct Guid {
  std::uint32_t first;
  std::uint16_t second, third;
  std::array<std::uint8_t, 8> rest;

  bool operator==(const Guid&) const = default;
};

class ComPointer {
 public:
  explicit ComPointer(void* object = nullptr) : object_(object) {}
  explicit operator bool() const { return object_ != nullptr; }

  template <class... Arguments>
  Status call(std::size_t slot, Arguments... arguments) const {  // NOLINT(modernize-use-nodiscard)
    using Method = Status (*)(void*, Arguments...);
    return (*static_cast<const Method* const*>(object_))[slot](object_, arguments...);
  }

  /// Null if the object has no such interface.
  [[nodiscard]] ComPointer as(const Guid& interface) const {
    void* other = nullptr;
    return ComPointer(call(0, &interface, &other) == ok ? other : nullptr);
  }

 private:
  void* object_;
};

}  // namespace heaplight::agent::dotnet
