#include "engine/api/modes_verdict.hpp"

#include "engine/core/triplets.hpp"
#include "engine/eigen/shifted_factor.hpp"
#include "engine/io/text/number.hpp"
#include "engine/linalg/sparse_algebra.hpp"
#include "engine/solve/attempts.hpp"

#include <numbers>

namespace sparsescope {
namespace {

constexpr auto mode_ends = std::to_array<Choice<WhichModes>>({
    {WhichModes::lowest, "lowest", "Lowest", "For buckling or an unsymmetric matrix, those nearest to zero."},
    {WhichModes::highest, "highest", "Highest",
     "For buckling or an unsymmetric matrix, those of the largest size."},
});

constexpr auto mode_method_choices = std::to_array<Choice<ModeMethod>>({
    {ModeMethod::automatic, "auto", "Automatic",
     "Shift and invert, unless the factors would not fit or would take longer."},
    {ModeMethod::shift_invert, "shift-invert", "Shift and invert",
     "It factors the matrix, and finds any part of the spectrum."},
    {ModeMethod::lobpcg, "lobpcg", "LOBPCG with multigrid",
     "It finds the lowest modes of a structure, and needs no factors."},
});

/// "2.5" or "1+2i"
Complex parse_eigenvalue(std::string_view text) {
    const auto part = [](std::string_view digits) {
        return digits.empty() ? 0
                              : parse_setting(digits.substr(digits.starts_with('+') ? 1 : 0),
                                              "The value to be near", -1e300, 1e300);
    };
    const auto [real, imaginary] = split_complex(text).value_or(std::pair(text, std::string_view()));
    return {part(real), part(imaginary)};
}

/// An empty text unsets it.
template <class Value, class Parse>
Parameter target_parameter(Parameter::Description about, std::optional<Value>& field, Parse parse) {
    const auto get = [&field] {
        const Complex value = field.value_or(0);
        return !field              ? ""
               : value.imag() == 0 ? fmt::format("{}", value.real())
                                   : fmt::format("{}{:+}i", value.real(), value.imag());
    };
    return {about, Parameter::Kind::text, get, [&field, parse](std::string_view text) {
                field = trim(text).empty() ? std::nullopt : std::optional<Value>(parse(trim(text)));
            }};
}

void check_mass(Engine& engine, const Matrix& mass, const Facts& stiffness, const Monitor& monitor) {
    if (mass.rows() != stiffness.rows || mass.cols() != stiffness.cols) {
        refuse("The mass matrix is {} x {}, and the stiffness matrix is {} x {}. They must have the same "
               "unknowns.",
               mass.rows(), mass.cols(), stiffness.rows, stiffness.cols);
    }
    const Facts facts = engine.facts(mass, monitor);
    if (facts.first_non_finite || facts.largest_magnitude == 0) {
        refuse("The mass matrix {}.", facts.first_non_finite
                                          ? fmt::format("has a NaN or an infinity in row {}",
                                                        monitor.origin.shown(facts.first_non_finite->row))
                                          : "is all zeros");
    }
    const auto is_half = [](const Facts& of) { return of.triangular() && !of.hermitian && !of.symmetric; };
    if (is_half(stiffness) && (is_half(facts) || facts.hermitian)) {
        refuse("The stiffness matrix holds only one triangle. If the other is its mirror image, say so "
               "(`symmetry symmetric`).");
    }
    if (stiffness.hermitian && is_half(facts)) {
        refuse("The mass matrix holds only one triangle. If the other is its mirror image, convert it first "
               "(`symmetry symmetric`).");
    }
}

class ModeFinder {
public:
    ModeFinder(Engine& engine, const Matrix& stiffness, const ModesRequest& request, const Monitor& monitor)
        : engine_(engine),
          stiffness_(stiffness),
          request_(request),
          monitor_(monitor),
          facts_(engine.facts(stiffness, monitor)) {
        check();
        const bool hermitian =
            facts_.hermitian && (!request.mass || engine.facts(*request.mass, monitor).hermitian);
        if (request.near || request.near_frequency) {
            aim_ = {eigen::Aim::Kind::nearest,
                    request.near.value_or(
                        std::pow(2 * std::numbers::pi * request.near_frequency.value_or(0), 2))};
            aim_.centre = hermitian ? aim_.centre.real() : aim_.centre;
        }
        const bool complex =
            facts_.complex || (request.mass && request.mass->is_complex()) || aim_.centre.imag() != 0;
        pencil_.emplace(stiffness, request.mass, hermitian, complex);

        result_.run.scalar = {Precision::float64, complex};
        result_.run.add_note(request.execution.precision == Precision::float32
                                 ? "Modes are always computed in double precision."
                                 : "");
        result_.has_mass = request.mass.has_value();
    }

