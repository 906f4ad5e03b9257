#include "daemon/views/context.h"

#include "protocol/error.h"

namespace heaplight::views {

std::string SourceText::line(std::int64_t number) const {
  return number >= 1 && number <= std::ssize(lines) ? lines[number - 1] : "";
}

void Context::throw_if_cancelled() const {
  if (stop.stop_requested()) throw Cancelled();
}

std::optional<std::string> Context::code_at(const std::optional<messages::SourceLine>& place) const {
  if (!place) return std::nullopt;
  const std::shared_ptr<const SourceText> text = source_text(place->file);
  const std::string line = text->line(place->line);
  const std::size_t first = line.find_first_not_of(" \t");
  if (text->problem || first == std::string::npos) return std::nullopt;
  return line.substr(first, line.find_last_not_of(" \t") + 1 - first);
}

}  // namespace heaplight::views
