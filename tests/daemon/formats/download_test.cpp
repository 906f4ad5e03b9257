#include "daemon/workspace/imports/download.h"

#include <gmock/gmock.h>

#include "tests/daemon/formats/imported.h"
#include "tests/daemon/formats/loopback_server.h"
#include "tests/daemon/session.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

LoopbackServer::Answer always(const std::optional<std::string>& answer) {
  return [answer](const std::string&) { return answer; };
}

std::string secret_url(const LoopbackServer& server) {
  return "http://me:hunter2@" + server.address() + "/heap?key=hunter2";
}

void check_error(const LoopbackServer::Answer& answer, const std::string& message,
                 std::chrono::milliseconds patience = 60s) {
  const LoopbackServer server(answer);
  const Scratch folder;
  EXPECT_THAT(error_of([&] { workspace::download(secret_url(server), folder.path(), {}, patience); }),
              AllOf(HasSubstr("http://" + server.address() + "/heap"), HasSubstr(message), Not(HasSubstr("hunter2"))));
  EXPECT_TRUE(fs::is_empty(folder.path())) << message;
}

TEST(Download, SendsCredentialsFollowsRedirectsAndKeepsEachFile) {
  const LoopbackServer server([](const std::string& request) {
    if (request.find("Authorization: Basic bWU6aHVudGVyMg==") == std::string::npos) return http_answer(401, "");
    return request.starts_with("GET /heap?key=hunter2 ") ? http_answer(302, "Moved", "Location: /real\r\n")
                                                         : http_answer(200, "a;b 3\n");
  });
  const Scratch folder;
  const fs::path first = workspace::download(secret_url(server), folder / "new", {});
  const fs::path second = workspace::download(secret_url(server), folder / "new", {});
  EXPECT_NE(first, second);
  EXPECT_EQ(folder.read(first), "a;b 3\n");
  EXPECT_THAT(first.filename().string(), AllOf(HasSubstr(".heap."), Not(HasSubstr("hunter2"))));
}

TEST(Download, ExplainsEachFailureWithoutSecretsAndLeavesNoFile) {
  check_error(nullptr, "the connection failed");
  check_error(always(http_answer(404, "No /heap?key=hunter2")), "HTTP status 404.\nCheck the path.");
  check_error(always(http_answer(403, "")), "HTTP status 403.\nCheck the credentials");
  check_error(always(http_answer(500, "already in use\n", "X-Go-Pprof: 1\r\n")), "HTTP status 500: already in use.");
  check_error(always(http_answer(200, "")), "is empty");
  check_error(always(""), "closed the connection");
  check_error(always("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\na 1\n"), "closed the connection");
  check_error(always(http_answer(302, "", "Location: /again\r\n")), "redirects more than 10 times");
  check_error(always(std::nullopt), "timed out", 500ms);
}

TEST(Download, SpeaksOnlyHttp) {
  const Scratch folder;
  const std::string file_url = "file://" + folder.write("a.txt", "a 1\n").string();
  check_error(always(http_answer(302, "", "Location: " + file_url + "\r\n")), "other than http or https");
  EXPECT_THAT(error_of([&] { workspace::download(file_url, folder.path(), {}); }),
              HasSubstr("does not fetch file URLs"));
  EXPECT_THAT(error_of([] { workspace::shown_url("http://me:hunter2@[/"); }),
              AllOf(HasSubstr("not valid"), Not(HasSubstr("hunter2"))));
}

TEST(Download, WaitsAsLongAsTheServerWasAskedToMeasure) {
  const LoopbackServer server([](const std::string&) {
    std::this_thread::sleep_for(2500ms);
    return http_answer(200, "a 1\n");
  });
  const Scratch folder;
  EXPECT_EQ(
      folder.read(workspace::download("http://" + server.address() + "/cpu?gc=1&seconds=200", folder.path(), {}, 1s)),
      "a 1\n");
}

TEST(Download, CanBeCancelled) {
  std::stop_source stop;
  const LoopbackServer server([&](const std::string&) {
    stop.request_stop();
    return std::nullopt;
  });
  const Scratch folder;
  EXPECT_THROW(workspace::download(secret_url(server), folder.path(), stop.get_token(), 1h), Cancelled);
}

TEST(Download, TheCommandLineSaysWhereItSavedTheFile) {
  const LoopbackServer server([](const std::string& request) {
    return http_answer(200,
                       request.starts_with("GET /heap") ? gzipped("a;b 3\n") : "<html>\n<title>/debug/pprof/</title>");
  });
  const Scratch folder;
  const std::string command = " heaplight export --format folded '" + secret_url(server) + "'";
  const Finished at_home = run_script(folder, "HOME=$PWD PPROF_TMPDIR=" + command);
  EXPECT_EQ(at_home.output, "a;b 3\n");
  EXPECT_THAT(at_home.errors, HasSubstr("Saved the download as " + (folder / "pprof/127.0.0.1-").string()));
  EXPECT_EQ(run_script(folder, "PPROF_TMPDIR=kept" + command + " >/dev/null; gzip -dc kept/*").output, "a;b 3\n");
  EXPECT_THAT(run_script(folder, "touch file; PPROF_TMPDIR=file" + command).errors, HasSubstr("Set PPROF_TMPDIR"));

  const Finished index =
      run_script(folder, "PPROF_TMPDIR=kept heaplight report http://" + server.address() + "/debug/pprof/");
  EXPECT_EQ(index.status, 2);
  EXPECT_THAT(index.errors, HasSubstr("It is an HTML page"));
}

}  // namespace
}  // namespace heaplight::test
