// A Dart test in the editor: its hints, and what a save does.
#include <fmt/format.h>

#include "tests/daemon/rpc_client.h"
#include "tests/runners/dart/running/dart_shop.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

class DartSaves : public RpcClient {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("dart");
    copy_shop(folder / "shop");
  }

  void save(const std::string& name, const std::string& text) const {
    folder.write("shop/" + name, text);
    notify("textDocument/didSave", fmt::format(R"({{"textDocument": {{"uri": "file://$DIR/shop/{}"}}}})", name));
  }
};

TEST_F(DartSaves, RerunsAndComparesAndMarksWhatDoesNotCompile) {
  const std::string orders = folder.read("shop/lib/orders.dart");
  initialize(R"({"rootUri": "file://$DIR"})");
  command("watch", R"({"uri": "file://$DIR/shop/test/orders_test.dart", "name": "caches"})",
          R"({"result": {"tests": [{"name": "caches"}]}})");
  expect(R"({"method": "window/showMessage", "params": {"message": "~caches passed"}})");
  check("textDocument/inlayHint", R"({"textDocument": {"uri": "file://$DIR/shop/lib/orders.dart"}})",
        R"({"result": [{"label": "~50 objects"}]})");

  save("lib/orders.dart", "import 'more.dart';\n" + orders);
  expect(R"({"params": {"uri": "file://$DIR/shop/lib/orders.dart", "diagnostics":
            [{"severity": 1, "message": "~does not compile", "range": {"start": {"line": 0}}}]}})");

  // The test has never been built from this file.
  save("lib/more.dart", "");
  expect(R"({"params": {"uri": "file://$DIR/shop/lib/orders.dart", "diagnostics": []}})");

  save("lib/orders.dart", std::string(orders).replace(orders.find("i++"), 3, "i += 2"));
  expect(R"({"method": "window/showMessage", "params": {"message": "~25 objects · −50%"}})");
}

}  // namespace
}  // namespace heaplight::test
