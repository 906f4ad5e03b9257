// The words for what a run can be told to do.
#pragma once

#include <string>

#include "protocol/generated/messages.h"

namespace heaplight::views {

/// Whether it stops or starts the recording. Every other control is an action.
bool is_switch(const std::string& control);

bool takes_snapshot(const std::string& control);

messages::Action action_for(const std::string& control);

/// Of the mark that it leaves on the timeline.
std::string mark_label(const std::string& control);

}  // namespace heaplight::views
