#include "app/command.hpp"
#include "engine/storage/formats.hpp"

#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

class DevicesCommand final : public Command {
public:
    Syntax syntax() override {
        return {"devices", "List the CPU and the GPU, or say why there is no GPU.", {"--json"}};
    }

    ExitStatus run(Session& session) override {
        const DeviceList list = session.engine.devices();
        std::string text;
        for (const DeviceInfo& device : list.devices) {
            text += fmt::format("{}  {}, {}, {}\n", device.gpu ? "gpu" : "cpu", device.name,
                                format_bytes(device.memory), device.details);
        }
        session.console.result(to_json(list), list.why_no_gpu.empty()
                                                  ? text
                                                  : fmt::format("{}gpu  off. {}\n", text, list.why_no_gpu));
        return ExitStatus::done;
    }
};

class StorageCommand final : public Command {
public:
    Syntax syntax() override {
        return {
            "storage",
            "Forecast the bytes and the padding of each storage format.",
            {"bcsstk13.mtx", "gen:block3:40 --bench --block 3"},
            {matrix_argument(source_)},
            parameters(request_) +
                Parameters{flag_parameter(
                    {"bench", "Time", "Also build each format that fits, check its product, and time it."},
                    request_.bench)}};
    }

    ExitStatus run(Session& session) override {
        const LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        const SurveyResult result =
            survey_storage(session.engine, loaded.matrix, request_, session.console.monitor());
        if (request_.bench) {
            session.explain(result.run);
        }
        session.console.result(merged(to_json(loaded), to_json(result)), table(result));
        const auto wrong = [](const FormatReport& format) {
            return format.product && !format.product->correct;
        };
        return std::ranges::any_of(result.formats, wrong) ? ExitStatus::no_good_answer : ExitStatus::done;
    }

private:
    [[nodiscard]] std::string table(const SurveyResult& result) const {
        const auto line = [](std::string_view format, std::string_view bytes, std::string_view padding,
                             std::string_view last) {
            return std::string(trim(fmt::format("{:<15}{:>10}{:>9}{:>11}", format, bytes, padding, last))) +
                   '\n';
        };
        std::string text = line("Format", "Bytes", "Padding", request_.bench ? "Product" : "");
        for (const FormatReport& format : result.formats) {
            text += line(storage_title(format.storage), format_bytes(format.bytes),
                         describe_share(format.padding_share()), describe_product(format));
        }
        return fmt::format("{}\n{} Sizes are for {}.\n", text, describe_recommendation(result),
                           result.run.scalar.name());
    }

    std::string source_;
    SurveyRequest request_;
};

} // namespace

std::unique_ptr<Command> make_devices_command() {
    return std::make_unique<DevicesCommand>();
}

std::unique_ptr<Command> make_storage_command() {
    return std::make_unique<StorageCommand>();
}

} // namespace sparsescope::app
