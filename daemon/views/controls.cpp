#include "daemon/views/controls.h"

namespace heaplight::views {

bool is_switch(const std::string& control) { return control == "start" || control == "stop"; }

messages::Action action_for(const std::string& control) {
  if (control == "snapshot") return {control, "Refresh", "Brings the allocations and what is in use up to date."};
  if (control == "collect") return {control, "Collect Garbage", "Makes the program run a garbage collection now."};
  return {control, control};
}

std::string mark_label(const std::string& control) {
  if (control == "start") return "Collection started";
  if (control == "stop") return "Collection stopped";
  if (control == "next_process") return "Another process starts";
  if (control == "snapshot") return "Snapshot taken";
  return control == "collect" ? "Garbage collection forced" : control;
}

}  // namespace heaplight::views