    ModesResult run() && {
        if (request_.which == WhichModes::highest && aim_.kind == eigen::Aim::Kind::lowest) {
            aim_at_the_top();
        }
        ModesOutcome outcome{.turned = turned_};
        engine_.run_on(request_.execution.device, result_.run, [&](Backend& backend) {
            outcome.found = find(backend);
            outcome.disagreement = !pencil_->hermitian && search_on(backend).accepts(outcome.found.modes)
                                       ? disagreement(backend, outcome.found.modes)
                                       : 0;
        });
        engine_.prune();
        conclude(result_, request_, *pencil_, outcome);
        return std::move(result_);
    }

private:
    void check() const {
        require_finite(stiffness_, facts_, monitor_.origin);
        if (!facts_.square() || facts_.rows == 0) {
            refuse("Modes need a square matrix, and this one is {} x {}.", facts_.rows, facts_.cols);
        }
        if (request_.near && request_.near_frequency) {
            refuse("Give either a value or a frequency to be near, and not both.");
        }
        if (request_.mass) {
            check_mass(engine_, *request_.mass, facts_, monitor_);
        }
        check_multigrid_inputs(request_.multigrid, stiffness_);
    }

    /// The highest modes of K are the lowest of -K.
    void aim_at_the_top() {
        const eigen::Search search = search_on(engine_.backend(Device::cpu));
        turned_ = pencil_->hermitian && eigen::has_definite_mass(search);
        if (std::ranges::count(pencil_->m_sizes, 0.0) > 0 ||
            (pencil_->hermitian && !turned_ && eigen::has_semidefinite_mass(search))) {
            refuse("Some motions have no mass, so the highest eigenvalues are infinite. Ask for those near a "
                   "value instead.");
        }
        aim_.kind = turned_ ? eigen::Aim::Kind::lowest : eigen::Aim::Kind::largest;
        if (turned_) {
            pencil_.emplace(multiple(stiffness_, -1), request_.mass, true, pencil_->k.is_complex());
        }
    }

    [[nodiscard]] bool suits_lobpcg() const {
        return aim_.kind == eigen::Aim::Kind::lowest && !turned_ && pencil_->hermitian &&
               facts_.positive_diagonal && !pencil_->has_negative_mass;
    }

    void record(double residual) {
        const Step step{std::clamp(residual, 1e-17, 1e3), watch_.seconds()};
        result_.history.push_back(step);
        if (monitor_.on_steps) {
            monitor_.on_steps(static_cast<int>(result_.history.size()) - 1, {&step, 1});
        }
        monitor_.report("Finding the modes",
                        std::clamp(std::log(step.residual) / std::log(request_.tolerance), 0.0, 1.0));
    }

    eigen::Search search_on(Backend& backend, const Pencil& pencil, const eigen::Aim& aim) {
        return {engine_,
                backend,
                pencil,
                aim,
                std::min(request_.count, facts_.rows),
                request_.tolerance,
                result_.run,
                monitor_,
                [this](double residual) { record(residual); }};
    }

    eigen::Search search_on(Backend& backend) { return search_on(backend, *pencil_, aim_); }

    /// A small residual does not make an unsymmetric matrix's eigenvalue right. Its adjoint has the same
    /// ones, and meets other roundings. This is the largest relative difference between the two.
    double disagreement(Backend& backend, const Modes& modes) {
        const Pencil flipped(adjoint(pencil_->k), adjoint(pencil_->m), false, pencil_->k.is_complex());
        const Modes others =
            eigen::by_shift_and_invert(search_on(backend, flipped, {aim_.kind, std::conj(aim_.centre)}))
                .modes;
        const auto wanted = modes | std::views::take(request_.count);
        const double largest = std::abs(
            std::ranges::max(wanted, {}, [](const Mode& mode) { return std::abs(mode.value); }).value);
        double worst = 0;
        for (const Mode& mode : wanted) {
            double nearest = std::numeric_limits<double>::infinity();
            for (const Mode& other : others) {
                nearest = std::min(nearest, std::abs(std::conj(other.value) - mode.value));
            }
            worst = std::max(worst,
                             nearest > 10 * mode.rounding ? nearest / pencil_->reference(mode, largest) : 0);
        }
        return worst;
    }

    static Device device_of(const Backend& backend) { return backend.info().gpu ? Device::gpu : Device::cpu; }

    /// A GPU without cuDSS leaves the factors to the CPU, and a note says so.
    Backend& backend_for(Method factors, const Backend& wanted) {
        return engine_.backend(device_for(engine_, device_of(wanted), factors, result_.run));
    }

