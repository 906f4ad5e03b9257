// Copies the metadata and the portable PDB out of an assembly's files. A build may rewrite those at any time, so
// nothing is mapped and nothing is left to read later.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace heaplight::runners::dotnet::metadata {

struct DebugData {
  std::string bytes;                ///< Empty if there is no PDB.
  std::uint32_t inflated_size = 0;  ///< 0 unless the bytes are deflated.
};

struct Image {
  std::string metadata;
  DebugData debug_data;
};

/// Throws Malformed unless it is a PE file with metadata.
Image read_image(const std::filesystem::path& file);

/// Throws Malformed.
std::string inflated(DebugData data);

}  // namespace heaplight::runners::dotnet::metadata
