// Programs whose allocations are known. usage: scenarios NAME [ARGUMENT…]
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <barrier>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <thread>
#include <vector>

#include "site.h"

char** arguments;

SITE void* hold(std::size_t size) { return used(std::malloc(size)); }

SITE void churn(int count) {
  for (int index = 0; index < count; ++index) std::free(used(std::malloc(10)));
}

SITE void c_entry_points() {
  void* aligned = nullptr;
  if (posix_memalign(&aligned, 128, 1) != 0) std::abort();
  for (void* block :
       {aligned, std::malloc(2), std::calloc(2, 2), std::realloc(used<void*>(nullptr), 8), reallocarray(nullptr, 4, 4),
        std::aligned_alloc(32, 32), memalign(256, 64), valloc(128), std::malloc(used(0))}) {
    std::free(used(block));
  }
}

SITE void cpp_entry_points() {
  constexpr std::align_val_t wide{512};
  operator delete(used(operator new(1)));
  operator delete[](used(operator new[](2)));
  operator delete(used(operator new(4)), 4);
  operator delete[](used(operator new[](8)), 8);
  operator delete(used(operator new(16, std::nothrow)), std::nothrow);
  operator delete[](used(operator new[](32, std::nothrow)), std::nothrow);
  operator delete(used(operator new(64, wide)), wide);
  operator delete[](used(operator new[](128, wide)), wide);
  operator delete(used(operator new(256, wide)), 256, wide);
  operator delete[](used(operator new[](512, wide)), 512, wide);
  operator delete(used(operator new(1024, wide, std::nothrow)), wide, std::nothrow);
  operator delete[](used(operator new[](2048, wide, std::nothrow)), wide, std::nothrow);
  operator delete(used(operator new(0)));
}

SITE void tiny_neighbours() {
  std::array<char*, 100> blocks{};
  for (char*& block : blocks) block = used(new char);
  for (std::size_t index = 0; index < blocks.size(); index += 2) delete blocks[index];
}

SITE void entry_points() {
  c_entry_points();
  cpp_entry_points();
  tiny_neighbours();
}

