#include "engine/diagnosis/snippets.hpp"
#include "engine/operations/summary.hpp"

namespace sparsescope {
namespace {

class ScipyWriter {
public:
    explicit ScipyWriter(const RaceRun& run)
        : settings_(run.settings), complex_(run.result.run.scalar.complex) {
        if (const DeviceInfo& device = run.result.run.device; device.id() != "cpu") {
            say(fmt::format("Our run was {}. SciPy computes on the CPU.", describe_place(device)));
        }
    }

    Snippet write() && {
        const Method method = settings_.solver.method;
        const bool scales = settings_.preprocessing.scaling != Scaling::none && !is_least_squares(method);
        snippet_.code =
            std::string(is_direct(method) || is_least_squares(method) ? "" : "import inspect\n\n") +
            "import numpy as np\nimport scipy.linalg\nimport scipy.sparse as sp\n"
            "import scipy.sparse.linalg as sla\n\n\n"
            "def solve(A, b):";
        line("A = sp.csr_matrix(A, dtype=np.result_type(A.dtype, b.dtype, float))");
        if (scales) {
            equilibrate();
        }
        if (is_least_squares(method)) {
            least_squares();
        } else {
            is_direct(method) ? factor() : iterate();
        }
        if (is_direct(method) || is_least_squares(method)) {
            line(scales ? "return c * x" : "return x");
        }
        if (settings_.preprocessing.ordering > Ordering::natural) {
            say(fmt::format("SuperLU orders the matrix itself, so {} is left out.",
                            row_for(orderings(), settings_.preprocessing.ordering).title));
        }
        return std::move(snippet_);
    }

private:
    void line(std::string_view text) { snippet_.code += fmt::format("\n    {}", text); }
    void say(std::string caveat) { snippet_.caveats.push_back(std::move(caveat)); }

    void equilibrate() {
        line("r, c = np.ones(A.shape[0]), np.ones(A.shape[1])");
        line("for _ in range(20):");
        line("    S = abs(sp.diags(r) @ A @ sp.diags(c))");
        line("    for scale, axis in ((r, 1), (c, 0)):");
        line("        largest = S.max(axis=axis).toarray().ravel()");
        line("        scale /= np.sqrt(np.where(largest > 0, largest, 1))");
        line("A, b = sp.diags(r) @ A @ sp.diags(c), r * b");
    }

    void least_squares() {
        if (settings_.solver.method == Method::dense_qr) {
            line("x = scipy.linalg.lstsq(A.toarray(), b, lapack_driver=\"gelsy\")[0]");
            return;
        }
        line(fmt::format("x = sla.lsmr(A, b, atol={:.0e}, btol={}, conlim=0, maxiter={})[0]",
                         std::clamp(100 * settings_.tolerance * settings_.tolerance, 1e-14,
                                    std::max(settings_.tolerance, 1e-14)),
                         settings_.tolerance, settings_.max_iterations));
        if (settings_.solver.method == Method::qr) {
            say("SciPy has no sparse QR, so this iterates by LSMR.");
        }
        if (settings_.preprocessing.scaling != Scaling::none) {
            say("The scaling is left out, so it may take more iterations.");
        }
    }

    void factor() {
        const Method method = settings_.solver.method;
        if (is_dense(method)) {
            line(fmt::format("x = scipy.linalg.solve(A.toarray(), b, assume_a=\"{}\")",
                             is_cholesky(method) ? "pos" : "gen"));
        } else if (method == Method::triangular) {
            line("x = sla.spsolve_triangular(A, b, lower=sp.triu(A, 1).count_nonzero() == 0)");
        } else if (method == Method::lu) {
            line("x = sla.splu(A.tocsc()).solve(b)");
            say("SciPy factors by SuperLU, which is not the library that we used.");
        } else {
            line("x = sla.splu(A.tocsc(), permc_spec=\"MMD_AT_PLUS_A\").solve(b)");
            say(fmt::format("SciPy has no sparse {}, so this uses SuperLU's LU.",
                            row_for(methods(), method).title));
        }
    }

