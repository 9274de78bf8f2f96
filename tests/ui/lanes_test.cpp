#include "engine/core/text.hpp"
#include "tests/support/suite.hpp"
#include "ui/jobs/job_lane.hpp"

#include <random>

namespace sparsescope::test {

using ui::Job;
using ui::JobLane;

class LanesTest : public Suite {
    Q_OBJECT

    struct Tally {
        std::vector<int> ends;      ///< For each job, how often it was delivered or abandoned.
        std::vector<int> delivered; ///< In the order of delivery.
        int onWorker = 0;           ///< Only jobs touch it, as they do the engine.
    };

    static Job makeJob(Tally& tally, std::size_t kind) {
        const auto number = static_cast<int>(tally.ends.size());
        tally.ends.push_back(0);
        const auto work = [&tally, number, kind](const Monitor& monitor) -> Job::Delivery {
            for (unsigned step = 0; step < 20 * kind; ++step) {
                ++tally.onWorker;
                monitor.report("Working", 0.5);
                monitor.on_steps(0, std::vector<Step>(2));
            }
            if (kind == 3) {
                refuse("It fails.");
            }
            return [&tally, number] {
                ++tally.ends[number];
                tally.delivered.push_back(number);
            };
        };
        return {"Job", work, [&tally, number] { ++tally.ends[number]; }, [](int, const std::vector<Step>&) {},
                [kind] { return kind != 1; }};
    }

private slots:
    void everyJobEndsOnceAndInOrder() {
        std::mt19937 random(7);
        for (const JobLane::Policy policy : {JobLane::Policy::InOrder, JobLane::Policy::LatestWins}) {
            Tally tally;
            JobLane lane(policy);
            for (int action = 0; action < 3000; ++action) {
                const auto choice = random() % 20;
                choice == 0   ? lane.cancel()
                : choice == 1 ? lane.dropUnwanted()
                : choice < 8  ? lane.submit(makeJob(tally, random() % 5))
                              : QTest::qWait(choice == 8 ? 1 : 0);
            }
            QVERIFY(QTest::qWaitFor([&] { return !lane.isBusy(); }, 60000));
            QCOMPARE(std::ranges::count(tally.ends, 1), std::ssize(tally.ends));
            QVERIFY(std::ranges::is_sorted(tally.delivered) && !tally.delivered.empty() &&
                    tally.onWorker > 0);
        }
    }

    void aLaneThatIsDestroyedDeliversNothing() {
        Tally tally;
        for (unsigned round = 0; round < 200; ++round) {
            JobLane lane(JobLane::Policy::InOrder);
            lane.submit(makeJob(tally, round % 5));
            lane.submit(makeJob(tally, 2));
        }
        QCoreApplication::processEvents();
        QVERIFY(tally.delivered.empty());
    }
};

const bool lanesRegistered = registerSuite<LanesTest>("lanes");

} // namespace sparsescope::test

#include "lanes_test.moc"