SITE void resizing() {
  void* const grown = used(std::realloc(hold(10), 100'000));
  if (used(std::realloc(grown, used(PTRDIFF_MAX))) != nullptr) std::abort();
  used(std::realloc(hold(30), used(0)));
}

SITE void out_of_memory() {
  static void* reserve = hold(1000);
  std::set_new_handler([] {
    std::free(reserve);
    std::set_new_handler(nullptr);
  });
  try {
    used(operator new(used(PTRDIFF_MAX), std::align_val_t{64}));
  } catch (const std::bad_alloc&) {
    std::puts("bad_alloc");
  }
  if (used(operator new(used(PTRDIFF_MAX), std::nothrow)) == nullptr) std::puts("null");
  churn(3);
}

SITE void handed_over() {
  std::vector<std::thread> pairs(4);
  for (std::thread& pair : pairs) {
    pair = std::thread([] {
      std::vector<void*> blocks(30'000);
      for (void*& block : blocks) block = hold(24);
      std::thread([&] {
        for (std::size_t index = 1; index < blocks.size(); ++index) std::free(blocks[index]);
      }).join();
    });
  }
  for (std::thread& pair : pairs) pair.join();
}

SITE void short_threads() {
  pthread_key_t key = 0;
  pthread_key_create(&key, [](void*) { used(hold(5)); });
  for (int index = 0; index < 3000; ++index) std::thread([&] { pthread_setspecific(key, &key); }).join();
}

SITE void* spike() { return used(std::malloc(900'000)); }

SITE void peak() {
  std::free(hold(800'000));
  // Enough for the agent to start saving up its changes.
  churn(20'000);
  void* const base = hold(7);
  std::free(spike());
  std::free(used(std::malloc(900'000 - 1)));
  std::free(base);
}

SITE void many_sizes() {
  for (std::size_t size = 0; size < 20; ++size) std::free(hold(used(size)));
}

SITE void only_grows() {
  for (int step = 0; step < 300; ++step) {
    for (int index = 0; index < 100; ++index) used(hold(8));
    usleep(300);
  }
}

SITE void meeting() {
  std::barrier all_hold_theirs(4);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      std::array<void*, 20'000> blocks{};
      for (void*& block : blocks) block = hold(100);
      all_hold_theirs.arrive_and_wait();
      for (void* block : blocks) std::free(block);
    });
  }
}

SITE void mixed() {
  churn(2'000'000);
  for (int index = 0; index < 7; ++index) used(hold(600));
}

SITE void in_steps() {
  const auto wait_for = [](const char* file) {
    if (write(STDOUT_FILENO, ".", 1) != 1) std::abort();
    while (access(file, F_OK) != 0) usleep(1000);
  };
  void* const unseen = hold(10);
  wait_for("2");
  std::free(unseen);
  void* const seen = hold(20);
  used(hold(40));
  wait_for("3");
  std::free(seen);
  used(hold(80));
}

SITE void dies() {
  used(hold(123));
  const std::string_view how = arguments[0];
  if (how == "crash") *used<volatile int*>(nullptr) = 0;
  if (how == "kill") kill(getpid(), SIGKILL);
  _exit(7);
}

SITE void forks() {
  void* const inherited = hold(1000);
  for (const bool is_raw : {false, true}) {
    if ((is_raw ? syscall(SYS_clone, SIGCHLD, nullptr, nullptr, nullptr, nullptr) : fork()) == 0) {
      std::free(inherited);
      churn(5);
      _exit(0);
    }
    wait(nullptr);
  }
}

SITE void forks_while_the_loader_is_locked() {
  static std::atomic<int> step;
  const std::jthread holder([] {
    const auto hold_lock = [](dl_phdr_info*, std::size_t, void*) {
      for (step = 1; step != 2;) usleep(100);
      return 1;
    };
    dl_iterate_phdr(hold_lock, nullptr);
  });
  while (step != 1) usleep(100);
  if (fork() == 0) {
    alarm(20);
    churn(5);
    _exit(0);
  }
  wait(nullptr);
  step = 2;
}

/// Starts its arguments twice with an empty environment: as a child, then in its own place.
SITE void executes() {
  used(hold(1));
  std::array<char*, 1> nothing{};
  pid_t child = 0;
  if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, nothing.data()) == 0) wait(nullptr);
  execle(arguments[0], arguments[0], arguments[1], nullptr, nothing.data());
}

SITE void looks_around() {
  errno = EDOM;
  std::thread([] { churn(1); }).join();
  churn(1);
  const bool kept_errno = errno == EDOM;
  const auto first = reinterpret_cast<std::intptr_t>(hold(5000));
  const auto second = reinterpret_cast<std::intptr_t>(hold(5000));
  std::printf("errno %d, descriptor %d, distance %td, dlerror %d\n", kept_errno ? 1 : 0, open("/dev/null", O_RDONLY),
              second - first, dlerror() != nullptr ? 1 : 0);
}

SITE void serves() {
  static std::atomic<bool> is_asked_to_stop;
  static_cast<void>(std::signal(SIGTERM, [](int) { is_asked_to_stop = true; }));
  used(hold(64));
  while (!is_asked_to_stop) usleep(1000);
  churn(2);
  used(0);
}

SITE void loads_in_turn() {
  for (char** library = arguments; *library != nullptr; ++library) {
    void* const handle = dlopen(*library, RTLD_NOW);
    if (handle == nullptr) std::abort();
    reinterpret_cast<void (*)()>(dlsym(handle, "plugin_main"))();
    dlclose(handle);
  }
}

/// Fills the start of the agent's shared memory with a byte.
SITE void scribbles() {
  churn(10);
  std::FILE* const maps = std::fopen("/proc/self/maps", "r");
  for (std::array<char, 512> line{}; std::fgets(line.data(), line.size(), maps) != nullptr;) {
    if (std::strstr(line.data(), "memfd:heaplight") == nullptr) continue;
    auto* const header = reinterpret_cast<char*>(std::strtoull(line.data(), nullptr, 16));  // NOLINT(*-int-to-ptr)
    std::memset(header + 4096, 0xEE, 4096);
    _exit(0);
  }
}

int main(int, char** all) {
  arguments = all + 2;
  reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, all[1]))();
  return used(0);
}
