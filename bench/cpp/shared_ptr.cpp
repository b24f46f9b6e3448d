// The work of ptr_test.go on std::shared_ptr.
// Usage: shared_ptr WORK ROUNDS. Prints the nanoseconds that a round took.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace {

struct Texture {
  long width = 1;
};

// Makes the compiler produce v, at no cost of its own.
template <class T> void keep(const T &v) { asm volatile("" : : "r"(v) : "memory"); }

template <class Round> double measure(long rounds, Round round) {
  auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < rounds; i++) round();
  std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  return took.count() / rounds;
}

// Returns a negative time for unknown work.
double run(const std::string &work, long rounds) {
  auto shared = std::make_shared<Texture>();
  if (work == "clone") {
    return measure(rounds, [&] {
      auto clone = shared;
      keep(clone.get());
    });
  }
  if (work == "pin") {
    std::weak_ptr<Texture> weak = shared;
    return measure(rounds, [&] { keep(weak.lock().get()); });
  }
  if (work == "new") {
    long freed = 0;
    return measure(rounds, [&] {
      std::shared_ptr<Texture> owner(shared.get(), [&](Texture *) { freed++; });
      keep(&owner);
    });
  }
  if (work == "get") {
    std::vector<std::shared_ptr<Texture>> all(1024);
    for (auto &each : all) each = std::make_shared<Texture>();
    return measure(rounds, [&] {
      long sum = 0;
      for (const auto &each : all) sum += each->width;
      keep(sum);
    });
  }
  return -1;
}

} // namespace

int main(int argc, char **argv) {
  // libstdc++ counts without atomics in a process that has only one thread.
  std::promise<void> finished;
  std::thread other([done = finished.get_future()] { done.wait(); });
  long rounds = argc == 3 ? std::atol(argv[2]) : 0;
  double ns = rounds > 0 ? run(argv[1], rounds) : -1;
  finished.set_value();
  other.join();
  if (ns < 0) {
    std::fputs("usage: shared_ptr clone|pin|new|get ROUNDS\n", stderr);
    return 2;
  }
  std::printf("%f\n", ns);
}
