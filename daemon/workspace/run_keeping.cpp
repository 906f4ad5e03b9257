#include "daemon/workspace/run_keeping.h"

#include <fmt/format.h>

#include "daemon/workspace/run_cache.h"
#include "protocol/run.pb.h"
#include "runners/storage/user_folders.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

RunKeeping::RunKeeping(const std::optional<fs::path>& named, std::string_view title)
    : title_(title), is_named_(named), untried_caches_{runners::spare_cache_folder, runners::cache_folder} {
  if (!named) return;
  using Naming = records::RunFileWriter::Naming;
  std::error_code error;
  const bool has_content = fs::file_size(*named, error) > 0 && !error;
  path_ = *named;
  writer_.emplace(path_, has_content ? Naming::on_publish : Naming::with_first_record);
}

std::optional<messages::Note> RunKeeping::append(const records::Record& record) {
  std::optional<UserError> fault;
  while (!is_lost_) {
    try {
      if (fault || !writer_) move_to_next_cache();
      write(record);
      break;
    } catch (const UserError& error) {
      if (!fault) fault = error;
      is_lost_ = untried_caches_.empty();
    }
  }
  if (!fault) return std::nullopt;
  if (is_lost_) writer_.reset();
  const std::string cause =
      is_lost_ ? fmt::format("The run was not saved in full. {}", fault->what())
               : fmt::format("{} The run was not saved there, but as {}.", fault->what(), path_.string());
  return messages::Note{messages::NoteLevel::warning, cause, fault->next_step()};
}

std::optional<std::string> RunKeeping::path() const { return writer_ ? std::optional(path_.string()) : std::nullopt; }

void RunKeeping::move_to_next_cache() {
  const CacheFolder cache = untried_caches_.back();
  untried_caches_.pop_back();
  const fs::path path = new_cached_run_path(cache(), title_);
  if (writer_) {
    writer_->move_to(path);
  } else {
    writer_.emplace(path);
  }
  path_ = path;
  is_in_cache_ = true;
}

void RunKeeping::write(const records::Record& record) {
  writer_->append(record);
  if (record.has_outcome()) writer_->publish();
  if (is_in_cache_ && (record.has_header() || record.has_outcome())) prune_run_cache(path_.parent_path());
}

}  // namespace heaplight::workspace
