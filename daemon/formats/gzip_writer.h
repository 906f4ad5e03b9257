// Compresses a stream as gzip.
#pragma once

#include <memory>
#include <string_view>

#include "daemon/formats/byte_sink.h"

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
  struct Stream;

  void compress(std::string_view bytes, int flush);

  ByteSink sink_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace heaplight::formats
