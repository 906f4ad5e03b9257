#include "tests/daemon/comparison/changes.h"

namespace heaplight::test {

Records with_source(Records run, std::string_view text) {
  records::SourceFile& file = *run.emplace(run.end() - 1)->mutable_source_file();
  file.set_path("/src/app.cpp");
  for (const std::uint32_t hash : profile::hash_lines(text)) file.add_line_hashes(hash);
  return run;
}

views::Context against(const Records& baseline) { return {.baseline = profile_of(baseline)}; }

views::Context against(std::string_view folded) { return against(records_of(folded)); }

}  // namespace heaplight::test
