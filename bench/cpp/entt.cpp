// The work of the Go benchmarks, on EnTT. "entt WORK N" does it N times in each
// way that EnTT documents, and prints the nanoseconds of one run of the fastest.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

namespace {

constexpr std::size_t objects = 100000;
constexpr int ticks = 8;

struct body {
    double x, y, vx, vy;
    void move() { x += vx, y += vy; }
};

struct unit : body {
    std::int32_t stats[8];
};

using entities = std::vector<entt::entity>;

std::mt19937_64 shuffler{1};
long runs;
double best = std::numeric_limits<double>::infinity();
volatile double sink;

template <class Work> void measure(Work work) {
    work();
    const auto start = std::chrono::steady_clock::now();
    for (long i = 0; i < runs; i++) {
        work();
        asm volatile("" ::: "memory");
    }
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count() / runs);
}

body new_body(std::size_t i) { return {double(i), 1, 1, 2}; }

// Returns the live entities in random order. With holes, as many were destroyed.
template <class T> entities populate(entt::registry &registry, bool holes = false) {
    entities all(holes ? 2 * objects : objects);
    registry.create(all.begin(), all.end());
    for (std::size_t i = 0; i < all.size(); i++) {
        static_cast<body &>(registry.emplace<T>(all[i])) = new_body(i);
    }
    std::shuffle(all.begin(), all.end(), shuffler);
    registry.destroy(all.begin() + objects, all.end());
    all.resize(objects);
    return all;
}

void spans() {
    entt::registry registry;
    populate<body>(registry);
    auto &storage = registry.storage<body>();
    constexpr auto page = entt::component_traits<body>::page_size;
    measure([&] {
        for (std::size_t first = 0; first < storage.size(); first += page) {
            body *bodies = storage.raw()[first / page];
            for (std::size_t i = 0, n = std::min(page, storage.size() - first); i < n; i++) bodies[i].move();
        }
    });
}

void loop(bool holes) {
    entt::registry registry;
    populate<body>(registry, holes);
    measure([&] { registry.view<body>().each([](body &b) { b.move(); }); });
    measure([&] {
        for (body &b : registry.storage<body>()) b.move();
    });
}

// A stale entity must read as missing, as a stale handle does.
void read() {
    entt::registry registry;
    const entities order = populate<body>(registry);
    const auto &storage = registry.storage<body>();
    measure([&] {
        double sum = 0;
        for (const auto e : order) {
            if (storage.contains(e)) sum += storage.get(e).x;
        }
        sink = sum;
    });
}

void churn(bool batches) {
    entt::registry registry;
    auto &storage = registry.storage<body>();
    entities all(objects);
    if (batches) {
        measure([&] {
            registry.create(all.begin(), all.end());
            for (std::size_t i = 0; i < objects; i++) storage.emplace(all[i], new_body(i));
            registry.destroy(all.begin(), all.end());
        });
        return;
    }
    const auto create = [&] {
        for (std::size_t i = 0; i < objects; i++) storage.emplace(all[i] = registry.create(), new_body(i));
    };
    measure([&] {
        create();
        for (const auto e : all) registry.destroy(e);
    });
    auto &pool = registry.storage<entt::entity>();
    measure([&] {
        create();
        for (const auto e : all) storage.erase(e), pool.erase(e);
    });
}

// An archive for entt::snapshot that only copies bytes, into a buffer made once.
struct archive {
    std::vector<char> bytes = std::vector<char>(objects * (sizeof(unit) + 2 * sizeof(entt::entity)) + 64);
    char *at = nullptr;
};

struct writer {
    archive &a;
    template <class T> void operator()(const T &v) { std::memcpy(a.at, &v, sizeof v), a.at += sizeof v; }
};

struct reader {
    archive &a;
    template <class T> void operator()(T &v) { std::memcpy(&v, a.at, sizeof v), a.at += sizeof v; }
};

// A copy of the entities and of the component's pages.
struct copy {
    entities pool, owners;
    std::size_t in_use = 0;
    std::vector<unit> units = std::vector<unit>(objects);
};

template <class Write> void roll_back(entt::registry &registry, Write write) {
    auto &storage = registry.storage<unit>();
    auto &pool = registry.storage<entt::entity>();

    std::array<archive, ticks> archives;
    measure([&] {
        for (int tick = 0; tick < ticks; tick++) {
            archives[tick].at = archives[tick].bytes.data();
            writer out{archives[tick]};
            entt::snapshot{registry}.get<entt::entity>(out).get<unit>(out);
            write(tick);
        }
        storage.clear();
        pool.clear();
        archives[0].at = archives[0].bytes.data();
        reader in{archives[0]};
        entt::snapshot_loader{registry}.get<entt::entity>(in).get<unit>(in);
    });

    constexpr auto page = entt::component_traits<unit>::page_size;
    std::array<copy, ticks> copies;
    measure([&] {
        for (int tick = 0; tick < ticks; tick++) {
            copy &c = copies[tick];
            c.pool.assign(pool.data(), pool.data() + pool.size());
            c.in_use = pool.free_list();
            c.owners.assign(storage.data(), storage.data() + storage.size());
            for (std::size_t first = 0; first < storage.size(); first += page) {
                std::copy_n(storage.raw()[first / page], std::min(page, storage.size() - first), &c.units[first]);
            }
            write(tick);
        }
        const copy &c = copies[0];
        storage.clear();
        pool.clear();
        pool.push(c.pool.begin(), c.pool.end());
        pool.free_list(c.in_use);
        storage.insert(c.owners.begin(), c.owners.end(), c.units.begin());
    });
}

void rollback(const std::string &share) {
    entt::registry registry;
    entities all = populate<unit>(registry);
    auto &storage = registry.storage<unit>();
    if (share == "loop") {
        roll_back(registry, [&](int) {
            for (unit &u : storage) u.move();
        });
        return;
    }
    std::array<entities, ticks> writes;
    for (auto &some : writes) {
        std::shuffle(all.begin(), all.end(), shuffler);
        some.assign(all.begin(), all.begin() + std::size_t(std::stod(share) * objects / 100));
    }
    roll_back(registry, [&](int tick) {
        for (const auto e : writes[tick]) storage.get(e).move();
    });
}

} // namespace

int main(int argc, char **argv) {
    const std::string work = argc == 3 ? argv[1] : "";
    runs = argc == 3 ? std::atol(argv[2]) : 0;
    if (work == "spans") {
        spans();
    } else if (work == "loop" || work == "loop-holes") {
        loop(work == "loop-holes");
    } else if (work == "read") {
        read();
    } else if (work == "churn" || work == "churn-batches") {
        churn(work == "churn-batches");
    } else if (work.rfind("rollback-", 0) == 0) {
        rollback(work.substr(std::strlen("rollback-")));
    } else {
        std::fputs("usage: entt WORK RUNS\n", stderr);
        return 2;
    }
    std::printf("%f\n", best);
}
