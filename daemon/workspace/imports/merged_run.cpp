#include "daemon/workspace/imports/merged_run.h"

#include "daemon/formats/merge/merger.h"
#include "daemon/workspace/imports/source_records.h"
#include "daemon/workspace/imports/stand_in_path.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {

std::vector<messages::Note> write_merged_run(const std::vector<ProfileSource>& sources,
                                             const std::filesystem::path& output) {
  OutputFile::check_writable(output);
  formats::Merger merger;
  for (const ProfileSource& source : sources) {
    merger.add(shown_name(source), [&](const records::RecordHandler& handler) { read_records(source, handler); });
  }

  // A run file takes its name with its first record. Under the draft's name, a full disk cannot cost an input.
  OutputFile draft(output);
  const std::filesystem::path path = draft.is_replaceable() ? read_symlink(draft.path_for_reading()) : output;
  profile::Builder notes;
  with_stand_in(path, output, [&] {
    records::RunFileWriter writer(path);
    merger.emit([&](const records::Record& record) {
      writer.append(record);
      if (record.has_header() || record.has_note()) notes.add(record);
    });
  });
  draft.publish();
  return notes.snapshot()->notes;
}

}  // namespace heaplight::workspace
