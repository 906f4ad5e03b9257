#include <stdio.h>
#include <unistd.h>

struct Parcel {
  Parcel* next;
};

Parcel* volatile kept;

void keep(int count) {
  for (int i = 0; i < count; ++i) kept = new Parcel{kept};
}

int main() {
  keep(10);
  fputs("first step\n", stderr);
  while (access("more", F_OK) != 0) usleep(5000);
  keep(5);
  for (int i = 0; i < 7; ++i) {
    Parcel* volatile dropped = new Parcel{};
    delete dropped;
  }
  fputs("second step\n", stderr);
  for (;;) pause();
}
