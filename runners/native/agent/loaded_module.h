// Reads what the loader says of one executable or library. Valid while that stays loaded.
#pragma once

#include <link.h>

#include <cstdint>
#include <optional>
#include <span>

#include "runners/counting/agent/shared_memory.h"

namespace heaplight::agent {

/// The module that holds `address`, found without the loader's lock, which a forked child may inherit
/// taken. Nothing if there is none, or if glibc is older than 2.35.
std::optional<dl_phdr_info> find_module_without_lock(std::uintptr_t address);

/// Whether the above knows that `address` is in no module.
bool is_generated_code(std::uintptr_t address);

class LoadedModule {
 public:
  explicit LoadedModule(const dl_phdr_info& info);

  [[nodiscard]] std::uintptr_t start() const { return start_; }
  [[nodiscard]] std::uintptr_t end() const { return end_; }
  [[nodiscard]] const std::uint8_t* eh_frame_header() const { return eh_frame_header_; }

  /// Equal for two loadings of the same file at the same address.
  [[nodiscard]] std::uint64_t identity() const;

  /// The PROT_ flags of the page that holds `address`, if it is in this module.
  [[nodiscard]] std::optional<int> protection_at(std::uintptr_t address) const;

  void describe(shared::Module& module) const;

 private:
  [[nodiscard]] std::span<const ElfW(Phdr)> segments() const { return {info_.dlpi_phdr, info_.dlpi_phnum}; }

  const dl_phdr_info& info_;
  std::uintptr_t start_ = UINTPTR_MAX;
  std::uintptr_t end_ = 0;
  const std::uint8_t* eh_frame_header_ = nullptr;
  std::span<const std::uint8_t> build_id_;
};

}  // namespace heaplight::agent