    eigen::Found by_factors(const Backend& wanted) {
        Backend& backend = backend_for(method::cholesky, wanted);
        eigen::Found found = eigen::by_shift_and_invert(search_on(backend));
        result_.method = ModeMethod::shift_invert;
        result_.run.device = backend.info();
        return found;
    }

    eigen::Found find(Backend& backend) {
        if (request_.method == ModeMethod::lobpcg && !suits_lobpcg()) {
            refuse("LOBPCG finds only the lowest modes of a symmetric matrix with a positive diagonal, and "
                   "no buckling loads.");
        }
        if (!suits_lobpcg() || request_.method == ModeMethod::shift_invert) {
            return by_factors(backend);
        }
        Resources resources = usual_resources(engine_, stiffness_, {device_of(backend)}, monitor_);
        resources.right_hand_sides = eigen::lobpcg_width(request_.count);
        CostModel costs(facts_, resources);
        const bool affordable = result_.run.timings.measure(
            Phase::analysis, [&] { return costs.is_factoring_worth_it_for_modes(); });
        const bool automatic = request_.method == ModeMethod::automatic;
        if (affordable && automatic) {
            try {
                return by_factors(backend);
            } catch (const MemoryError&) {
                result_.run.add_note("The factors did not fit, so LOBPCG ran instead.");
            }
        }

        eigen::Search search = search_on(backend);
        const bool may_factor = automatic && !affordable;
        search.gives_up = [&, first = result_.history.size()] {
            const auto steps = std::span(result_.history).subspan(first);
            return may_factor && steps.size() % 16 == 0 &&
                   costs.should_give_up(steps, request_.tolerance, {method::cg, precond::multigrid});
        };
        result_.method = ModeMethod::lobpcg;
        eigen::Found found = eigen::by_lobpcg(search, request_.multigrid);
        const bool good =
            search.accepts(found.modes) && (found.exhausted || std::ssize(found.modes) >= search.count);
        if (good && affordable) {
            found.missing =
                eigen::count_missing(search_on(backend_for(method::ldl, backend)), aim_, found.modes, false);
        }
        if (!good && may_factor) {
            result_.run.add_note("LOBPCG failed or was too slow, so the matrix was factored after all.");
            return by_factors(backend);
        }
        return found;
    }

    Engine& engine_;
    const Matrix& stiffness_;
    const ModesRequest& request_;
    const Monitor& monitor_;
    Facts facts_;
    std::optional<Pencil> pencil_;
    eigen::Aim aim_;
    bool turned_ = false;
    Stopwatch watch_;
    ModesResult result_;
};

} // namespace

std::span<const Choice<ModeMethod>> mode_methods() {
    return mode_method_choices;
}

double ModesResult::worst_residual() const {
    return modes.empty() ? 1 : std::ranges::max(modes, {}, &Mode::residual).residual;
}

Columns ModesResult::shapes() const {
    Columns all;
    std::ranges::transform(modes, std::back_inserter(all), &Mode::shape);
    return all;
}

Parameters parameters(ModesRequest& request) {
    const auto parse_frequency = [](std::string_view text) {
        return parse_setting(text, "The frequency", 0, 1e150);
    };
    return {
        whole_parameter({"count", "Modes", "How many modes to find."}, request.count, 1, 1000),
        only_if([&request] { return !request.near && !request.near_frequency; },
                choice_parameter({"which", "Which", "The end of the spectrum."}, request.which, mode_ends)),
        target_parameter({"near-frequency", "Near frequency",
                          "Find the modes whose eigenvalues are nearest to that of this frequency, in hertz.",
                          true},
                         request.near_frequency, parse_frequency),
        target_parameter({"near", "Near eigenvalue",
                          "Find the eigenvalues nearest to this number, which may be complex, as in 1+2i.",
                          true},
                         request.near, parse_eigenvalue),
        choice_parameter({"method", "Method", "How the modes are found.", true}, request.method,
                         mode_method_choices),
        number_parameter(
            {"tol", "Tolerance", "The largest relative residual that counts as converged.", true},
            request.tolerance, 1e-14, 1e-2)};
}

Parameters inputs(ModesRequest& request) {
    return Parameters{path_parameter({"mass", "Mass matrix",
                                      "The matrix M of K x = λ M x, or a vector of lumped masses. For "
                                      "buckling, it is the geometric stiffness."},
                                     request.mass_file),
                      text_parameter({"mass-variable", "Variable of the mass",
                                      "Which matrix is the mass, in a file that holds several. Without a "
                                      "file, that is the one of K."},
                                     request.mass_variable)} +
           file_parameters(request.multigrid);
}

ModesResult find_modes(Engine& engine, const Matrix& stiffness, const ModesRequest& request,
                       const Monitor& monitor) {
    return ModeFinder(engine, stiffness, request, monitor).run();
}

} // namespace sparsescope