    /// True if M is symmetric whenever A is.
    bool precondition() {
        const Preconditioner kind = settings_.solver.preconditioner;
        if (kind == Preconditioner::none) {
            line("M = None");
            return true;
        }
        if (kind == Preconditioner::jacobi || kind == Preconditioner::chebyshev) {
            line("M = sp.diags(1 / A.diagonal())");
            if (kind == Preconditioner::chebyshev) {
                say("SciPy has no Chebyshev preconditioner, so this uses Jacobi.");
            }
            return true;
        }
        if (kind == Preconditioner::block_jacobi) {
            line("C = A.tocoo()");
            line(fmt::format("C.data = np.where(C.row // {0} == C.col // {0}, C.data, 0)",
                             settings_.options.block.value_or(1)));
            line("C.eliminate_zeros()");
            line("M = sla.LinearOperator(A.shape, sla.splu(C.tocsc()).solve, dtype=A.dtype)");
            return true;
        }
        line("M = sla.LinearOperator(A.shape, sla.spilu(A.tocsc()).solve, dtype=A.dtype)");
        say(fmt::format("SciPy has no {}. Its spilu drops entries by size, and keeps more.",
                        row_for(preconditioners(), kind).title));
        return false;
    }

    void iterate() {
        Method method = settings_.solver.method;
        const bool symmetric = precondition();
        if (method == Method::cocg || method == Method::fgmres || (method == Method::minres && complex_)) {
            say(fmt::format("SciPy has no {}{}, so this uses GMRES.", complex_ ? "complex " : "",
                            row_for(methods(), method).title));
            method = Method::gmres;
        } else if (!symmetric && (method == Method::cg || method == Method::minres)) {
            say("That preconditioner is not symmetric, so this uses GMRES.");
            method = Method::gmres;
        }
        const bool restarts = method == Method::gmres;
        const std::string_view name = row_for(methods(), method).name;
        line(fmt::format("rtol = \"rtol\" if \"rtol\" in inspect.signature(sla.{}).parameters else \"tol\"  "
                         "# Renamed in 1.12.",
                         name));
        line("size = np.maximum(abs(A) @ np.ones(len(b)), 1e-300)");
        line("x = np.zeros(len(b), A.dtype)");
        line("for _ in range(10):  # Huge rows own SciPy's residual, so each row is judged by its size.");
        line("    rest = b - A @ x");
        line("    rest[abs(rest) <= 1e-15 * (abs(A) @ abs(x))] = 0  # Only rounding.");
        line(fmt::format("    aim = {} * np.linalg.norm(b / size) / max(np.linalg.norm(rest / size), 1e-300)",
                         settings_.tolerance));
        line("    if aim >= 1 or not rest.any():");
        line(fmt::format("        return {}",
                         settings_.preprocessing.scaling != Scaling::none ? "c * x" : "x"));
        line(fmt::format("    step, info = sla.{}(A, rest, M=M, {}{}maxiter={}, **{{rtol: aim / {}}})", name,
                         method == Method::minres ? "" : "atol=0, ",
                         restarts ? fmt::format("restart={}, ", settings_.restart) : "",
                         restarts ? settings_.max_iterations / settings_.restart + 1
                                  : settings_.max_iterations,
                         method == Method::minres ? 1000 : 2));
        line("    if info != 0:");
        line("        raise RuntimeError(f\"Not converged: info is {info}.\")");
        line("    x += step");
        line("raise RuntimeError(\"Not converged in ten rounds.\")");
    }

    const SolveRequest& settings_;
    bool complex_;
    Snippet snippet_;
};

} // namespace

Snippet as_scipy_code(const RaceRun& run) {
    return ScipyWriter(run).write();
}

} // namespace sparsescope
