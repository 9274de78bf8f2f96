#include "engine/diagnosis/race.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope {
namespace {

class Entries {
public:
    Entries(const Matrix& matrix, const Facts& facts, bool gpu)
        : facts_(facts),
          gpu_(gpu),
          block_(facts.square() ? natural_block_size(matrix.pattern()) : 1),
          small_(Count{facts.rows} * facts.cols <= 250'000 || facts.density() >= 0.1) {}

    std::vector<SolveRequest> list() && {
        if (!facts_.square()) {
            add(Method::lsmr, {}, {.scaling = Scaling::equilibrate});
            add(Method::qr);
            add(Method::lsmr);
            add_dense(Method::dense_qr);
            return std::move(entries_);
        }
        if (facts_.triangular() && facts_.zero_diagonals == 0) {
            add(Method::triangular);
        }
        if (facts_.looks_definite()) {
            add_definite();
        } else {
            add_indefinite();
            add_general();
        }
        add(Method::qr);
        return std::move(entries_);
    }

    std::vector<SolveRequest> list_for_ranks() && {
        const bool definite = facts_.looks_definite();
        const Method method = definite ? Method::cg : Method::gmres;
        if (!facts_.square()) {
            add(Method::lsmr, {}, {.scaling = Scaling::equilibrate});
            add(Method::lsmr);
        } else if (facts_.zero_diagonals > 0) {
            add(Method::mumps);
            add(facts_.hermitian ? Method::minres : Method::gmres, {}, {.scaling = Scaling::equilibrate});
            add(Method::gmres, Preconditioner::ilu0, {Ordering::btf});
        } else {
            add(method, definite ? Preconditioner::ic0 : Preconditioner::ilu0);
            add(Method::mumps);
            add(method, Preconditioner::gamg);
            add(method, Preconditioner::boomeramg);
            add(method, Preconditioner::jacobi);
            definite ? add(method, Preconditioner::chebyshev) : add(Method::bicgstab, Preconditioner::ilu0);
        }
        for (SolveRequest& entry : entries_) {
            entry.execution.device = Device::mpi;
        }
        return std::move(entries_);
    }

private:
    SolveRequest& add(Method method, std::optional<Preconditioner> preconditioner = {},
                      const Preprocessing& preprocessing = {}) {
        return entries_.emplace_back(
            SolveRequest{.solver = {method, preconditioner.value_or(Preconditioner::none)},
                         .preprocessing = preprocessing});
    }

    void add_blocked(Method method, Preconditioner preconditioner) {
        if (block_ > 1) {
            add(method, preconditioner).options.block = block_;
        }
    }

    void add_dense(Method method) {
        if (small_) {
            add(method);
        }
    }

    void add_definite() {
        const bool plain_first = gpu_ || facts_.diagonally_dominant;
        add(Method::cg, plain_first ? Preconditioner::jacobi : Preconditioner::ic0);
        add(Method::cholesky, {}, {Ordering::amd});
        add(Method::cg, plain_first ? Preconditioner::ic0 : Preconditioner::jacobi);
        add(Method::cg, Preconditioner::chebyshev);
        add(Method::cg, Preconditioner::ic0, {Ordering::colour});
        add(Method::cg, Preconditioner::ic0, {Ordering::rcm});
        add_blocked(Method::cg, Preconditioner::block_jacobi);
        add_blocked(Method::cg, Preconditioner::block_ic0);
        add(Method::cg);
        add(Method::minres, Preconditioner::jacobi);
        add(Method::cholesky, {}, {Ordering::nd});
        add(Method::lu);
        add_dense(Method::dense_cholesky);
    }

    void add_indefinite() {
        if (facts_.hermitian) {
            add(Method::minres, {}, {.scaling = Scaling::equilibrate});
            add(Method::minres);
            add(Method::cg);
            add(Method::ldl);
        } else if (facts_.symmetric) {
            add(Method::cocg, facts_.zero_diagonals == 0 ? Preconditioner::jacobi : Preconditioner::none);
        }
    }

    void add_general() {
        constexpr int long_restart = 200;
        // No preconditioner of ours gets past a zero on the diagonal, and this ordering moves entries there.
        const Ordering order = facts_.zero_diagonals > 0 ? Ordering::btf : Ordering::automatic;
        add(Method::bicgstab, Preconditioner::ilu0, {order});
        add(Method::lu);
        add(Method::gmres, Preconditioner::ilu0, {order});
        add(Method::gmres, Preconditioner::ilu0, {order, Scaling::equilibrate}).restart = long_restart;
        if (facts_.zero_diagonals == 0) {
            add(Method::bicgstab, Preconditioner::jacobi);
            add(Method::gmres, Preconditioner::jacobi);
            add(Method::gmres, Preconditioner::ilu0, {Ordering::rcm});
            add(Method::bicgstab, Preconditioner::ilu0, {Ordering::colour});
        }
        add_blocked(Method::gmres, Preconditioner::block_ilu0);
        add(Method::bicgstab, {}, {.scaling = Scaling::equilibrate});
        add(Method::gmres);
        add(Method::lu, {}, {.scaling = Scaling::equilibrate});
        add_dense(Method::dense_lu);
    }

    const Facts& facts_;
    bool gpu_;
    Index block_;
    bool small_;
    std::vector<SolveRequest> entries_;
};

} // namespace

std::vector<SolveRequest> ranks_entries(const Matrix& matrix, const Facts& facts) {
    return Entries(matrix, facts, false).list_for_ranks();
}

std::vector<SolveRequest> race_entries(const Matrix& matrix, const Facts& facts, bool gpu) {
    return Entries(matrix, facts, gpu).list();
}

} // namespace sparsescope
