// A comment marks each line that must get a finding.
#include <array>
#include <complex>
#include <cstdio>
#include <memory>
#include <mpi.h>
#include <outgrow.h>
#include <string>
#include <vector>

namespace {

std::array<char, 1024> packed;
int position;

#define READ(buffer, count, type)                                                                                      \
    MPI_Pack(buffer, count, type, packed.data(), packed.size(), &(position = 0), MPI_COMM_SELF)

struct Tag {};
struct Point {
    double x = 0, y = 0;
};
struct Polymorphic {
    virtual ~Polymorphic() = default;
};
struct Named final : Polymorphic, Tag, Point {
    std::string name;
    float weight = 0;
};
struct Shared : virtual Point {
    int own = 0;
};

const void *dead;

[[gnu::noinline]] void throws() {
    const double doomed[64] = {};
    READ(doomed, 64, MPI_DOUBLE);
    dead = doomed;
    throw 1;
}

} // namespace

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    auto *plain = new float[8 * static_cast<size_t>(argc)]();
    READ(plain, 8, MPI_FLOAT);
    READ(plain, 1, MPI_DOUBLE); // type: `plain[0]` is float
    auto *counted = new Named[3];
    READ(&counted[2].x, 2, MPI_DOUBLE);
    READ(&counted[1].weight, 1, MPI_FLOAT);
    READ(&counted[1].y, 1, MPI_LONG); // type: `counted[1].y` is double
    OUTGROW_ASSERT_TYPE(static_cast<Point *>(&counted[1]), Point, 1);
    delete[] counted;
    Shared shared;
    READ(&shared.x, 2, MPI_DOUBLE);
    READ(&shared.own, 1, MPI_FLOAT); // type: `shared.own` is int

    std::vector<double> field(6);
    READ(field.data(), 6, MPI_DOUBLE);
    READ(field.data(), 7, MPI_DOUBLE); // extent: past the end of `field`
    READ(field.data(), 6, MPI_FLOAT);  // type: `field[0]` is double
    const std::vector<std::complex<double>> waves(3);
    READ(waves.data(), 3, MPI_CXX_DOUBLE_COMPLEX);
    const std::vector<Point> points(4);
    READ(points.data(), 8, MPI_DOUBLE);
    const auto owned = std::make_unique<int[]>(4);
    READ(owned.get(), 4, MPI_UNSIGNED); // type: is int
    const auto one = std::make_shared<Point>();
    READ(one.get(), 2, MPI_DOUBLE);
    const std::string text = "short";
    READ(text.data(), 5, MPI_CHAR);

    try {
        throws();
    } catch (int) {
        outgrow_object found{};
        std::printf("known after a catch: %d\n", outgrow_type_at(dead, &found));
    }
    MPI_Finalize();
}
