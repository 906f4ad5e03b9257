#include "daemon/views/controls.h"

namespace heaplight::views {

bool is_switch(const std::string& control) { return control == "start" || control == "stop"; }

bool takes_snapshot(const std::string& control) {
  return control == "snapshot" || control == "reset" || control == "collect";
}

messages::Action action_for(const std::string& control) {
  if (control == "snapshot")
    return {control, "Snapshot", "Counts what is in use now, and brings every view up to date."};
  if (control == "reset") return {control, "Reset", "Takes a snapshot, and starts the accumulators again from zero."};
  if (control == "collect") return {control, "GC", "Makes the program run a garbage collection now."};
  return {control, control};
}

std::string mark_label(const std::string& control) {
  if (control == "start") return "Collection started";
  if (control == "stop") return "Collection stopped";
  if (control == "next_process") return "Another process starts";
  if (control == "snapshot") return "Snapshot taken";
  if (control == "reset") return "Accumulators reset";
  return control == "collect" ? "Garbage collection forced" : control;
}

}  // namespace heaplight::views
