#include "daemon/workspace/output_buffer.h"

#include <fmt/format.h>

#include <utility>

#include "protocol/text.h"

namespace heaplight::workspace {

void OutputBuffer::append(std::string_view text) {
  text_ += text;
  // The slack keeps a flood of small writes from moving the tail each time.
  if (text_.size() <= 3 * end_size_) return;
  const std::size_t excess = text_.size() - 2 * end_size_;
  text_.erase(end_size_, excess);
  dropped_bytes_ += excess;
}

std::string OutputBuffer::take(Portion portion) {
  if (dropped_bytes_ > 0) {
    text_.insert(end_size_, fmt::format("\n[{} bytes of output left out]\n", std::exchange(dropped_bytes_, 0)));
  }
  constexpr std::size_t longest_line_bytes = 16 << 10;
  std::size_t size = portion == Portion::everything ? text_.size() : whole_characters_size(text_);
  if (const std::size_t lines_size = text_.rfind('\n') + 1;
      portion == Portion::whole_lines && text_.size() - lines_size < longest_line_bytes) {
    size = lines_size;
  }
  std::string taken = text_.substr(0, size);
  text_ = text_.substr(size);
  return taken;
}

}  // namespace heaplight::workspace
