#include "runners/dotnet/agent/prolog.h"

#include <cstring>
#include <initializer_list>

namespace heaplight::agent::dotnet {
namespace {

constexpr FrameRule no_rule{FrameKind::unusual};

/// Reads no byte past the first that differs.
bool take(const std::uint8_t*& code, std::initializer_list<std::uint8_t> bytes) {
  const std::uint8_t* next = code;
  for (const std::uint8_t byte : bytes) {
    if (*next++ != byte) return false;
  }
  code = next;
  return true;
}

/// Whether this may move the stack pointer in a way that we do not follow.
bool is_exotic(const std::uint8_t* code) {
  const bool probes_large_frame = take(code, {0x4C, 0x8D, 0x9C, 0x24}) ||  // lea r11, [rsp - n]
                                  take(code, {0x85, 0x84, 0x24}) || take(code, {0x48, 0x85, 0x84, 0x24});
  const bool may_push_pair = take(code, {0xD5}) || take(code, {0x62, 0xF4}) || take(code, {0x62, 0xD4});  // APX
  return probes_large_frame || may_push_pair;
}

}  // namespace

FrameRule rule_from_prolog(const std::uint8_t* code) {
#if !defined(__x86_64__)
  return no_rule;
#endif
  // Managed code uses rbp for nothing but a chain of frames. A handler or filter runs with its method's rbp, so this
  // rule also steps over the frames that threw, as the runtime's walk does.
  if (take(code, {0x55})) return {FrameKind::from_bp, 2, 2};  // push rbp

  std::uint32_t words = 1;
  while (take(code, {0x50}) || take(code, {0x53}) ||  // push rax, rbx, or r12 to r15
         take(code, {0x41, 0x54}) || take(code, {0x41, 0x55}) || take(code, {0x41, 0x56}) || take(code, {0x41, 0x57})) {
    ++words;
  }
  std::uint32_t bytes = 0;
  if (take(code, {0x48, 0x83, 0xEC})) {  // sub rsp, n
    bytes = *code;
  } else if (take(code, {0x48, 0x81, 0xEC})) {
    std::memcpy(&bytes, code, sizeof bytes);
  } else if (is_exotic(code)) {
    return no_rule;
  }
  words += bytes / 8;
  // A call needs a stack that is aligned to two words.
  return words % 2 == 0 ? FrameRule{FrameKind::from_sp, 0, words} : no_rule;
}

}  // namespace heaplight::agent::dotnet
