// Streams, containers and static objects across a checkpoint: model forks|region STEPS.
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

struct Diary {
    std::ofstream out{"diary.txt"};
    ~Diary() { out << "goodbye\n"; }
} diary; // NOLINT: its destructor is what is tested

struct Model {
    std::vector<std::vector<double>> rows{300};
    std::map<std::string, int> seen;
    std::mt19937 dice{7}; // NOLINT: reproducible
    std::ifstream forcing;
    std::fstream ledger{"ledger.txt", std::ios::in | std::ios::out | std::ios::trunc};

    void parallelPart(int step) {
#pragma omp for
        for (size_t i = 0; i < rows.size(); i++) {
            rows[i].insert(rows[i].end(), 20, static_cast<double>(step) + (rows[i].empty() ? 0 : rows[i].front()));
        }
    }

    void serialPart(int step) {
        int push = 0;
        int count = 0;
        forcing >> push;
        rows[dice() % rows.size()].front() += push;
        seen["a key that is too long for the string itself " + std::to_string(dice() % 9)]++;
        ledger.seekg(0) >> count;
        ledger.clear();
        ledger.seekp(0) << std::setw(9) << count + step << std::endl;
        diary.out << std::hex << step << ' ' << rows[static_cast<size_t>(step)].back() << '\n';
        std::ofstream("appended.txt", std::ios::app) << step << '\n';
        const char *stopAt = std::getenv("STOP_AT");
        if (stopAt != nullptr && std::stoi(stopAt) == step) {
            std::raise(SIGTERM);
        }
        usleep(4000);
    }
};

void run(bool inOneRegion, int steps) {
    Model model;
    model.forcing.open("forcing.txt");
    if (inOneRegion) {
#pragma omp parallel
        for (int step = 0; step < steps; step++) {
            std::string own(100, static_cast<char>('a' + (step % 26)));
            model.parallelPart(step);
#pragma omp single
            {
                model.serialPart(step);
                diary.out << own << '\n';
            }
        }
    }
    for (int step = 0; !inOneRegion && step < steps; step++) {
#pragma omp parallel
        model.parallelPart(step);
        model.serialPart(step);
    }
    for (const auto &[key, count] : model.seen) {
        diary.out << key << ' ' << count << '\n';
    }
    throw std::runtime_error("done");
}

} // namespace

int main(int, char **arguments) {
    std::ios::sync_with_stdio(false);
    std::ofstream forcing("forcing.txt");
    for (int i = 0; i < 5000; i++) {
        forcing << std::setw(300) << i * i % 97 << '\n';
    }
    forcing.close();
    try {
        run(std::string(arguments[1]) == "region", std::stoi(arguments[2]));
    } catch (const std::exception &end) {
        std::cout << end.what() << std::endl;
    }
}
