// The metadata of one module, as the runtime has it. Opening it makes the runtime convert that to a slower form.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "runners/dotnet/agent/com.h"

namespace heaplight::agent::dotnet {

class Metadata {
 public:
  explicit Metadata(ComPointer reader) : reader_(reader) {}
  ~Metadata();
  Metadata(const Metadata&) = delete;
  Metadata& operator=(const Metadata&) = delete;

  // Each gives 0 or nothing if it fails.
  [[nodiscard]] std::array<std::uint8_t, 16> version_id() const;
  [[nodiscard]] std::string module_name() const;
  /// "Shop.Outer.Inner`1"
  [[nodiscard]] std::string type_name(std::uint32_t type) const;
  /// "Shop.Cart.Add"
  [[nodiscard]] std::string method_name(std::uint32_t method) const;
  /// Only for a type of another module, and without its generic arguments.
  [[nodiscard]] std::string return_type_name(std::uint32_t method) const;
  [[nodiscard]] std::uint32_t field(std::uint32_t type, const char16_t* name) const;

  /// The method then has a frame of its own to its end: it is not inlined, and makes no tail call.
  void forbid_inlining(std::uint32_t method) const;
  /// For all its methods, which then take a fraction of the time to compile.
  void forbid_optimizing() const;

 private:
  ComPointer reader_;
};

}  // namespace heaplight::agent::dotnet
