#include "runners/native/recording/preload.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <string_view>

#include "runners/counting/recording/agent_file.h"
#include "runners/native/symbols/elf_file.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

constexpr const char* agent_name = "libheaplight_agent.so";

struct Sanitizer {
  std::string_view symbol, name, flag;
};

// AddressSanitizer holds LeakSanitizer, so it comes first.
constexpr std::array sanitizers{
    Sanitizer{"__asan_init", "AddressSanitizer", "address"}, Sanitizer{"__tsan_init", "ThreadSanitizer", "thread"},
    Sanitizer{"__msan_init", "MemorySanitizer", "memory"},
    Sanitizer{"__hwasan_init", "HWAddressSanitizer", "hwaddress"}, Sanitizer{"__lsan_init", "LeakSanitizer", "leak"}};

const Sanitizer* sanitizer_in(const ElfFile& file) {
  const Sanitizer* first = sanitizers.end();
  file.for_each_symbol([&](const ElfSymbol& symbol) {
    if (symbol.is_weak && !symbol.is_defined) return;
    for (const Sanitizer* each = sanitizers.begin(); each < first; ++each) {
      if (symbol.name == each->symbol) first = each;
    }
  });
  return first != sanitizers.end() ? first : nullptr;
}

bool gains_privileges(const fs::path& program) {
  struct stat status{};
  if (stat(program.c_str(), &status) != 0) return false;
  return ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
         ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid()) ||
         (getuid() != 0 && getxattr(program.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace

Preload::Preload() {
  const fs::path agent = find_agent(agent_name);
  entry_ = agent;
  // The loader splits LD_PRELOAD at spaces and colons and expands `$`, with no way to escape them.
  if (entry_.find_first_of(" :$") != std::string::npos) {
    folder_ = Descriptor(open(agent.parent_path().c_str(), O_PATH | O_CLOEXEC));
    entry_ = fmt::format("/proc/{}/fd/{}/{}", getpid(), folder_.get(), agent_name);
  }
}

std::optional<Problem> Preload::obstacle_in(const fs::path& program) const {
  const std::string name = program.string();
  if (gains_privileges(program)) {
    return Problem{fmt::format("{} runs with privileges of its own, so the loader preloads nothing into it.", name),
                   "Profile a copy that has no set-user-ID bit, set-group-ID bit or capabilities."};
  }
  // Anything else is a script, and it is the interpreter that gets the agent.
  const auto file = ElfFile::open(program);
  if (!file) return std::nullopt;

  if (const auto agent = ElfFile::open(entry_); agent && !file->is_for_same_processor_as(*agent)) {
    return Problem{fmt::format("{} is built for another processor or word size than Heaplight.", name),
                   "Build it for this machine (without -m32 or a cross compiler) and run again."};
  }
  if (file->interpreter().empty() && !program.filename().string().starts_with("ld-linux")) {
    return Problem{fmt::format("{} is linked statically, so its allocator cannot be replaced.", name),
                   "Link it dynamically (remove -static) and run again."};
  }
  if (file->interpreter().find("ld-musl") != std::string_view::npos) {
    return Problem{fmt::format("{} is linked against musl, and Heaplight's agent needs glibc.", name),
                   "Build it against glibc and run again."};
  }
  if (const Sanitizer* const sanitizer = sanitizer_in(*file)) {
    return Problem{fmt::format("{} is built with {}, which takes over the allocator.", name, sanitizer->name),
                   fmt::format("Build it without -fsanitize={} and run again.", sanitizer->flag)};
  }
  return std::nullopt;
}

}  // namespace heaplight::runners::native
