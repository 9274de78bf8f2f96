#include "app/command.hpp"
#include "engine/io/array_export.hpp"
#include "engine/present/advice.hpp"
#include "engine/storage/formats.hpp"

#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

Parameter storage_parameter(Storage& storage) {
    return {{"storage", "Storage",
             "The format, such as csr, dia, sell:32, sellcs:32:256, hyb, bsr:3, bsr:2x4:col or packed."},
            Parameter::Kind::text,
            [&storage] { return storage_name(storage); },
            [&storage](std::string_view text) { storage = parse_storage(text); }};
}

class StorageCommand final : public Command {
public:
    Syntax syntax() override {
        return {"storage",
                "Forecast each storage format, time it, and say which wins.",
                {"bcsstk13.mtx", "gen:block3:40 --bench", "a.mtx --bench --block 2x4 --vectors 8"},
                {matrix_argument(source_)},
                Parameters{flag_parameter(
                    {"bench", "Time", "Also build each format that fits, check its product, and time it."},
                    request_.bench)} +
                    parameters(request_) +
                    Parameters{rows_parameter(request_.product), complex_parameter(request_)}};
    }

    ExitStatus run(Session& session) override {
        const LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        const SurveyResult result =
            survey_storage(session.engine, loaded.matrix, request_, session.console.monitor());
        if (request_.bench) {
            session.journal.keep([&] { return ui::outcomeOf(request_, result); });
            session.explain(result.run);
        }
        session.console.result(merged(to_json(loaded), to_json(result)), table(result));
        return result.is_correct() ? ExitStatus::done : ExitStatus::no_good_answer;
    }

private:
    using Cells = std::array<std::string, 9>;

    static std::string line(const Cells& cell) {
        std::string text = fmt::format("{:<15}{:>10}{:>9}{:>11}{:>8}{:>9}{:>7}{:>9}  {}", cell[0], cell[1],
                                       cell[2], cell[3], cell[4], cell[5], cell[6], cell[7], cell[8]);
        return text.erase(text.find_last_not_of(' ') + 1) + '\n';
    }

    static std::string lines(const FormatReport& format, double copy_bandwidth) {
        Cells cells{storage_title(format.storage), describe_bytes(format), describe_padding(format),
                    describe_product(format)};
        std::string text = format.kernels.empty() ? line(cells) : "";
        for (const ProductTime& time : format.kernels) {
            text += line({cells[0], cells[1], cells[2], time.correct ? format_seconds(time.seconds) : "wrong",
                          fmt::format("±{:.0f}%", 50 * (time.slowest - time.fastest) / time.seconds),
                          fmt::format("{:.1f}", time.flops / 1e9),
                          fmt::format("{:.0f}%", 100 * time.bandwidth / copy_bandwidth),
                          &time == format.product() ? describe_repayment(format) : "",
                          kernel_title(time.kernel)});
            cells = {};
        }
        return text;
    }

    [[nodiscard]] std::string table(const SurveyResult& result) const {
        std::string text = line(request_.bench ? Cells{"Format", "Bytes", "Padding", "Product", "Spread",
                                                       "GFLOP/s", "Copy", "Repaid", "Kernel"}
                                               : Cells{"Format", "Bytes", "Padding"});
        for (const FormatReport& format : result.formats) {
            text += lines(format, result.copy_bandwidth);
        }
        text += fmt::format(
            "\n{}\nSizes are for {}. {}\n", describe_recommendation(result), result.run.scalar.name(),
            result.block_size > 1 ? fmt::format("The natural square block is {0}×{0}.", result.block_size)
                                  : "No square block saves bytes.");
        if (request_.bench) {
            text += fmt::format(
                "{}\nCopy is the share of that. Repaid counts the products that repay converting from CSR.\n",
                describe_timed_product(result));
        }
        return text;
    }

    std::string source_;
    SurveyRequest request_;
};

class MultiplyCommand final : public Command {
public:
    Syntax syntax() override {
        return {"multiply",
                "Multiply by one vector or many, in any storage format, and check the result.",
                {"a.mtx --x x.mtx -o y.mtx", "a.mtx --operation adjoint --storage ell",
                 "gen:block3:20 --storage bsr:3 --rows 1-30 --kernel bsrxmv"},
                {matrix_argument(source_),
                 {"--x", "A file whose columns are the vectors. Without it, they are ones.", x_},
                 {"-o,--output", "A file for the result.", target_}},
                Parameters{storage_parameter(request_.storage), rows_parameter(request_.settings),
                           text_parameter({"kernel", "Kernel",
                                           "Whose code multiplies, as \"storage --bench --json\" names it."},
                                          request_.kernel)} +
                    parameters(request_.settings)};
    }

    ExitStatus run(Session& session) override {
        if (!target_.empty()) {
            session.prepare_output(target_, {source_, x_});
        }
        const LoadedMatrix loaded = session.load(source_);
        if (!x_.empty()) {
            const Contents x = read_file(x_,
                                         {.index_base = session.reading.index_base,
                                          .decimal_mark = session.reading.decimal_mark,
                                          .wants_vector = true},
                                         session.console.monitor());
            for (const std::string& warning : x.warnings) {
                session.console.message("warning", fmt::format("{}: {}", x_, warning));
            }
            request_.x = x.matrix;
        }
        request_.execution = session.execution;
        const MultiplyResult result =
            multiply(session.engine, loaded.matrix, request_, session.console.monitor());
        session.explain(result.run);
        session.journal.keep([&] { return ui::outcomeOf(request_, result).with("--x", x_); });
        if (!target_.empty() && result.time.correct) {
            write_file(target_, result.y, {.dense = true, .variable = "x"}, session.console.monitor());
        }
        session.console.result(merged(to_json(result), to_json(loaded)),
                               as_text(summarise(result), result.run));
        return result.time.correct ? ExitStatus::done : ExitStatus::no_good_answer;
    }

private:
    std::string source_;
    std::string x_;
    std::string target_;
    MultiplyRequest request_;
};

class ArraysCommand final : public Command {
public:
    Syntax syntax() override {
        return {"arrays",
                "Write the arrays of a storage format, with a description of how to read them.",
                {"a.mtx blocks.npz --storage bsr:3", "a.mtx ell.h --storage ell --precision single"},
                {matrix_argument(source_),
                 {"OUT", "NAME.npz; NAME.bin, which NAME.bin.json describes; or a C header, NAME.h.", target_,
                  true}},
                {storage_parameter(request_.storage)}};
    }

    ExitStatus run(Session& session) override {
        check_array_target(target_);
        Session::protect_inputs(target_, {source_});
        const LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        const ExportResult result =
            export_arrays(session.engine, loaded.matrix, request_, target_, session.console.monitor());
        session.explain(result.run);
        session.console.result(
            merged(merged(to_json(result), to_json(loaded)), {{"output", target_}}),
            fmt::format("Wrote {}{}: {}, {}.\n", target_,
                        lower_case(target_).ends_with(".bin") ? fmt::format(" and {}.json", target_) : "",
                        storage_title(result.storage), format_bytes(result.bytes)));
        return ExitStatus::done;
    }

private:
    std::string source_;
    std::string target_;
    ConvertRequest request_;
};

} // namespace

std::unique_ptr<Command> make_storage_command() {
    return std::make_unique<StorageCommand>();
}

std::unique_ptr<Command> make_multiply_command() {
    return std::make_unique<MultiplyCommand>();
}

std::unique_ptr<Command> make_arrays_command() {
    return std::make_unique<ArraysCommand>();
}

} // namespace sparsescope::app
