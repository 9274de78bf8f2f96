#include "engine/core/cache.hpp"
#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/triplets.hpp"
#include "engine/io/output_file.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

#include <filesystem>
#include <map>
#include <random>

namespace sparsescope::test {

class CoreTest : public Suite {
    Q_OBJECT

    struct Item {
        static Count bytes() { return 100; }
    };

    static Matrix anyMatrix() { return sparse(Dense::Identity(2, 2), false); }

private slots:
    void assemblesShuffledEntriesWithRepeats() {
        constexpr Index rows = 20000;
        std::mt19937 random(1);
        Triplets<double> entries{rows, 70};
        std::map<std::pair<Index, Index>, double> expected;
        for (int k = 0; k < 60000; ++k) {
            const auto i = static_cast<Index>(k % 50 == 0 ? 7 : random() % (rows - 5));
            const auto j = static_cast<Index>(random() % 70);
            entries.add(i, j, 1.0 / (k + 1));
            expected[{i, j}] += 1.0 / (k + 1);
        }
        const Matrix matrix = assemble(entries);
        QCOMPARE(matrix.nnz(), std::ssize(expected));
        Index k = 0;
        for (const auto& [position, value] : expected) {
            QCOMPARE(matrix.pattern().row_of(k), position.first);
            QCOMPARE(matrix.pattern().columns[k], position.second);
            QVERIFY(matrix.values()[k++] == value);
        }
    }

    void transposes() {
        const Dense a = randomDense(13, 29, 0.2, true, 1);
        QCOMPARE(difference(dense(transpose(sparse(a, true))), a.transpose()), 0.0);
    }

    void sumsDoNotDependOnThreads() {
        const auto sumWith = [](int threads) {
            set_thread_count(threads);
            return parallel_reduce(
                Ranges(1'000'000), 0.0, [](Index begin, Index end) { return 1.0 / (begin + end); },
                std::plus{});
        };
        const int before = thread_count();
        QVERIFY(sumWith(1) == sumWith(5));
        set_thread_count(before);
    }

    void aFaultLeavesAParallelLoop() {
        const auto failing = [](Index i) {
            if (i == 77777) {
                refuse("at {}", i);
            }
        };
        QCOMPARE(faultOf([&] { parallel_for(100000, failing); }), "at 77777");
    }

    void singlePrecisionRefusesOverflow() {
        VERIFY_CONTAINS(faultOf([] { return Vector(Buffer<double>{1, 1e300}).as<float>(); }),
                        "1e+300 is too large for single");
    }

    void limitsAreRefusedWithFigures() {
        VERIFY_CONTAINS(faultOf<MemoryError>([] { require_memory(Count{1} << 60, "It"); }),
                        "it needs 1.00 EiB");
        VERIFY_CONTAINS(faultOf<MemoryError>([] { require_index(Count{1} << 31, "entries"); }),
                        "2,147,483,648 entries");
        QCOMPARE(saturating_product(Count{1} << 62, 12), std::numeric_limits<Count>::max());
    }

    void formatsFigures() {
        QCOMPARE(format_count(-123456), "-123,456");
        QCOMPARE(format_count(1000), "1,000");
        QCOMPARE(format_bytes(1536), "1.50 KiB");
        QCOMPARE(format_seconds(0.9999), "1.00 s");
        QCOMPARE(format_seconds(0.0123), "12.3 ms");
        QCOMPARE(format_value({0.1, -2}), "0.1 - 2i");
    }

    void cacheKeepsItemsWhileTheirMatrixLives() {
        MatrixCache cache(1000);
        Matrix matrix = anyMatrix();
        const auto item = cache.get<Item>(matrix, "a", std::make_shared<Item>);
        QCOMPARE(cache.get<Item>(Matrix(matrix), "a", std::make_shared<Item>), item);
        QVERIFY(cache.get<Item>(matrix, "b", std::make_shared<Item>) != item);
        QVERIFY(cache.get<Item>(anyMatrix(), "a", std::make_shared<Item>) != item);
        matrix = {};
        cache.prune();
        QCOMPARE(cache.bytes(), 0);
    }

    void cacheMakesRoom() {
        MatrixCache cache(250);
        const Matrix matrix = anyMatrix();
        const auto held = cache.get<Item>(matrix, "held", std::make_shared<Item>);
        for (const char* key : {"a", "b", "c"}) {
            cache.get<Item>(matrix, key, std::make_shared<Item>);
        }
        QCOMPARE(cache.bytes(), 200);
        const auto needsRoom = [&] { return cache.bytes() > 100 ? throw MemoryError("full") : 42; };
        QCOMPARE(cache.with_room(needsRoom), 42);
        QCOMPARE(cache.get<Item>(matrix, "held", std::make_shared<Item>), held);
    }

    void anUnfinishedOutputLeavesTheOldFile() {
        std::filesystem::create_directory(scratch("out"));
        const std::string path = fileWith("old", "out/a.txt");
        OutputFile(path).write("new");
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch("out")), {}), 1);
    }

    void anOutputKeepsLinksAndPermissions() {
        namespace fs = std::filesystem;
        const std::string path = fileWith("old", "private.txt");
        constexpr fs::perms owner = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(path, owner);
        fs::create_symlink(path, scratch("link"));
        write_bytes(scratch("link"), "new");
        QCOMPARE(contentsOf(path), "new");
        QVERIFY(fs::is_symlink(scratch("link")));
        QVERIFY(fs::status(path).permissions() == owner);
    }

    void anOutputFaultNamesItsCause() {
        VERIFY_CONTAINS(faultOf([&] { write_bytes(scratch("none/a"), "x"); }), "its folder does not exist");
        VERIFY_CONTAINS(faultOf([&] { write_bytes(scratch(""), "x"); }), "is a directory");
        VERIFY_CONTAINS(faultOf([] { write_bytes("/dev/full", "x"); }), "no space left");
    }
};

const bool coreRegistered = registerSuite<CoreTest>("core");

} // namespace sparsescope::test

#include "core_test.moc"
