// Loses 3 blocks of 100 bytes and keeps one of 7. Its argument says what else it does.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void* volatile kept;

static void forbid_clone(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog filter = {4, rules};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static void keep_behind_an_uncounted_block(void) {
  static void* volatile* volatile holder;
  holder = malloc(8);
  if (write(STDOUT_FILENO, "ready\n", 6) < 0) abort();
  while (access("started", F_OK) != 0) usleep(1000);
  *holder = malloc(50);
}

int main(int count, char** arguments) {
  const char* const variant = count > 1 ? arguments[1] : "";
  if (strcmp(variant, "paused") == 0) keep_behind_an_uncounted_block();
  for (int round = 0; round < 3; ++round) kept = malloc(100);
  kept = malloc(7);
  void* volatile local = malloc(20);
  if (strcmp(variant, "exit") == 0) exit(0);
  if (strcmp(variant, "_exit") == 0) _exit(0);
  if (strcmp(variant, "seccomp") == 0) forbid_clone();
  return local == NULL;
}
