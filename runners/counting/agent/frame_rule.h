// How to get from a frame to its caller, read once per return address from the module's `.eh_frame`.
#pragma once

#include <cstdint>

namespace heaplight::agent {

enum class FrameKind : std::uint8_t {
  outermost,  ///< Nothing called it, or nothing says what did.
  from_sp,    ///< The caller's stack pointer is `offset` words above the stack pointer.
  from_bp,    ///< The same, above the frame pointer.
  realigned,  ///< The caller's stack pointer is stored `offset` words below the frame pointer.
  signal,     ///< The kernel's frame under a signal handler.
  unusual,    ///< Only a full unwinder can step over it.
};

/// Aligned, so that a CodePoint is returned in two registers with no repacking.
struct alignas(8) FrameRule {
  FrameKind kind;
  /// How many words below the caller's stack pointer its frame pointer is saved; 0 if it is unchanged.
  std::uint8_t saved_bp;
  std::uint32_t offset;
};

/// What an agent knows of a return address.
struct CodePoint {
  std::uint32_t location;  ///< 0 if there was no room for it.
  FrameRule rule;
};

/// `eh_frame_header` is the module's PT_GNU_EH_FRAME segment, or null.
FrameRule read_frame_rule(const std::uint8_t* eh_frame_header, std::uintptr_t instruction);

}  // namespace heaplight::agent
