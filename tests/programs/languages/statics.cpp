// What C++ keeps in one place for a whole process must be each rank's own.
#include <mpi.h>

#include <chrono>
#include <iostream>
#include <stdexcept>
#include <thread>

template <typename T> struct Counter {
    static inline T total = 0;
};

inline int next_number()
{
    static int number = 0;
    return ++number;
}

static const struct Farewell {
    ~Farewell()
    {
        std::cout << "destroyed" << std::endl;
    }
} farewell;

static int rethrow_across_a_barrier(int rank)
{
    try {
        try {
            throw std::runtime_error(std::to_string(rank));
        } catch (...) {
            MPI_Barrier(MPI_COMM_WORLD);
            throw;
        }
    } catch (const std::runtime_error &error) {
        return std::stoi(error.what());
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank != 0) {
        std::cout.setstate(std::ios::failbit);
    }
    Counter<int>::total += next_number();
    auto start = std::chrono::system_clock::now();
    std::this_thread::sleep_for(std::chrono::hours(2));
    auto slept =
        std::chrono::duration_cast<std::chrono::hours>(std::chrono::system_clock::now() - start);
    int input = 0;
    std::cin >> input;
    std::cout << "read " << input << std::endl;
    bool is_right = rethrow_across_a_barrier(rank) == rank && Counter<int>::total == 1 &&
                    slept.count() == 2 && (rank == 0 || input == 0);
    MPI_Finalize();
    return is_right ? 0 : 1;
}
