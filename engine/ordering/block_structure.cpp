#include "engine/ordering/block_structure.hpp"

#include "engine/ordering/csparse.hpp"
#include "engine/ordering/graph.hpp"

namespace sparsescope {

BlockStructure find_block_structure(const Matrix& matrix) {
    if (matrix.rows() == 0 || matrix.cols() == 0) {
        return {};
    }
    const Pattern columns = transposed(without_zeros(matrix).pattern());
    cs_di a = as_columns(columns);
    const std::shared_ptr<cs_did> found = dulmage_mendelsohn(columns);
    // rr and cc bound the coarse parts: underdetermined, square and overdetermined.
    return {found->rr[3],
            found->nb,
            a.m == a.n ? own(cs_di_scc(&a), cs_di_dfree)->nb : 0,
            {found->p + found->rr[2], found->p + found->rr[4]},
            {found->q + found->cc[0], found->q + found->cc[2]}};
}

} // namespace sparsescope
