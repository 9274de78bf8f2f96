#include "engine/analysis/tone.hpp"

#include "engine/analysis/facts.hpp"

#include <array>
#include <numbers>

namespace sparsescope {
namespace {

template <class T>
std::uint32_t phase_of(T value) {
    if constexpr (is_complex<T>) {
        return static_cast<std::uint32_t>(std::lround(std::arg(value) * 128 / std::numbers::pi)) & 0xFFU;
    } else {
        return value < 0 ? 128 : 0;
    }
}

/// |a(i,j) - a(j,i)| over the larger of the two. A complex entry may match its mirror image or the conjugate.
template <class T>
Tone asymmetry_of(const Pattern& pattern, const Buffer<T>& values, Index i, Index k) {
    const Index j = pattern.columns[k];
    const Index mirror = j < pattern.rows ? pattern.find(j, i) : Pattern::absent;
    if (mirror == Pattern::absent || values[mirror] == T{}) {
        return {0, Tone::ordinary | Tone::unmatched};
    }
    const double share =
        std::min(std::abs(values[k] - values[mirror]), std::abs(values[k] - conjugate(values[mirror]))) /
        std::max(std::abs(values[k]), std::abs(values[mirror]));
    return {share > assembly_rounding ? Tone::level_of(share) : 0, Tone::ordinary};
}

template <class T>
void find_typed_tones(const Subject& subject, const Buffer<T>& values, Index i, Index first, Index last,
                      Tone* tones) {
    const auto fill = [&](const auto& tone_of) {
        for (Index k = first; k < last; ++k) {
            tones[k - first] = values[k] == T{}       ? Tone(0, Tone::zero)
                               : is_finite(values[k]) ? tone_of(k)
                                                      : Tone(0, Tone::non_finite);
        }
    };
    const auto level = [&](Index k) { return Tone::level_of(std::abs(values[k])); };
    const Colouring colouring = subject.colouring;
    if (colouring == Colouring::magnitude) {
        fill([&](Index k) { return Tone(level(k), Tone::ordinary); });
    } else if (colouring == Colouring::sign) {
        fill([&](Index k) {
            return Tone(0, Tone::ordinary | (real_part(values[k]) < 0 ? Tone::negative : Tone::positive));
        });
    } else if (colouring == Colouring::phase) {
        fill([&](Index k) { return Tone(level(k) << 8 | phase_of(values[k]), Tone::ordinary); });
    } else if (colouring == Colouring::asymmetry && !subject.symmetric && !subject.hermitian) {
        const Pattern& pattern = subject.matrix.pattern();
        fill([&](Index k) {
            return pattern.columns[k] < pattern.rows && i < pattern.cols
                       ? asymmetry_of(pattern, values, i, k)
                       : Tone(0, Tone::ordinary | Tone::unmatched);
        });
    } else {
        fill([](Index /*k*/) { return Tone(0, Tone::ordinary); });
    }
    if (colouring == Colouring::classes) {
        for (Index k = first; k < last; ++k) {
            tones[k - first].add({(*subject.classes)[k], Tone::ordinary});
        }
    }
}

} // namespace

std::span<const Choice<Colouring>> colourings() {
    static constexpr auto table = std::to_array<Choice<Colouring>>({
        {Colouring::density, "density", "Density", "How many entries a dot holds."},
        {Colouring::magnitude, "magnitude", "Magnitude", "The largest in a dot, on a logarithmic scale."},
        {Colouring::sign, "sign", "Sign", "Of the real part."},
        {Colouring::phase, "phase", "Phase", "The complex angle of the largest in a dot."},
        {Colouring::asymmetry, "asymmetry", "Asymmetry", "How far an entry is from its mirror image."},
    });
    return table;
}

void find_tones(const Subject& subject, Index i, Index first, Index last, Tone* tones) {
    subject.matrix.values().visit(
        [&](const auto& values) { find_typed_tones(subject, values, i, first, last, tones); });
}

} // namespace sparsescope
