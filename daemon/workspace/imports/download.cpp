#include "daemon/workspace/imports/download.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <memory>
#include <system_error>
#include <utility>

#include "daemon/workspace/imports/libcurl.h"
#include "daemon/workspace/imports/url.h"
#include "protocol/file.h"
#include "protocol/limits.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr long most_redirects = 10;
/// A server that keeps trickling is never silent.
constexpr int patiences_in_all = 20;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Such as `localhost-6060.heap.20260131-094500`.
std::string file_stem(const Url& url) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &local));
  const std::string path = url.part(CURLUPART_PATH);
  const std::string kind = path.substr(path.rfind('/') + 1, 40);
  std::string stem = fmt::format("{:.100}.{}.{}", url.server(), kind.empty() ? "profile" : kind, time.data());
  std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '-');
  return stem;
}

/// A file under a name that nothing had, which goes away again unless it is kept.
class NewFile {
 public:
  NewFile(const fs::path& folder, const std::string& stem) {
    std::error_code error;
    fs::create_directories(folder, error);
    for (int number = 1; !error && descriptor_ < 0; ++number) {
      path_ = folder / fmt::format("{}{}.pprof", stem, number > 1 ? fmt::format("-{}", number) : "");
      // A server's profile tells much about it, so it is for this user alone.
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      if (descriptor_ < 0 && errno != EEXIST) error = {errno, std::generic_category()};
    }
    if (error) {
      throw UserError(fmt::format("Cannot save the download in {}: {}.", folder.string(), error.message()),
                      "Set PPROF_TMPDIR to a folder that you may write.");
    }
  }
  ~NewFile() {
    close(descriptor_);
    if (!path_.empty()) unlink(path_.c_str());
  }
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  void write(std::string_view bytes) const { write_all(descriptor_, bytes, path_.string()); }
  fs::path keep() { return std::exchange(path_, {}); }

 private:
  fs::path path_;
  int descriptor_ = -1;
};

