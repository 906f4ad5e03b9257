// What the daemon holds for its editor. Only the event loop may use it, apart from the baselines.
#pragma once

#include "daemon/workspace/documents.h"
#include "daemon/workspace/editing/baselines.h"
#include "daemon/workspace/runs.h"

namespace heaplight::workspace {

struct Workbench {
  Documents documents;
  Runs runs;
  Baselines baselines;

  [[nodiscard]] EditorState editor() const { return EditorState(documents); }
};

}  // namespace heaplight::workspace
