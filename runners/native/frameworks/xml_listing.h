// Reads the lists of tests that Catch2 3 and doctest write as XML.
#pragma once

#include <optional>
#include <string_view>

#include "runners/native/frameworks/report.h"

namespace heaplight::runners::native {

/// Where things are, as paths of Boost.PropertyTree. The last three start from a `TestCase` element under the root.
struct XmlLayout {
  const char* root;
  const char* name;
  const char* file;
  const char* line;
};

/// Nothing unless `xml` is a whole document with that root.
std::optional<Report> parse_xml_listing(std::string_view xml, const XmlLayout& layout);

}  // namespace heaplight::runners::native
