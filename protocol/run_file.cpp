#include "protocol/run_file.h"

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/limits.h"
#include "protocol/run.pb.h"

namespace heaplight::records {
namespace {

namespace fs = std::filesystem;

// As in PNG, the first byte is not text and the last two show a transfer that changed line ends.
constexpr std::string_view signature = "\x89HLRUN\r\n";

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

/// Nothing at the end of the file, and 0, which is no valid version or length, for one over 35 bits.
std::optional<std::uint64_t> read_varint(InputFile& file) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 35; shift += 7) {
    const std::string byte = file.read(1);
    if (byte.empty()) return std::nullopt;
    value |= static_cast<std::uint64_t>(byte[0] & 0x7F) << shift;
    if ((byte[0] & 0x80) == 0) return value;
  }
  return 0;
}

void write_record(const Record& record, OutputFile& file, Growth& growth) {
  const std::size_t size = record.ByteSizeLong();
  if (size > limits::record_bytes) {
    throw UserError(
        fmt::format("The run is too large to store: one record is over {} MiB.", limits::record_bytes >> 20),
        "Take a shorter profile, or sample it with --sample.");
  }
  std::string bytes = varint(size);
  if (!record.AppendToString(&bytes)) throw std::logic_error("A record within the limit could not be encoded.");
  file.write(bytes);
  growth.add(record, bytes.size());
}

/// Returns why there is no record, if there is none.
std::optional<Ending> read_record(InputFile& file, Record& record) {
  const std::optional<std::uint64_t> size = read_varint(file);
  if (!size) return Ending::cut_off;
  if (*size > limits::record_bytes) return Ending::damaged;
  const std::string bytes = file.read(*size);
  if (bytes.size() < *size) return Ending::cut_off;
  if (bytes.empty() || !record.ParseFromString(bytes)) return Ending::damaged;
  return std::nullopt;
}

[[noreturn]] void refuse(const fs::path& path, std::string_view fault) {
  throw UserError(fmt::format("{} {}.", path.string(), fault),
                  "Name a file that `heaplight test` or `heaplight run` wrote, or profile again.");
}

void read_preamble(InputFile& file, const fs::path& path) {
  const std::string start = file.read(signature.size());
  if (start.empty()) refuse(path, "is empty");
  if (!signature.starts_with(start)) refuse(path, "is not a Heaplight run file");
  const std::optional<std::uint64_t> version = read_varint(file);
  if (!version) refuse(path, "was cut off before its first record");
  if (*version == 0) refuse(path, "is damaged at its start");
  if (*version > format_version) {
    throw UserError(fmt::format("{} has format version {}, and this Heaplight reads up to version {}.", path.string(),
                                *version, format_version),
                    "Update Heaplight.");
  }
}

}  // namespace

RunFileWriter::RunFileWriter(const fs::path& path, Naming naming) : path_(path), naming_(naming) {
  OutputFile::check_writable(path);
}

void RunFileWriter::append(const Record& record) {
  if (!file_) {
    replace_with([&](const RecordHandler& write) { write(record); }, path_, naming_);
    return;
  }
  // First, so that a failure always means that the record is not in the file.
  if (growth_.is_compaction_due() && file_->is_replaceable()) {
    replace_with([&](const RecordHandler& write) { compact(written(), growth_.epochs_to_keep(), write); }, path_,
                 naming_);
  }
  write_record(record, *file_, growth_);
}

void RunFileWriter::publish() {
  if (file_) file_->publish();
  naming_ = Naming::with_first_record;
}

void RunFileWriter::move_to(const fs::path& path) {
  if (!file_) {
    *this = RunFileWriter(path);
    return;
  }
  if (!file_->is_replaceable()) throw UserError("What went into a pipe cannot be read back.", "Name a file.");
  std::error_code ignored;
  const fs::path left = fs::equivalent(path_, file_->path_for_reading(), ignored) ? fs::canonical(path_, ignored) : "";
  replace_with(written(), path, Naming::with_first_record);
  fs::remove(left, ignored);
}

void RunFileWriter::replace_with(const RecordSource& source, const fs::path& path, Naming naming) {
  auto file = std::make_unique<OutputFile>(path);
  Growth growth;
  file->write(std::string(signature) + varint(format_version));
  source([&](const Record& record) { write_record(record, *file, growth); });
  if (naming == Naming::with_first_record) file->publish();
  path_ = path;
  naming_ = naming;
  file_ = std::move(file);
  growth_ = std::move(growth);
}

RecordSource RunFileWriter::written() const {
  // Reading through the descriptor gets this run's records even if another file has taken the name.
  return [this](const RecordHandler& handler) { read_run_file(file_->path_for_reading(), handler); };
}

Ending read_run_file(const fs::path& path, const RecordHandler& handler) {
  InputFile file(path);
  read_preamble(file, path);
  file.check_size(limits::profile_bytes);
  Record record;
  std::optional<Ending> ending = read_record(file, record);
  if (ending == Ending::cut_off) refuse(path, "was cut off before its first record");
  if (ending || !record.has_header()) refuse(path, "is damaged at its start");
  for (; !ending; ending = read_record(file, record)) {
    handler(record);
    if (record.has_outcome()) return Ending::complete;
  }
  return *ending;
}

}  // namespace heaplight::records
