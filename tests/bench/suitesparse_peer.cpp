#include "engine/core/text.hpp"
#include "engine/core/timings.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/suitesparse.hpp"
#include "tests/bench/peers.hpp"

#include <umfpack.h>

#include <array>

namespace sparsescope::bench {
namespace {

Run byCholmod(LongColumns<double>& a, const Buffer<double>& b, bool metis) {
    Cholmod common;
    common->nmethods = 1;
    common->method[0].ordering = metis ? CHOLMOD_METIS : CHOLMOD_AMD;
    cholmod_sparse matrix = a.view(-1);
    cholmod_dense right = dense_view(b, 1);
    const Stopwatch watch;
    const auto factor = common.own(cholmod_l_analyze(&matrix, common.get()), cholmod_l_free_factor);
    cholmod_l_factorize(&matrix, factor.get(), common.get());
    const auto x =
        common.own(cholmod_l_solve(CHOLMOD_A, factor.get(), &right, common.get()), cholmod_l_free_dense);
    return {watch.seconds(), Vector(copy_of<double>(*x))};
}

Run byUmfpack(const LongColumns<double>& a, const Buffer<double>& b, bool metis) {
    std::array<double, UMFPACK_CONTROL> control{};
    umfpack_dl_defaults(control.data());
    control[UMFPACK_ORDERING] = metis ? UMFPACK_ORDERING_METIS : UMFPACK_ORDERING_AMD;
    control[UMFPACK_IRSTEP] = 0;
    Buffer<double> x(b.size());
    void* symbolic = nullptr;
    void* numeric = nullptr;
    const Long* const starts = a.starts.data();
    const Long* const rows = a.indices.data();
    const Stopwatch watch;
    const bool worked =
        umfpack_dl_symbolic(a.rows, a.cols, starts, rows, a.values.data(), &symbolic, control.data(),
                            nullptr) == 0 &&
        umfpack_dl_numeric(starts, rows, a.values.data(), symbolic, &numeric, control.data(), nullptr) == 0 &&
        umfpack_dl_solve(UMFPACK_A, starts, rows, a.values.data(), x.data(), b.data(), numeric,
                         control.data(), nullptr) == 0;
    const double seconds = watch.seconds();
    umfpack_dl_free_symbolic(&symbolic);
    umfpack_dl_free_numeric(&numeric);
    return worked ? Run{seconds, Vector(std::move(x))} : throw Error("UMFPACK failed.");
}

} // namespace

std::vector<Peer> suiteSparsePeers(const Matrix& a, const Vector& b, bool cholesky) {
    const auto columns = std::make_shared<LongColumns<double>>(LongColumns<double>::adjoint_of(transpose(a)));
    std::vector<Peer> peers;
    for (const bool metis : {false, true}) {
        for (int threads = thread_count(); threads >= std::max(1, thread_count() / 8); threads /= 2) {
            const auto run = [=] {
                const BlasThreads inUse(threads);
                return cholesky ? byCholmod(*columns, *b.as<double>(), metis)
                                : byUmfpack(*columns, *b.as<double>(), metis);
            };
            peers.push_back({fmt::format("{}, {}, {}", cholesky ? "CHOLMOD" : "UMFPACK",
                                         metis ? "METIS" : "AMD", format_count(threads, "thread", "threads")),
                             run});
        }
    }
    return peers;
}

} // namespace sparsescope::bench
