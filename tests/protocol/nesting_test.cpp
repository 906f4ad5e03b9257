#include "protocol/nesting.h"

#include <gtest/gtest.h>

#include <string>

#include "protocol/limits.h"

namespace heaplight {
namespace {

std::string times(int count, std::string_view piece) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

TEST(Nesting, OfJsonLeavesOutStringsAndComments) {
  const TreeSize size = measure_json(R"({"a[[": [1, {"b": "\"[[,"}], /* [[ */ "c": []} // [[)");
  EXPECT_EQ(size.depth, 3);
  EXPECT_EQ(size.values, 7);
}

TEST(Nesting, OfJsonMayReachTheLimit) {
  const std::string deepest = times(limits::document_depth, "[");
  EXPECT_EQ(json_unless_too_deep(deepest), deepest);
  EXPECT_EQ(json_unless_too_deep(deepest + '{'), "");
}

TEST(Nesting, OfXmlCountsOnlyOpenElements) {
  EXPECT_FALSE(is_xml_too_deep(times(limits::document_depth, "<a>")));
  for (const char* flat : {"<a></a>", "<a/>", "<a b='>' />", "<!-- <a> -->", "<![CDATA[<a>]]>", "<?a <b> ?>"}) {
    EXPECT_FALSE(is_xml_too_deep(times(1000, flat))) << flat;
  }
}

TEST(Nesting, OfXmlIsNotHiddenByWhatLooksLikeAnEndOrAComment) {
  for (const char* level : {"<a>", "<a b='/>'>", "<a><!-- </a> -->", "<a='>", "<!b <!-- ><a>",
                            "<!DOCTYPE [ > <!-- ]><a>", "<a><b></b<!-- >"}) {
    EXPECT_TRUE(is_xml_too_deep(times(limits::document_depth + 1, level))) << level;
  }
}

}  // namespace
}  // namespace heaplight
