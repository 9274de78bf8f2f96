#include "engine/api/execute.hpp"

namespace sparsescope {
namespace {

/// Calls `work(row)` for each row of the table.
template <class Work>
void for_each_kind(const Work& work) {
    std::apply([&](const auto&... row) { (work(row), ...); }, run_kinds);
}

const auto run_kind_list =
    std::apply([](const auto&... row) { return std::array<RunKind, sizeof...(row)>{row...}; }, run_kinds);

} // namespace

const RunKind& kind_of(const Request& request) {
    return run_kind_list.at(request.index());
}

std::pair<Request, Result> blank_run(std::string_view kind) {
    const RunKind& wanted = row_named(run_kind_list, kind, "kind of run");
    std::pair<Request, Result> blank;
    for_each_kind([&]<class Row>(const Row& row) {
        if (row.name == wanted.name) {
            blank = {typename Row::Request{}, typename Row::Result{}};
        }
    });
    return blank;
}

Parameters all_parameters(Request& request) {
    return std::visit(
        [](auto& typed) {
            if constexpr (requires { inputs(typed); }) {
                return parameters(typed) + inputs(typed);
            } else {
                return parameters(typed);
            }
        },
        request);
}

Execution& execution_of(Request& request) {
    return std::visit([](auto& typed) -> Execution& { return typed.execution; }, request);
}

Result execute(Engine& engine, const Matrix& matrix, const Request& request, const Monitor& monitor) {
    Result result;
    for_each_kind([&]<class Row>(const Row& row) {
        if (const auto* typed = std::get_if<typename Row::Request>(&request)) {
            Monitor relay = monitor;
            if (monitor.on_partial_result) {
                relay.on_partial_result = [&](const std::any& so_far) {
                    monitor.on_partial_result(Result(std::any_cast<const typename Row::Result&>(so_far)));
                };
            }
            result = row.function(engine, matrix, *typed, relay);
        }
    });
    return result;
}

void settle_request(Request& request, const Result& result) {
    for_each_kind([&]<class Row>(const Row& /*row*/) {
        if (auto* const typed = std::get_if<typename Row::Request>(&request)) {
            const auto& outcome = std::get<typename Row::Result>(result);
            const int ranks = typed->execution.rank_count();
            typed->execution = typed->execution.as_used(outcome.run.device);
            if constexpr (requires { typed->with_petsc; }) {
                typed->execution.ranks = typed->with_petsc ? ranks : typed->execution.ranks;
            }
            if constexpr (requires { settle(*typed, outcome); }) {
                settle(*typed, outcome);
            }
        }
    });
}

} // namespace sparsescope
