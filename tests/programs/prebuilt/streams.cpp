// As a plain executable, it has its own copies of the C++ library's streams and type information.
#include <mpi.h>

#include <iostream>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string>

namespace
{
thread_local int rank = -1;

struct Farewell {
    ~Farewell()
    {
        MPI_Finalize();
        std::cout << rank << std::flush;
    }
};
} // namespace

int main()
{
    thread_local const Farewell farewell;
    static std::once_flag once;
    std::call_once(once, [] { MPI_Init(nullptr, nullptr); });
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const std::ostringstream text;
    std::streambuf *usual = std::cout.rdbuf(text.rdbuf());
    MPI_Barrier(MPI_COMM_WORLD);
    try {
        std::cout << std::stoi("none");
    } catch (const std::invalid_argument &) {
        std::cout << rank;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    std::cout.rdbuf(usual);
    return text.str() == std::to_string(rank) ? 0 : 1;
}
