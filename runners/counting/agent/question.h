// How an agent asks its runner. Each question is one connection to an abstract Unix socket, so the
// agent keeps no descriptor that the program could close or reuse.
//
// The agent sends a Question and `text_size` bytes. The runner answers with 64-bit words, then closes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heaplight::agent {

/// Holds the socket's name followed by the token, each of `link_part_size` characters.
inline constexpr const char* link_variable = "HEAPLIGHT_LINK";
inline constexpr std::size_t link_part_size = 32;

struct Question {
  /// Anyone can see an abstract socket's name, but only the run's processes have this.
  std::array<char, link_part_size> token;
  std::uint32_t topic;  ///< Each kind of agent has its own, in its messages.h.
  std::uint32_t process;
  std::uint32_t argument;
  std::uint32_t text_size;
};

}  // namespace heaplight::agent
