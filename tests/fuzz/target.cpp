#include "tests/fuzz/target.h"

#include "tests/support/scratch.h"

namespace heaplight::fuzz {

const std::map<std::string, Target>& targets() {
  // Four formats come in by one door, but each is explored far better from inputs of its own.
  static const std::map<std::string, Target> all{
      {"assembly", assembly},           {"build_output", build_output}, {"cpp_source", cpp_source},
      {"csharp_source", csharp_source}, {"dart_source", dart_source},   {"dotnet_memory", dotnet_memory},
      {"folded", foreign_profile},      {"gctrace", foreign_profile},   {"go_messages", go_messages},
      {"go_source", go_source},         {"json_files", json_files},     {"names", names},
      {"native_memory", native_memory}, {"pprof", foreign_profile},     {"pprof_text", foreign_profile},
      {"rpc_messages", rpc_messages},   {"run_file", run_file},         {"settings", settings},
      {"xml_files", xml_files},
  };
  return all;
}

std::filesystem::path as_file(const std::filesystem::path& name, std::string_view bytes) {
  static const test::Scratch folder;
  // Some file systems write a file through to the disk when it is emptied and filled again.
  std::filesystem::remove(folder / name);
  return folder.write(name, bytes);
}

}  // namespace heaplight::fuzz
