// Tests whose allocations are known exactly, with something for each of the panel's views.

#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <thread>
#include <vector>

struct Parcel {
  char address[48];
};

struct Pallet {
  char slots[4000];
};

void* receipt;

std::vector<std::unique_ptr<Parcel>> receive(int count) {
  std::vector<std::unique_ptr<Parcel>> parcels;
  parcels.reserve(count);
  for (int index = 0; index < count; ++index) {
    parcels.push_back(std::make_unique<Parcel>());
    if (index % 100 == 0) usleep(1000);
  }
  return parcels;
}

void print_label() {
  void* label = std::malloc(200);
  std::free(label);
}

void stack_pallets(int height) {
  Pallet* pallet = new Pallet;
  usleep(3000);
  if (height > 1) stack_pallets(height - 1);
  delete pallet;
}

void deliver(const char* thread_name) {
  pthread_setname_np(pthread_self(), thread_name);
  void* routes[100];
  for (void*& route : routes) route = std::malloc(1000);
  usleep(10000);
  for (void* route : routes) std::free(route);
}

void keep_receipt() { receipt = std::malloc(7777); }

TEST(Warehouse, ShipsADay) {
  auto parcels = receive(2000);
  for (int count = 0; count < 3000; ++count) print_label();
  stack_pallets(5);
  std::thread(deliver, "courier").join();
  parcels.clear();
  usleep(20000);
  keep_receipt();
  usleep(5000);
}

TEST(Warehouse, NeverCloses) {
  for (;;) receive(2000);
}

struct script {};  // NOLINT(readability-identifier-naming): `img<script>` must read as HTML.

template <typename>
struct img {  // NOLINT(readability-identifier-naming)
  char pixels[64];
};

void mislabel();

TEST(Warehouse, HasHostileNames) {
  std::make_unique<img<script>>();  // </td><img src=x onerror=alert(1)>
  std::thread(deliver, "<b>\033[1m</b>").join();
  mislabel();
}

#line 1 "<img src=x onerror=alert(1)>\033[31m.cpp"
void mislabel() { receipt = std::malloc(4242); }
