#include "runners/native/frameworks/definition.h"

namespace heaplight::runners::native {

int last_line(Tokens test, std::size_t head_size, bool (*starts_test)(Tokens)) {
  const bool has_body = test.size() > head_size && (test[head_size].is('{') || test[head_size].text == "try");
  if (!has_body) return test[head_size - 1].line;
  int depth = 0;
  for (std::size_t index = head_size; index < test.size(); ++index) {
    if (starts_test(test.subspan(index))) return test[index - 1].line;
    if (test[index].is('{')) ++depth;
    if (!test[index].is('}') || --depth > 0) continue;
    if (index + 1 == test.size() || test[index + 1].text != "catch") return test[index].line;
  }
  return test.back().line;
}

}  // namespace heaplight::runners::native
