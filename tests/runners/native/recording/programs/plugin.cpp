// A library whose function and frame size are chosen when it is compiled.
#include <array>

#include "site.h"

#ifndef NAME
#define NAME unnamed
#define SIZE 1
#endif

SITE void NAME() {
  std::array<char, SIZE> frame;
  used(frame.data());
  delete[] used(new char[SIZE]);
  used(frame.data());
}

SITE void plugin_main() {
  NAME();
  used(0);
}
