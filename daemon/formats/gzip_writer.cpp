#include "daemon/formats/gzip_writer.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>
#include <utility>

namespace heaplight::formats {

struct GzipWriter::Stream : z_stream {};

GzipWriter::GzipWriter(ByteSink sink) : sink_(std::move(sink)), stream_(std::make_unique<Stream>()) {
  constexpr int with_gzip_header = 16;
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipWriter::~GzipWriter() { deflateEnd(stream_.get()); }

void GzipWriter::write(std::string_view bytes) { compress(bytes, Z_NO_FLUSH); }

void GzipWriter::finish() { compress({}, Z_FINISH); }

void GzipWriter::compress(std::string_view bytes, int flush) {
  stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream_->avail_in = bytes.size();
  std::array<char, 32 << 10> piece{};
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(piece.data());
    stream_->avail_out = piece.size();
    deflate(stream_.get(), flush);
    sink_({piece.data(), piece.size() - stream_->avail_out});
  } while (stream_->avail_out == 0);
}

}  // namespace heaplight::formats
