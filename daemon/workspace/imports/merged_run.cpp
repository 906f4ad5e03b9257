#include "daemon/workspace/imports/merged_run.h"

#include "daemon/formats/merge/merger.h"
#include "daemon/workspace/imports/source_records.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {

std::vector<messages::Note> write_merged_run(const std::vector<ProfileSource>& sources,
                                             const std::filesystem::path& output) {
  // The output may be one of the inputs, which a full disk must not cost.
  records::RunFileWriter writer(output, records::RunFileWriter::Naming::on_publish);
  formats::Merger merger;
  for (const ProfileSource& source : sources) {
    merger.add(shown_name(source), [&](const records::RecordHandler& handler) { read_records(source, handler); });
  }

  profile::Builder notes;
  merger.emit([&](const records::Record& record) {
    writer.append(record);
    if (record.has_header() || record.has_note()) notes.add(record);
  });
  writer.publish();
  return notes.snapshot()->notes;
}

}  // namespace heaplight::workspace
