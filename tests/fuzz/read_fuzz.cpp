// A libFuzzer target for every reader: the format is recognised from the bytes. See docs/development.md.

#include "engine/io/formats/matlab.hpp"
#include "engine/io/packing/unpack.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sparsescope;
    try {
        Input input(open_bytes({reinterpret_cast<const char*>(data), size}));
        if (is_matlab(input)) {
            return -1; // matio parses those.
        }
        const Matrix matrix = read_any(input, {}, {}).matrix;
        for (Index i = 0; i < matrix.rows(); ++i) {
            const std::span<const Index> row = matrix.pattern().row(i);
            const bool ascends = std::ranges::adjacent_find(row, std::greater_equal{}) == row.end();
            if (!ascends || (!row.empty() && (row.front() < 0 || row.back() >= matrix.cols()))) {
                std::abort();
            }
        }
        return 0;
    } catch (const Error&) {
        return 0;
    }
}
