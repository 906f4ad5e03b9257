#include "runners/native/frameworks/xml_listing.h"

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "protocol/nesting.h"

namespace heaplight::runners::native {

std::optional<Report> parse_xml_listing(std::string_view xml, const XmlLayout& layout) {
  namespace tree = boost::property_tree;
  if (is_xml_too_deep(xml)) return std::nullopt;
  try {
    std::istringstream stream{std::string(xml)};
    tree::ptree document;
    tree::read_xml(stream, document);
    Report report;
    for (const auto& [element, test] : document.get_child(layout.root)) {
      if (element != "TestCase") continue;
      const std::string name = test.get(layout.name, "");
      report.push_back({name, name, test.get(layout.file, ""), test.get(layout.line, 0)});
    }
    return report;
  } catch (const tree::ptree_error&) {
    return std::nullopt;
  }
}

}  // namespace heaplight::runners::native
