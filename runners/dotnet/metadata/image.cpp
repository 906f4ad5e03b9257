#include "runners/dotnet/metadata/image.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>

#include "runners/dotnet/metadata/byte_reader.h"
#include "runners/dotnet/metadata/tables.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

constexpr std::uint64_t largest_part = std::uint64_t{512} << 20;

class BinaryFile {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  explicit BinaryFile(const std::filesystem::path& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (file_ && fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  }

  /// 0 if it cannot be read.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const {
    require(offset <= size_ && size <= size_ - offset && size <= largest_part);
    std::string bytes(size, '\0');
    for (std::uint64_t done = 0; done < size;) {
      const ssize_t count = pread(file_.get(), bytes.data() + done, size - done, static_cast<off_t>(offset + done));
      if (count < 0 && errno == EINTR) continue;
      require(count > 0);
      done += count;
    }
    return bytes;
  }

 private:
  Descriptor file_;
  std::uint64_t size_ = 0;
};

/// It ignores the machine, which a ReadyToRun image scrambles with its operating system.
class PeFile {
 public:
  enum class Directory : std::uint8_t { debug = 6, runtime = 14 };

  explicit PeFile(const BinaryFile& file) : file_(file) {
    constexpr std::size_t file_header_size = 24;
    constexpr std::size_t section_header_size = 40;
    constexpr std::uint32_t pe32_plus = 0x20B;
    const std::string dos_header = file.read(0, 64);
    const std::uint64_t start = ByteReader(dos_header, 60).u32();
    const std::string header = file.read(start, file_header_size);
    require(dos_header.starts_with("MZ") && header.starts_with(std::string_view("PE\0\0", 4)));
    const std::string optional_header = file.read(start + file_header_size, ByteReader(header, 20).u16());
    directories_ = ByteReader(optional_header, ByteReader(optional_header).u16() == pe32_plus ? 112 : 96).rest();
    sections_ =
        file.read(start + file_header_size + optional_header.size(), ByteReader(header, 6).u16() * section_header_size);
  }

  [[nodiscard]] std::string read(Directory directory) const {
    return read_range(ByteReader(directories_, static_cast<std::size_t>(directory) * 8));
  }

  /// `range` is at an address in the loaded image and a size.
  [[nodiscard]] std::string read_range(ByteReader range) const {
    const std::uint64_t address = range.u32();
    const std::uint64_t size = range.u32();
    if (size == 0) return {};
    for (ByteReader section(sections_);; section.skip(16)) {
      section.skip(12);
      const std::uint64_t start = section.u32();
      const std::uint64_t stored_size = section.u32();
      const std::uint64_t offset = section.u32();
      if (address >= start && address + size <= start + stored_size) return file_.read(offset + address - start, size);
    }
  }

 private:
  const BinaryFile& file_;
  std::string directories_;
  std::string sections_;
};

/// Empty unless the file is the PDB with that id.
std::string matching_pdb(const std::filesystem::path& path, std::string_view id) try {
  const BinaryFile file(path);
  // A Windows PDB can be huge, and is of no use.
  require(file.read(0, metadata_signature.size()) == metadata_signature);
  std::string bytes = file.read(0, file.size());
  require(stream_of(bytes, "#Pdb").starts_with(id));
  return bytes;
} catch (const Malformed&) {
  return {};
}

/// The entry holds most of the PDB's id, and the path that the compiler wrote it to.
std::string pdb_beside(const std::filesystem::path& assembly, ByteReader code_view, std::string_view stamp) {
  require(code_view.take(4) == "RSDS");
  const std::string id = std::string(code_view.take(16)).append(stamp);
  code_view.skip(4);
  const std::string_view written = code_view.terminated();
  std::string bytes = matching_pdb(std::filesystem::path(assembly).replace_extension(".pdb"), id);
  if (!bytes.empty()) return bytes;
  return matching_pdb(assembly.parent_path() / written.substr(written.find_last_of("/\\") + 1), id);
}

DebugData debug_data_of(const std::filesystem::path& path, const BinaryFile& file, const PeFile& image) try {
  constexpr std::uint32_t code_view = 2;
  constexpr std::uint32_t embedded_pdb = 17;
  constexpr std::uint32_t portable_version = 0x504D;
  constexpr std::size_t most_entries = 32;
  const std::string directory = image.read(PeFile::Directory::debug);
  ByteReader entries(directory);
  for (std::size_t count = 0; count < most_entries && !entries.at_end(); ++count) {
    entries.skip(4);
    const std::string_view stamp = entries.take(4);
    entries.skip(2);
    const std::uint32_t minor_version = entries.u16();
    const std::uint32_t type = entries.u32();
    const std::uint32_t size = entries.u32();
    entries.skip(4);
    const std::uint32_t offset = entries.u32();
    if (type == embedded_pdb) {
      const std::string entry = file.read(offset, size);
      require(entry.starts_with("MPDB"));
      const std::uint32_t inflated_size = ByteReader(entry, 4).u32();
      return {entry.substr(8), inflated_size};
    }
    if (type == code_view && minor_version == portable_version) {
      std::string bytes = pdb_beside(path, ByteReader(file.read(offset, size)), stamp);
      if (!bytes.empty()) return {std::move(bytes)};
    }
  }
  return {};
} catch (const Malformed&) {
  return {};
}

}  // namespace

Image read_image(const std::filesystem::path& file) {
  const BinaryFile bytes(file);
  const PeFile image(bytes);
  return {image.read_range(ByteReader(image.read(PeFile::Directory::runtime), 8)), debug_data_of(file, bytes, image)};
}

std::string inflated(DebugData data) {
  if (data.inflated_size == 0) return std::move(data.bytes);
  constexpr std::uint64_t best_deflate_ratio = 1032;
  require(data.inflated_size <= largest_part && data.inflated_size <= data.bytes.size() * best_deflate_ratio);
  std::string bytes(data.inflated_size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(data.bytes.data());
  stream.avail_in = static_cast<uInt>(data.bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = data.inflated_size;
  require(inflateInit2(&stream, -MAX_WBITS) == Z_OK);
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  require(status == Z_STREAM_END && stream.avail_out == 0);
  return bytes;
}

}  // namespace heaplight::runners::dotnet::metadata
