// What an editor shows of a run in words. For a client with no panel, this is all there is.
#pragma once

#include <optional>
#include <string>

#include "daemon/rpc/lsp.h"
#include "daemon/workspace/run.h"

namespace heaplight::rpc {

std::string progress_message(const messages::RunInfo& run);

/// An ended run's totals, top line, notes and file, or why it has none; nothing if it was cancelled.
/// It computes a view, so it is not for the event loop.
std::optional<lsp::Message> closing_message(const workspace::Run& run);

/// One line, for a run that a save started and that has a profile.
lsp::Message rerun_message(const messages::RunInfo& run);

/// The largest few, and how many are over budget or have no profile.
lsp::Message ranking_message(const messages::Ranking& ranking);

/// For a client that cannot put a question to its user.
lsp::Message unanswerable_message(const runners::Question& question);

}  // namespace heaplight::rpc
