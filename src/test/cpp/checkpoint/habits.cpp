// What programs do around a checkpoint: habits HABIT. With DIE set, it kills itself after the checkpoint and the deed.
#include <array>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <netcdf.h>
#include <numeric>
#include <outgrow.h>
#include <string>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;

// The second waits for the first, and may or may not be published itself.
void save() {
    outgrow_checkpoint();
    outgrow_checkpoint();
}

void dieIfAsked() {
    std::cout.flush();
    if (std::getenv("DIE") != nullptr) {
        std::raise(SIGKILL);
    }
}

std::string wordIn(const char *path) {
    std::string word;
    std::ifstream(path) >> word;
    return word;
}

void directories() {
    fs::create_directories("old/inner");
    fs::create_directories("moving/inner");
    std::ofstream("old/inner/a") << "kept";
    std::ofstream("moving/inner/b") << "moved";
    fs::create_symlink("old/inner/a", "latest");
    save();
    std::string words = wordIn("latest") + wordIn("moving/inner/b");
    fs::remove_all("old");
    fs::rename("moving", "moved");
    fs::remove("latest");
    fs::create_symlink("moved/inner/b", "latest");
    std::string temporary = "draftXXXXXX";
    close(mkstemp(temporary.data()));
    dieIfAsked();
    fs::rename(temporary, "final");
    std::cout << words << wordIn("latest") << '\n';
}

void descriptors() {
    int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0644);
    FILE *byName = std::fopen("/dev/stdout", "a");
    int real = dup(STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    unsetenv("HOME");
    save();
    dprintf(log, "once\n");
    dieIfAsked();
    dup2(real, STDOUT_FILENO);
    std::fprintf(byName, "%d\n", std::getenv("HOME") == nullptr);
    std::fclose(byName);
}

void input() {
    std::ios::sync_with_stdio(false);
    std::string first;
    std::string second;
    std::cin >> first;
    save();
    dieIfAsked();
    std::cin >> second;
    std::cout << first << second << '\n';
}

void catching() {
    try {
        try {
            throw std::runtime_error("caught");
        } catch (...) {
            save();
            dieIfAsked();
            throw;
        }
    } catch (const std::exception &again) {
        std::cout << again.what() << '\n';
    }
}

volatile std::sig_atomic_t received;

void processState() {
    std::signal(SIGUSR2, [](int number) { received = number; });
    std::setlocale(LC_ALL, "C.UTF-8");
    save();
    dieIfAsked();
    std::raise(SIGUSR2);
    size_t longest = 0;
#pragma omp parallel for num_threads(2) lastprivate(longest)
    for (int i = 0; i < 2; i++) {
        longest = MB_CUR_MAX;
    }
    std::cout << received << ' ' << longest << '\n';
}

void ownGenerator() {
    std::array<unsigned short, 7> parameters = {1, 2, 3, 0x1235, 0x5678, 0x9abc, 77};
    lcong48(parameters.data());
    long first = lrand48();
    save();
    dieIfAsked();
    std::cout << first << ' ' << lrand48() << '\n';
}

void ownLocale() {
    std::setlocale(LC_ALL, "");
    save();
    dieIfAsked();
    std::printf("%.1f\n", 0.5);
}

void markedSeries() {
    constexpr size_t steps = 60;
    constexpr size_t valuesInAStep = 16384;
    constexpr size_t length = steps * valuesInAStep;
    auto *series = static_cast<unsigned *>(outgrow_allocate("series", OUTGROW_TYPE_UINT32, 1, &length));
    for (size_t i = 0; outgrow_first_run() && i < length; i++) {
        series[i] = static_cast<unsigned>(i * i * 2654435761);
        if ((i + 1) % valuesInAStep == 0) {
            outgrow_checkpoint();
        }
    }
    save();
    dieIfAsked();
    std::cout << std::accumulate(series, series + length, 0UL) << '\n';
}

void markedLate() {
    static int step;
    save();
    dieIfAsked();
    OUTGROW_PERSIST(step);
    std::cout << outgrow_first_run() << '\n';
}

void markedOutput() {
    static size_t step;
    OUTGROW_PERSIST(step);
    std::ofstream log("log", std::ios::app);
    std::wofstream wide("wide", std::ios::app);
    int file = 0;
    int status = outgrow_first_run() ? nc_create("steps.nc", NC_NETCDF4, &file) : nc_open("steps.nc", NC_WRITE, &file);
    if (outgrow_first_run()) {
        int dimension = 0;
        status |=
            nc_def_dim(file, "step", NC_UNLIMITED, &dimension) | nc_def_var(file, "x", NC_INT, 1, &dimension, nullptr);
    }
    while (step < 6) {
        int value = static_cast<int>(step);
        status |= nc_put_var1_int(file, 0, &step, &value);
        wide << step << L'\n';
        log << step++ << '\n';
        if (step == 3) {
            save();
            dieIfAsked();
        }
    }
    std::cout << (status | nc_close(file)) << '\n';
}

} // namespace

int main(int, char **arguments) {
    const std::map<std::string, std::function<void()>> habits = {
        {"directories", directories},   {"descriptors", descriptors},   {"input", input},
        {"catching", catching},         {"markedLate", markedLate},     {"markedOutput", markedOutput},
        {"processState", processState}, {"ownGenerator", ownGenerator}, {"ownLocale", ownLocale},
        {"markedSeries", markedSeries}};
    habits.at(arguments[1])();
}
