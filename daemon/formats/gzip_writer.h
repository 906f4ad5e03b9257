// Compresses a stream as gzip.
#pragma once

#include <memory>
#include <string_view>

#include "daemon/formats/byte_sink.h"

struct z_stream_s;

namespace heaplight::formats {

class GzipWriter {
 public:
  explicit GzipWriter(ByteSink sink);
  ~GzipWriter();
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;

  void write(std::string_view bytes);
  void finish();

 private:
  void compress(std::string_view bytes, int flush);

  ByteSink sink_;
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace heaplight::formats
