#include <stdio.h>
#include <stdlib.h>

void* volatile kept;

int main(int argc, char** argv) {
  kept = malloc(1 << 20);
  if (argc == 1 || system(argv[1]) != 0) return 0;
  for (;;) puts("flood");
}
