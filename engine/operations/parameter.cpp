#include "engine/operations/parameter.hpp"

namespace sparsescope {

Parameters operator+(Parameters first, const Parameters& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Parameter number_parameter(Parameter::Description about, double& field, double low, double high) {
    return {about, Parameter::Kind::number, [&field] { return fmt::format("{}", field); },
            [=, &field](std::string_view text) { field = parse_setting(text, about.label, low, high); }};
}

Parameter whole_parameter(Parameter::Description about, int& field, int low, int high) {
    return {
        about, Parameter::Kind::number, [&field] { return std::to_string(field); },
        [=, &field](std::string_view text) { field = parse_whole_setting(text, about.label, low, high); }};
}

Parameter optional_number_parameter(Parameter::Description about, std::optional<double>& field, double low,
                                    double high) {
    const auto set = [=, &field](std::string_view text) {
        const bool automatic = lower_case(trim(text)) == "auto";
        field = automatic ? std::nullopt : std::optional(parse_setting(text, about.label, low, high));
    };
    return {about, Parameter::Kind::number, [&field] { return field ? fmt::format("{}", *field) : "auto"; },
            set};
}

Parameter flag_parameter(Parameter::Description about, bool& field) {
    return {about, Parameter::Kind::flag, [&field] { return std::string(field ? "true" : "false"); },
            [&field](std::string_view text) { field = text == "true"; }};
}

} // namespace sparsescope
