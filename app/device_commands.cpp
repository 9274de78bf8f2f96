#include "app/command.hpp"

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

} // namespace

std::unique_ptr<Command> make_devices_command() {
    return std::make_unique<DevicesCommand>();
}

} // namespace sparsescope::app
