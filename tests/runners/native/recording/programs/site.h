// Keeps the optimizer from removing what the test programs are about.
#pragma once

/// A function that keeps its frame and its plain name.
#define SITE extern "C" [[gnu::noinline]]

/// The optimizer must assume that `value` is used. Placed after a call, it also rules out a tail call.
template <class T>
[[gnu::always_inline]] inline T used(T value) {
  asm volatile("" : "+r"(value) : : "memory");
  return value;
}
