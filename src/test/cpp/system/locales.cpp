// Numbers that the team's last thread writes and reads, after each way of setting the locale.
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <omp.h>
#include <sstream>

template <typename Action> static void onLastThread(Action action) {
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        action();
    }
}

static void convert() {
    char text[16];
    std::snprintf(text, sizeof text, "%.1f", 1.5);
    std::ostringstream stream;
    stream << 1234.5;
    std::printf("%.1f %s %d %s\n", 0.5, text, static_cast<int>(10 * std::strtod("2,5", nullptr)), stream.str().c_str());
}

int main() {
    std::setlocale(LC_ALL, "");
    onLastThread(convert);
    onLastThread([] { std::puts(std::setlocale(LC_NUMERIC, "C")); });
    convert();
    onLastThread([] { std::puts(std::setlocale(LC_ALL, "nowhere") == nullptr ? "refused" : "accepted"); });
    std::locale::global(std::locale(""));
    onLastThread(convert);
    onLastThread([] { std::locale::global(std::locale::classic()); });
    convert();
    std::setlocale(LC_ALL, "");
    return 0;
}
