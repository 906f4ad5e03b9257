// Views as a few lines of text, and their parameters in few words.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "protocol/generated/messages.h"

namespace heaplight::test {

/// `name@line`
std::string name_and_line(const messages::FunctionInfo& function);

/// A match ends in `*`, a node on the hot path in `!`, and a closed node in `+`.
std::string text_of(const messages::Tree& tree);
std::string text_of(const messages::MethodList& list);
std::string text_of(const std::vector<messages::SummaryLine>& lines);

/// The id of a node in a profile from `profile_of`.
std::vector<std::string> id_of(std::vector<std::string> names);

template <class Params>
Params with_query(messages::Query query, Params params = {}) {
  params.query = std::move(query);
  return params;
}

}  // namespace heaplight::test
