#include "daemon/workspace/profile_source.h"

#include <utility>

#include "daemon/workspace/imports/moved_sources.h"
#include "daemon/workspace/imports/source_records.h"
#include "daemon/workspace/recording.h"

namespace heaplight::workspace {
namespace {

using profile::FileId;
using profile::Profile;

std::vector<RecordedFile> recorded_files(const Profile& profile) {
  std::vector<RecordedFile> files(profile.files.size());
  for (std::size_t i = 0; i < files.size(); ++i) files[i].path = profile.files[static_cast<FileId>(i)];
  for (std::size_t i = 0; i < profile.frames.size(); ++i) {
    const profile::Frame& frame = profile.frames[static_cast<profile::FrameId>(i)];
    if (profile.functions[frame.function].is_user) files[profile::index(frame.file)].is_user = true;
  }
  return files;
}

/// Afterwards and not as each file appears, because one file's path can rule out a match for another's.
std::shared_ptr<const Profile> with_local_sources(std::shared_ptr<const Profile> recorded, const ProfileSource& source,
                                                  const profile::SourcePathMap& source_path) {
  const auto found = find_moved_sources(recorded_files(*recorded), folders_to_search(source.source_roots));
  if (found.empty()) return recorded;
  const auto local = [&](const std::string& path) {
    const auto entry = found.find(path);
    if (entry == found.end()) return path;
    return source_path ? source_path(entry->second) : entry->second;
  };
  auto profile = std::make_shared<Profile>(*recorded);
  profile->files = {};
  for (std::size_t i = 0; i < recorded->files.size(); ++i) {
    profile->files.add(local(recorded->files[static_cast<FileId>(i)]));
  }
  if (profile->test) profile->test->file = local(profile->test->file);
  return profile;
}

}  // namespace

std::shared_ptr<const Profile> open_profile(const ProfileSource& source, const profile::SourcePathMap& source_path,
                                            const std::stop_token& stop) {
  const records::RecordSource records = [&](const records::RecordHandler& handler) {
    read_records(source, handler, stop);
  };
  return with_local_sources(is_plain_run_file(source.location)
                                ? load_profile(source.location, source_path, source.source_roots)
                                : build_profile(records, source_path, source.source_roots),
                            source, source_path);
}

}  // namespace heaplight::workspace