class Transfer {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  Transfer(const Url& url, Sink sink, IsStopped is_stopped, std::chrono::milliseconds patience)
      : name_(url.shown()),
        sink_(std::move(sink)),
        is_stopped_(std::move(is_stopped)),
        longest_silence_(patience + url.measuring_time()) {
    set(CURLOPT_URL, url.part(CURLUPART_URL).c_str());
#if LIBCURL_VERSION_NUM >= 0x075500
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
#else
    set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
    set(CURLOPT_REDIR_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, most_redirects);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "heaplight");
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(patience.count()));
    set(CURLOPT_TIMEOUT_MS, static_cast<long>((longest_silence_ + patiences_in_all * patience).count()));
    // A proxy's "localhost" is not the user's. Go's pprof makes the same exception.
    if (const std::string host = url.part(CURLUPART_HOST);
        host == "localhost" || host == "127.0.0.1" || host == "[::1]") {
      set(CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
    }
    set(CURLOPT_HEADERFUNCTION, &Transfer::receive<&Transfer::take_header>);
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive<&Transfer::take_body>);
    set(CURLOPT_XFERINFOFUNCTION, &Transfer::must_end);
    for (const CURLoption option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) set(option, this);
    set(CURLOPT_NOPROGRESS, 0L);
  }

  void run() {
    const CURLcode result = libcurl().easy_perform(curl_.get());
    if (is_stopped_()) throw Cancelled();
    if (failure_) std::rethrow_exception(failure_);
    if (result != CURLE_OK) explain(result);
    if (!is_success()) explain_status();
    if (size_ == 0)
      throw UserError(fmt::format("The answer from {} is empty.", name_), "Check that the URL is a profile's.");
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    libcurl().easy_setopt(curl_.get(), option, value);
  }

  /// No exception may pass through libcurl.
  template <void (Transfer::*Take)(std::string_view)>
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.last_heard_ = Clock::now();
    try {
      (transfer.*Take)({bytes, size});
      return size;
    } catch (...) {
      transfer.failure_ = std::current_exception();
      return 0;
    }
  }

  static int must_end(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    const auto& transfer = *static_cast<const Transfer*>(self);
    return transfer.is_stopped_() || Clock::now() - transfer.last_heard_ > transfer.longest_silence_ ? 1 : 0;
  }

  [[nodiscard]] long status() const {
    long code = 0;
    libcurl().easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }
  [[nodiscard]] bool is_success() const { return status() / 100 == 2; }

  void take_header(std::string_view line) {
    is_from_go_ = is_from_go_ || ascii_lowercase(line).starts_with("x-go-pprof:");
  }

  void take_body(std::string_view bytes) {
    // Other servers' error pages are long, and may repeat the request with its secrets.
    if (!is_success()) explain_status(is_from_go_ ? bytes.substr(0, bytes.find('\n')) : "");
    size_ += bytes.size();
    if (size_ > limits::download_bytes) {
      throw UserError(fmt::format("{} sent over {} MiB.", name_, limits::download_bytes >> 20),
                      "Check that the URL is a profile's.");
    }
    sink_(bytes);
  }

  [[noreturn]] void explain_status(std::string_view reason = {}) const {
    const long code = status();
    throw UserError(
        fmt::format("{} answered with HTTP status {}{}{:.200}.", name_, code, reason.empty() ? "" : ": ",
                    printable(reason)),
        code == 401 || code == 403 ? "Check the credentials, which go in the URL: https://USER:PASSWORD@HOST/…"
        : code == 404 ? "Check the path. A Go program serves /debug/pprof/heap once it imports net/http/pprof."
                      : "Look at the server's log, and try again.");
  }

  [[noreturn]] void explain(CURLcode result) const {
    const auto fail = [&](std::string_view cause, const char* next_step) {
      return UserError(fmt::format("Cannot fetch {}: {}.", name_, cause), next_step);
    };
    const std::chrono::duration<double> waited = Clock::now() - start_;
    switch (result) {
      case CURLE_ABORTED_BY_CALLBACK:
      case CURLE_OPERATION_TIMEDOUT:
        throw fail(fmt::format("timed out after {:.0f} s with {}", waited.count(),
                               size_ == 0 ? "no answer" : "part of an answer"),
                   "Check that the server is not stuck, and that no firewall is in the way.");
      case CURLE_COULDNT_CONNECT:
        throw fail("the connection failed", "Check that the server is running, and listens on that port.");
      case CURLE_COULDNT_RESOLVE_HOST:
        throw fail("the host's name is unknown", "Check the name.");
      case CURLE_PARTIAL_FILE:
      case CURLE_GOT_NOTHING:
      case CURLE_RECV_ERROR:
        throw fail("the server closed the connection before the whole answer",
                   "Check the server, and whether the URL should be https.");
      case CURLE_TOO_MANY_REDIRECTS:
        throw fail(fmt::format("it redirects more than {} times", most_redirects), "Name the profile's own URL.");
      case CURLE_UNSUPPORTED_PROTOCOL:
        throw fail("it does not speak HTTP, or redirects to something other than http or https",
                   "Check the URL and its port.");
      case CURLE_PEER_FAILED_VERIFICATION:
        throw fail("its certificate is not trusted",
                   "Add its authority to the system's certificates, or download the file yourself.");
      default:
        // The general text, since the detailed one may quote the URL.
        throw fail(libcurl().easy_strerror(result), "Check the URL, and whether it should be http or https.");
    }
  }

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{libcurl().easy_init(), libcurl().easy_cleanup};
  std::string name_;
  Sink sink_;
  IsStopped is_stopped_;
  std::chrono::milliseconds longest_silence_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_heard_ = start_;
  std::size_t size_ = 0;
  bool is_from_go_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool is_url(std::string_view location) {
  const std::size_t scheme_size = location.find("://");
  return scheme_size != std::string_view::npos && scheme_size > 0 &&
         std::ranges::all_of(location.substr(0, scheme_size),
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '+'; });
}

std::string shown_url(const std::string& url) { return Url(url).shown(); }

fs::path download_folder() {
  if (std::string chosen = environment("PPROF_TMPDIR"); !chosen.empty()) return chosen;
  if (const std::string home = environment("HOME"); !home.empty()) return fs::path(home) / "pprof";
  throw UserError("There is no home folder to save the download in.", "Set PPROF_TMPDIR to a folder.");
}

fs::path download(const std::string& url, const fs::path& folder, const std::stop_token& stop,
                  std::chrono::milliseconds patience) {
  const Url parts(url);
  const std::string stem = file_stem(parts);
  // Before a server has measured for minutes in vain.
  {
    const NewFile trial(folder, stem);
  }
  // Made late, so that Ctrl-C during a long wait leaves nothing behind.
  std::unique_ptr<NewFile> file;
  const auto save = [&](std::string_view bytes) {
    if (!file) file = std::make_unique<NewFile>(folder, stem);
    file->write(bytes);
  };
  Transfer(parts, save, [&] { return stop.stop_requested(); }, patience).run();
  return file->keep();
}

std::string fetch(const std::string& url, const IsStopped& is_stopped, std::chrono::milliseconds patience) {
  std::string body;
  Transfer(Url(url), [&](std::string_view bytes) { body += bytes; }, is_stopped, patience).run();
  return body;
}

}  // namespace heaplight::workspace
