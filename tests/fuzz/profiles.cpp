// Files that hold a profile. Whatever opens must also be fit for the views and the exports.
#include <functional>

#include "daemon/formats/detection.h"
#include "daemon/formats/folded.h"
#include "daemon/formats/imported_records.h"
#include "daemon/profile/builder.h"
#include "daemon/views/blocks.h"
#include "daemon/views/classes.h"
#include "daemon/views/collections.h"
#include "daemon/views/flame.h"
#include "daemon/views/method_list.h"
#include "daemon/views/run_info.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "daemon/views/tree.h"
#include "daemon/workspace/history/entry_file.h"
#include "protocol/run_file.h"
#include "tests/fuzz/target.h"

namespace heaplight::fuzz {
namespace {

/// Each input gets one view, by its size, which leaves most of the time to the parsers.
void show(const profile::Profile& profile, std::size_t input_size) {
  const std::function<void()> all_views[] = {
      [&] { views::run_info(profile); },
      [&] { views::summary(profile, {}); },
      [&] { views::flame(profile, {}); },
      [&] { views::tree(profile, {}); },
      [&] { views::method_list(profile, {}); },
      [&] { views::line_list(profile, {}); },
      [&] { views::type_list(profile, {}); },
      [&] { views::sizes(profile, {}); },
      [&] { views::timeline(profile, {}); },
      [&] { views::collections(profile, {}); },
      [&] { views::classes(profile, {}, {}); },
      [&] { formats::write_folded(profile, profile.metric({}), [](std::string_view /*line*/) {}); },
  };
  is_accepted(all_views[input_size % std::size(all_views)]);
}

}  // namespace

bool foreign_profile(std::string_view bytes) {
  // In pieces, so that entries straddle two reads.
  const auto next_piece = [rest = bytes]() mutable {
    const std::string_view piece = rest.substr(0, 61);
    rest.remove_prefix(piece.size());
    return std::string(piece);
  };
  profile::Builder builder;
  const bool is_read = is_accepted([&] {
    formats::Input input("in", next_piece, {.content_bytes = 64 << 10});
    formats::emit_records(formats::read_foreign_profile(input), "in", [&](const auto& record) { builder.add(record); });
  });
  if (is_read) show(*builder.snapshot(), bytes.size());
  return is_read;
}

bool run_file(std::string_view bytes) {
  const std::filesystem::path file = as_file("in.run", bytes);
  workspace::read_entry(file);
  profile::Builder builder;
  is_accepted([&] { records::read_run_file(file, [&](const auto& record) { builder.add(record); }); });
  const std::shared_ptr<const profile::Profile> profile = builder.snapshot();
  if (profile) show(*profile, bytes.size());
  return profile != nullptr;
}

}  // namespace heaplight::fuzz
