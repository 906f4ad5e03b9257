#include "runners/storage/memo.h"
#include "protocol/stable_hash.h"

#include <fmt/format.h>

#include <chrono>

#include "protocol/error.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::runners {
namespace {

namespace fs = std::filesystem;

std::string heading_for(std::string_view stamp) { return fmt::format("{:016x}\n", stable_hash(stamp)); }

void remove_old_files(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(90);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->last_write_time(ignored) < oldest) fs::remove(*entry, ignored);
  }
}

}  // namespace

Memo::Memo(std::string_view kind, const fs::path& subject, std::string_view variant)
    : file_(cache_folder() / kind / name_for(subject, variant)) {}

std::optional<std::string> Memo::read(std::string_view stamp) const {
  const std::string heading = heading_for(stamp);
  const std::string content = read_text(file_).value_or("");
  return content.starts_with(heading) ? std::optional(content.substr(heading.size())) : std::nullopt;
}

void Memo::write(std::string_view text, std::string_view stamp) const {
  const std::string content = heading_for(stamp).append(text);
  const auto previous = read_text(file_);
  if (previous == content) return;
  if (!previous) remove_old_files(file_.parent_path());
  try {
    write_text(file_, content);
  } catch (const UserError&) {
    return;
  }
}

}  // namespace heaplight::runners
