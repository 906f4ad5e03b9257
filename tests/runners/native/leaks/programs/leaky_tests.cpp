// Tests that leave memory behind. What `lose` allocates is lost, and nothing else is.
//
// jemalloc and tcmalloc put blocks side by side, so the end of one of the framework's vectors can be the start of a
// block of the same size. The sizes here keep clear of those.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "../../recording/programs/site.h"

SITE void* lose(std::size_t size) { return used(std::calloc(1, size)); }
SITE void* keep(std::size_t size) { return used(std::calloc(1, size)); }

namespace {

constexpr std::size_t page = 4096;
void* volatile global;
thread_local void* volatile local;
sem_t is_ready;
const int is_ready_is_set_up = sem_init(&is_ready, 0, 0);

void store(void* place, void* pointer) { *static_cast<void* volatile*>(place) = pointer; }

char* map_memory(std::size_t size, int flags = MAP_PRIVATE) {
  return static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

template <class Body>
void start_and_wait(Body body) {
  std::thread(body).detach();
  sem_wait(&is_ready);
}

[[gnu::noinline]] void leave_on_the_stack(void* pointer) {
  void* volatile copies[4096];
  // Those near the top would be overlaid by the next call's frame, whose gaps cannot be told from its variables.
  for (int index = 0; index < 2048; ++index) copies[index] = pointer;
}

/// The scan must take the words just below a thread's stack pointer for live, and the allocator has used them.
[[gnu::noinline]] void clear_top_of_dead_stack() {
  void* volatile words[256];
  for (void* volatile& word : words) word = nullptr;
}

// These are made before any test.
auto* const registry = new std::map<int, std::vector<void*>>{{1, {nullptr}}};
void* old_block = std::malloc(200);

}  // namespace

TEST(Lost, Nothing) { std::free(keep(10)); }

TEST(Lost, InTinyBlocks) {
  for (const std::size_t size : {0, 1, 8, 24}) lose(size);
  global = keep(0);
}

TEST(Lost, Plainly) {
  for (const std::size_t size : {700, 1 << 20}) lose(size);
  global = keep(7);
}

TEST(Lost, InACycleAndBehindIt) {
  void* const first = lose(700);
  void* const second = lose(300'000);
  store(first, second);
  store(second, first);
  store(static_cast<char*>(second) + 8, lose(700));
}

TEST(Lost, BehindFreedMemory) {
  for (const std::size_t size : {200, 5000, 100'000}) {
    char* const holder = static_cast<char*>(keep(size));
    store(holder + 64, lose(700));
    std::free(holder);
  }
  store(static_cast<char*>(old_block) + 64, lose(700));
  std::free(old_block);
}

TEST(Lost, BehindTheDeadStack) { leave_on_the_stack(lose(700)); }

// glibc's pointer to the top of its heap leads into the last 8 bytes of such a block.
TEST(Lost, BesideTheAllocatorsChunks) { lose(100'008); }

TEST(Lost, InThreadsThatEnded) {
  const auto body = [] {
    local = lose(700);
    leave_on_the_stack(lose(700));
    char* const holder = static_cast<char*>(keep(500));
    store(holder + 64, lose(700));
    std::free(holder);
  };
  std::thread first(body), second(body);
  first.join();
  second.join();
}

TEST(Lost, BelowARunningThread) {
  start_and_wait([] {
    [&] [[gnu::noinline]] () { leave_on_the_stack(lose(700)); }();
    clear_top_of_dead_stack();
    // Registers that a call need not preserve may still hold the address.
    asm volatile(
        "xor %%edi, %%edi; xor %%esi, %%esi; xor %%edx, %%edx; xor %%ecx, %%ecx; xor %%r8d, %%r8d;"
        "xor %%r9d, %%r9d; xor %%r10d, %%r10d; pxor %%xmm0, %%xmm0" ::
            : "rdi", "rsi", "rdx", "rcx", "r8", "r9", "r10", "xmm0");
    sem_post(&is_ready);
    for (;;) pause();
  });
}

TEST(Lost, AmongMany) {
  for (int index = 0; index < 200'000; ++index) {
    void* const node = keep(16);
    store(node, global);
    global = node;
    if (index % 2 == 0) lose(170);
  }
}

TEST(Lost, WithNoDescriptorLeft) {
  lose(700);
  const rlimit limit{16, 16};
  setrlimit(RLIMIT_NOFILE, &limit);
  while (dup(1) >= 0) {
  }
}

TEST(Lost, BeforeACrash) {
  lose(700);
  static_cast<void>(std::raise(SIGKILL));
}

TEST(Lost, UnderADebugger) {
  lose(700);
  static pid_t thread;
  start_and_wait([] {
    thread = gettid();
    sem_post(&is_ready);
    for (;;) pause();
  });
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  char is_traced = 0;
  if (fork() == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    is_traced = ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) == 0 ? 1 : 0;
    if (write(ends[1], &is_traced, 1) == 1) waitpid(thread, nullptr, __WALL);
    _exit(0);
  }
  ASSERT_EQ(read(ends[0], &is_traced, 1), 1);
  EXPECT_EQ(is_traced, 1);
}

TEST(Lost, InAChildToo) {
  lose(700);
  if (fork() == 0) {
    keep(60);
    _exit(0);
  }
  wait(nullptr);
}

class Instances : public testing::TestWithParam<int> {};
TEST_P(Instances, ReplaceWhatTheLastOneKept) { global = GetParam() < 3 ? lose(700 * GetParam()) : keep(100); }
INSTANTIATE_TEST_SUITE_P(Lost, Instances, testing::Values(1, 2, 3));

TEST(Reachable, FromAStaticMadeOnFirstUse) {
  static std::map<int, std::string> cache;
  for (int key = 0; key < 100; ++key) cache[key] = std::string(100, 'x');
}

TEST(Reachable, ThroughOlderBlocks) { registry->at(1)[0] = keep(10); }

TEST(Reachable, ByAnInteriorPointer) { global = static_cast<char*>(keep(24)) + 16; }

TEST(Reachable, AsAnEmptyArray) { global = new std::string[used(0)]; }

TEST(Reachable, FromThreadLocalStorage) {
  local = keep(10);
  pthread_key_t key{};
  // glibc keeps the values of later keys in blocks of its own.
  for (int count = 0; count < 40; ++count) {
    pthread_key_create(&key, nullptr);
    pthread_setspecific(key, keep(10));
  }
}

TEST(Reachable, FromMappedMemory) {
  store(map_memory(page), keep(10));
  store(map_memory(page, MAP_SHARED), keep(10));
  char* const read_only = map_memory(page);
  store(read_only, keep(10));
  mprotect(read_only, page, PROT_READ);
}

TEST(Reachable, FromAHugeReservation) {
  constexpr std::size_t size = std::size_t{64} << 30;
  char* const memory = map_memory(size);
  if (memory != MAP_FAILED) store(memory + size - 8, keep(10));
}

TEST(Reachable, BeyondAGuardPage) {
  char* const block = static_cast<char*>(std::aligned_alloc(page, 3 * page));
  std::memset(block, 0, 3 * page);
  global = block;
  store(block + 2 * page, keep(10));
  mprotect(block + page, page, PROT_NONE);
}

TEST(Reachable, FromAThreadThatBlocksSignals) {
  start_and_wait([] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    void* volatile on_stack = keep(10);
    local = keep(10);
    const int poller = epoll_create1(0);
    epoll_event event{};
    sem_post(&is_ready);
    // The scan must not wake it.
    if (epoll_wait(poller, &event, 1, -1) != 0 && on_stack != nullptr) _exit(3);
  });
  usleep(5000);
  static_cast<void>(std::atexit([] { usleep(5000); }));
}

TEST(Reachable, FromARegister) {
  static std::atomic<bool> is_held;
  std::thread([] {
    void* const block = keep(10);
    is_held = true;
    for (;;) asm volatile("pause" : : "r"(block));
  }).detach();
  while (!is_held) usleep(100);
}

TEST(Reachable, FromABlockThatIsBeingResized) {
  start_and_wait([] {
    void* const holder = keep(8);
    store(holder, keep(10));
    global = holder;
    sem_post(&is_ready);
    for (std::size_t round = 0;; ++round) {
      global = used(std::realloc(used(global), round % 2 == 0 ? 8 : 1 << 20));
      if (round % 16 == 0) usleep(1);
    }
  });
}

TEST(Reachable, AsTheRuntimesOwn) {
  std::thread([] { local = nullptr; }).join();
  static_cast<void>(std::setlocale(LC_ALL, "C.UTF-8"));
  used(dlopen("libresolv.so.2", RTLD_NOW));
  static_cast<void>(std::fgetc(std::fopen("/proc/self/stat", "r")));
  setenv("LEAKY_TESTS", "1", 1);
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception&) {
    global = keep(1);
  }
}
