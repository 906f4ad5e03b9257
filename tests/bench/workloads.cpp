// Programs that do little but allocate, each hard on a profiler in its own way.
// usage: workloads json|containers|deep|threads
#include <array>
#include <barrier>
#include <cstdio>
#include <list>
#include <memory>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {

/// A real library: many stacks with much inlining, and blocks of all sizes.
std::size_t merge_documents() {
  nlohmann::json fleet;
  for (int host = 0; host < 800; ++host) {
    auto& entry = fleet["the host in rack position " + std::to_string(host)];
    entry["disks"] = {{{"mount", "/var/lib/service/data"}, {"free", host * 3}}, {{"mount", "/"}, {"free", host}}};
    entry["labels"] = {{"region", "somewhere in the north"}, {"tier", host % 4}};
  }
  const std::string text = fleet.dump();
  std::size_t length = 0;
  for (int round = 0; round < 100; ++round) {
    nlohmann::json merged = nlohmann::json::parse(text);
    merged.merge_patch(fleet);
    length += nlohmann::json(merged).dump().size();
  }
  return length;
}

/// A least-recently-used cache: a large live heap that is freed in no particular order.
std::size_t fill_cache() {
  constexpr std::size_t capacity = 120'000;
  std::list<std::string> recency;
  std::unordered_map<std::string, std::list<std::string>::iterator> cache;
  std::minstd_rand random(7);
  for (int request = 0; request < 1'200'000; ++request) {
    const std::string url = "/images/thumbnails/large/" + std::to_string(random() % 300'000);
    if (const auto hit = cache.find(url); hit != cache.end()) {
      recency.splice(recency.begin(), recency, hit->second);
      continue;
    }
    cache.emplace(url, recency.insert(recency.begin(), url));
    if (cache.size() > capacity) {
      cache.erase(recency.back());
      recency.pop_back();
    }
  }
  return cache.size();
}

struct Expression {
  std::array<std::unique_ptr<Expression>, 3> operands;
};

[[gnu::noinline]] std::unique_ptr<Expression> parse_conditional(int levels) {
  auto expression = std::make_unique<Expression>();
  if (levels == 0) return expression;
  expression->operands = {parse_conditional(levels - 1), parse_conditional(levels - 1), parse_conditional(levels - 1)};
  return expression;
}

/// A recursive parser under many layers: about 30,000 distinct stacks, some 70 frames deep.
[[gnu::noinline]] std::size_t parse_under_layers(int layers) {
  volatile std::size_t parsed = 0;
  if (layers > 0) {
    parsed = parse_under_layers(layers - 1);
  } else {
    for (int round = 0; round < 160; ++round) parsed = parsed + (parse_conditional(9) ? 1 : 0);
  }
  return parsed;
}

/// Four threads in a ring, each freeing what its neighbour allocated.
std::size_t pass_messages() {
  constexpr std::size_t workers = 4;
  std::array<std::vector<std::string>, workers> mailboxes;
  std::array<std::size_t, workers> received{};
  std::barrier turn(workers);
  const auto work = [&](std::size_t worker) {
    for (int round = 0; round < 200; ++round) {
      auto& outbox = mailboxes[(worker + 1) % workers];
      for (std::size_t message = 0; message < 6000; ++message) outbox.emplace_back(20 + message % 90, '.');
      turn.arrive_and_wait();
      received[worker] += mailboxes[worker].size();
      mailboxes[worker].clear();
      turn.arrive_and_wait();
    }
  };
  std::vector<std::thread> threads(workers);
  for (std::size_t worker = 0; worker < workers; ++worker) threads[worker] = std::thread(work, worker);
  for (std::thread& thread : threads) thread.join();
  return received[0];
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string_view name = count == 2 ? arguments[1] : "";
  const std::size_t result = name == "json"         ? merge_documents()
                             : name == "containers" ? fill_cache()
                             : name == "deep"       ? parse_under_layers(57)
                             : name == "threads"    ? pass_messages()
                                                    : 0;
  std::printf("%zu\n", result);
  return result == 0 ? 2 : 0;
} catch (...) {
  return 1;
}
