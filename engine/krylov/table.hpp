#pragma once

#include "engine/krylov/bicgstab.hpp"
#include "engine/krylov/cg.hpp"
#include "engine/krylov/cocg.hpp"
#include "engine/krylov/fgmres.hpp"
#include "engine/krylov/idr.hpp"
#include "engine/krylov/lsmr.hpp"
#include "engine/krylov/minres.hpp"

namespace sparsescope::krylov {

/// In the order in which a user sees them.
using Table = DescriptorTable<Cg,       //
                              Minres,   //
                              Cocg,     //
                              Bicgstab, //
                              Idr,      //
                              Gmres,    //
                              Fgmres,   //
                              Lsmr>;

} // namespace sparsescope::krylov
