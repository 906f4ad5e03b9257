#include "daemon/workspace/imports/source_records.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "daemon/formats/detection.h"
#include "daemon/formats/imported_records.h"
#include "daemon/profile/builder.h"
#include "daemon/workspace/imports/download.h"
#include "daemon/workspace/imports/stand_in_path.h"
#include "daemon/workspace/imports/symbols.h"
#include "protocol/limits.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

/// Enough of the signature to tell, so that a file which is damaged after it still gets a run file's error.
constexpr std::string_view run_file_start = "\x89HL";

/// A run file is read by its path, and the start of a pipe is gone once it has been looked at.
class CopyInMemory {
 public:
  explicit CopyInMemory(formats::Input& input) {
    for (std::string_view piece; !(piece = input.peek(1)).empty(); input.skip(piece.size())) {
      input.charge(piece.size());
      write_all(fileno(file_.get()), piece, "a temporary copy of " + input.name());
    }
  }

  [[nodiscard]] fs::path path() const { return fmt::format("/proc/self/fd/{}", fileno(file_.get())); }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  static std::FILE* open() {
    std::FILE* file = fdopen(memfd_create("heaplight-run", MFD_CLOEXEC), "w");
    if (file == nullptr) throw std::system_error(errno, std::generic_category(), "memfd_create");
    return file;
  }

  std::unique_ptr<std::FILE, Close> file_{open()};
};

void read_run(const fs::path& path, const std::string& name, const records::RecordHandler& handler,
              const std::stop_token& stop) {
  records::Ending ending{};
  with_stand_in(path, name, [&] {
    ending = records::read_run_file(path, [&](const records::Record& record) {
      if (stop.stop_requested()) throw Cancelled();
      handler(record);
    });
  });
  if (ending == records::Ending::complete) return;
  records::Record record;
  record.mutable_note()->set_level(records::Note::UNDERCOUNT);
  record.mutable_note()->set_cause(fmt::format(
      "{} {}, so the profile is incomplete.", name,
      ending == records::Ending::cut_off ? "was cut off before the run ended" : "is damaged part of the way through"));
  record.mutable_note()->set_next_step("Get the whole file, or profile again.");
  handler(record);
}

void read_file(const fs::path& path, const ProfileSource& source, const records::RecordHandler& handler,
               const std::stop_token& stop) {
  const std::string name = shown_name(source);
  InputFile file(path);
  file.check_size(limits::profile_bytes);
  formats::Input input(name, [&] { return file.read(64 << 10); }, {}, stop);
  const std::string_view start = input.peek(run_file_start.size()).substr(0, run_file_start.size());
  if (!start.empty() && run_file_start.starts_with(start)) {
    if (is_plain_run_file(path)) return read_run(path, name, handler, stop);
    return read_run(CopyInMemory(input).path(), name, handler, stop);
  }
  formats::ImportedProfile profile = formats::read_foreign_profile(input);
  symbolize(profile, source.binary, stop);
  try {
    formats::emit_records(std::move(profile), is_url(name) ? name : path.filename().string(), handler);
  } catch (const profile::InvalidRecord& error) {
    throw UserError(fmt::format("{} cannot be shown. {}", name, error.what()), "Check that the file is not damaged.");
  }
}

/// pprof takes `localhost:6060/debug/pprof/heap` for a URL.
void refuse_url_without_scheme(const std::string& location) {
  std::error_code ignored;
  if (location.find("/debug/pprof/") == std::string::npos || fs::exists(location, ignored)) return;
  throw UserError("That is neither a file nor a whole URL.",
                  "Start a URL with http:// or https://, as in http://localhost:6060/debug/pprof/heap.");
}

}  // namespace

std::string shown_name(const ProfileSource& source) {
  return is_url(source.location) ? shown_url(source.location) : source.location;
}

bool is_plain_run_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && InputFile(path).read(run_file_start.size()) == run_file_start;
}

void read_records(const ProfileSource& source, const records::RecordHandler& handler, const std::stop_token& stop) {
  if (!is_url(source.location)) {
    refuse_url_without_scheme(source.location);
    return read_file(source.location, source, handler, stop);
  }
  const fs::path saved = download(source.location, download_folder(), stop);
  // Before it is read: a profile that took minutes to measure must not be lost to a wrong --binary.
  std::fprintf(stderr, "Saved the download as %s\n", printable(saved.native()).c_str());
  read_file(saved, source, handler, stop);
}

}  // namespace heaplight::workspace
