#include "engine/solve/plan.hpp"

#include "engine/analysis/facts.hpp"
#include "engine/core/table.hpp"

namespace sparsescope {
namespace {

template <class Id>
void require_suitable(const Choice<Id>& choice, const Facts& facts, std::string_view alternative) {
    const std::string why =
        why_unsuitable(choice.id == Id::automatic ? "A solve" : choice.title, choice.needs, facts);
    if (!why.empty()) {
        refuse("{}{}", why, facts.square() ? alternative : "");
    }
}

std::vector<Method> methods_to_try(Recipe wanted, const Facts& facts) {
    if (wanted.method != Method::automatic) {
        return {wanted.method};
    }
    if (facts.hermitian && facts.positive_diagonal) {
        return {Method::cg, Method::gmres};
    }
    return {Method::gmres, Method::bicgstab};
}

std::vector<Preconditioner> preconditioners_to_try(Recipe wanted, const Facts& facts) {
    if (wanted.preconditioner != Preconditioner::automatic) {
        return {wanted.preconditioner};
    }
    if (facts.zero_diagonals > 0) {
        return {Preconditioner::none};
    }
    if (wanted.method != Method::cg) {
        return {Preconditioner::ilu0, Preconditioner::jacobi};
    }
    // With a dominant diagonal, the triangular sweeps of IC(0) cost more time than its fewer iterations save.
    return {facts.diagonally_dominant || !facts.positive_diagonal ? Preconditioner::jacobi
                                                                  : Preconditioner::ic0};
}

} // namespace

std::string Recipe::title() const {
    const std::string_view name = row_for(methods(), method).title;
    if (preconditioner == Preconditioner::none) {
        return std::string(name);
    }
    return fmt::format("{} with {}", name, row_for(preconditioners(), preconditioner).title);
}

std::vector<Recipe> plan_solve(Recipe wanted, const Facts& facts) {
    require_suitable(row_for(methods(), wanted.method), facts, " Use GMRES or BiCGStab.");
    require_suitable(row_for(preconditioners(), wanted.preconditioner), facts, " Use ILU(0) or Jacobi.");
    std::vector<Recipe> plan;
    for (const Method method : methods_to_try(wanted, facts)) {
        for (const Preconditioner preconditioner :
             preconditioners_to_try({method, wanted.preconditioner}, facts)) {
            plan.push_back({method, preconditioner});
        }
    }
    return plan;
}

} // namespace sparsescope
