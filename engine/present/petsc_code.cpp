#include "engine/petsc/options.hpp"

#include "engine/present/snippets.hpp"

namespace sparsescope {

Snippet as_petsc_options(const RaceRun& run) {
    const SolveRequest& settings = run.settings;
    const Ordering ordering = settings.preprocessing.ordering;
    const std::optional<PetscReport>& ran = run.result.petsc;
    Snippet snippet = ran ? Snippet{ran->options} : serial_petsc_options(settings);
    // Inside block Jacobi, the factor takes its options with a prefix.
    const std::string factor =
        petsc_option(snippet.code, "-pc_type") == "bjacobi" ? "-sub_pc_factor" : "-pc_factor";
    const auto add = [&](bool applies, const std::string& options, std::string_view caveat) {
        snippet.code += applies && !options.empty() ? ' ' + options : "";
        if (applies && !caveat.empty()) {
            snippet.caveats.emplace_back(caveat);
        }
    };
    add(ordering == Ordering::rcm || ordering == Ordering::amd || ordering == Ordering::nd,
        fmt::format("{}_mat_ordering_type {}", factor, row_for(orderings(), ordering).name),
        ordering == Ordering::nd ? "PETSc's nd is not METIS, and may fill more." : "");
    add(ordering == Ordering::btf, factor + "_nonzeros_along_diagonal",
        "PETSc has no block triangular ordering. It swaps rows to fill the diagonal.");
    add(ordering == Ordering::colour, "", "PETSc's factors have no multicolour ordering, so it is left out.");
    add(settings.preprocessing.scaling != Scaling::none, "",
        "PETSc has no option for this scaling. Scale the system yourself, by MatDiagonalScale.");
    add(run.result.shift > 0, factor + "_shift_type positive_definite",
        "PETSc finds its own shift for the diagonal.");
    add(run.uneven_rows && run.result.iterates() && !settings.solver.method->least_squares, "",
        "The rows differ greatly in size, and KSP stops by a residual that the largest rows dominate. Scale "
        "the "
        "rows, or start from the values that any penalties set.");
    add(run.result.run.device.gpu, "",
        "Our run was on the GPU. For PETSc's, add -mat_type aijcusparse -vec_type cuda.");
    add(settings.execution.precision == Precision::float32 && !ran, "",
        "Our run was in single precision. PETSc's precision is chosen when it is built.");
    return snippet;
}

} // namespace sparsescope
