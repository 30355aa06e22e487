// Static constructors, containers, virtual calls, exceptions, atomics, streams and declared reductions.
#include <algorithm>
#include <atomic>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <omp.h>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

std::vector<double> depths(100000, 2.5);
const std::string title = "a title that is too long to fit inside the string itself";
thread_local std::vector<int> scratch(3, 1);

struct Forcing {
    virtual ~Forcing() = default;
    virtual double at(int cell) const = 0;
};

struct Tide final : Forcing {
    double at(int cell) const override {
        if (cell % 1000 == 999) {
            throw std::range_error("dry cell " + std::to_string(cell));
        }
        return depths.at(cell) * cell;
    }
};

const std::vector<int> &table() {
    static const std::vector<int> made = [] {
        std::cout << "made once\n";
        return std::vector<int>(5000, 7);
    }();
    return made;
}

#pragma omp declare reduction(join : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

void compute() {
    const std::shared_ptr<Forcing> forcing = std::make_shared<Tide>();
    std::atomic<long> caught{0};
    std::vector<int> dry;
    std::map<std::string, int> messages;
    std::mutex guard;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) reduction(join : dry) firstprivate(forcing)
    for (int cell = 0; cell < 20000; cell++) {
        try {
            sum += forcing->at(cell);
        } catch (const std::exception &error) {
            caught += table()[4999] + static_cast<long>(title.size());
            dry.push_back(cell);
            const std::lock_guard<std::mutex> lock(guard);
            messages[error.what()]++;
        }
    }
    std::sort(dry.begin(), dry.end());
    std::cout << sum << ' ' << caught << ' ' << dry.size() << ' ' << dry[7] << ' ' << messages.begin()->first << ' '
              << forcing.use_count() << '\n';
}

void print() {
    std::ofstream log("log.txt");
    std::cout << std::fixed << std::setprecision(2);
#pragma omp parallel
    for (int turn = omp_get_num_threads() - 1; turn >= 0; turn--) {
        if (turn == omp_get_thread_num()) {
            scratch.push_back(turn);
            std::ostringstream text;
            text << std::accumulate(scratch.begin(), scratch.end(), 0.5);
            std::cout << "thread " << turn << std::setw(8) << 1.0 / (turn + 1) << std::setprecision(turn + 3)
                      << std::endl;
            log << text.str() << std::endl;
            log.write(reinterpret_cast<const char *>(depths.data()), 400000);
            std::ofstream("own" + std::to_string(turn)) << title;
            std::string word;
            std::ifstream("own" + std::to_string(turn)) >> word >> word;
            std::cout << word << '\n';
        }
#pragma omp barrier
    }
    std::cout << 1.0 / 3 << '\n';
}

} // namespace

int main() {
#pragma omp parallel for
    for (auto depth = depths.begin(); depth < depths.end(); ++depth) {
        *depth += static_cast<double>(depth - depths.begin());
    }
    compute();
    print();
}
