#include "engine/core/parameter.hpp"

namespace sparsescope {

Parameters operator+(Parameters first, const Parameters& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Parameter only_if(std::function<bool()> applies, Parameter parameter) {
    parameter.applies = std::move(applies);
    return parameter;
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

Parameter optional_whole_parameter(Parameter::Description about, std::optional<int>& field, int low,
                                   int high) {
    return {about, Parameter::Kind::number, [&field] { return field ? std::to_string(*field) : "auto"; },
            [=, &field](std::string_view text) {
                field = lower_case(trim(text)) == "auto"
                            ? std::nullopt
                            : std::optional(parse_whole_setting(text, about.label, low, high));
            }};
}

Parameter flag_parameter(Parameter::Description about, bool& field) {
    return {about, Parameter::Kind::flag, [&field] { return std::string(field ? "true" : "false"); },
            [&field](std::string_view text) { field = text == "true"; }};
}

Parameter text_parameter(Parameter::Description about, std::string& field) {
    return {about, Parameter::Kind::text, [&field] { return field; },
            [&field](std::string_view text) { field = text; }};
}

Parameter path_parameter(Parameter::Description about, std::string& field) {
    Parameter parameter = text_parameter(about, field);
    parameter.kind = Parameter::Kind::path;
    return parameter;
}

std::vector<std::string> changed_flags(const Parameters& parameters, const Parameters& defaults) {
    std::vector<std::string> words;
    for (std::size_t k = 0; k < parameters.size(); ++k) {
        const Parameter& parameter = parameters[k];
        if (parameter.kind == Parameter::Kind::positional) {
            words.insert(words.begin(), parameter.get());
        } else if (parameter.get() != defaults[k].get() && (!parameter.applies || parameter.applies())) {
            words.push_back(fmt::format("--{}", parameter.about.name));
            if (parameter.kind != Parameter::Kind::flag) {
                words.push_back(parameter.get());
            }
        }
    }
    return words;
}

void apply_flags(const Parameters& parameters, std::span<const std::string> words) {
    const auto positional = std::ranges::find(parameters, Parameter::Kind::positional, &Parameter::kind);
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (positional != parameters.end() && word == words.begin()) {
            positional->set(*word);
            continue;
        }
        const Parameter& parameter = parameter_named(
            parameters, std::string_view(*word).substr(std::min<std::size_t>(2, word->size())));
        const bool takes_value = parameter.kind != Parameter::Kind::flag && word + 1 != words.end();
        parameter.set(takes_value ? std::string_view(*++word) : "true");
    }
}

const Parameter& parameter_named(const Parameters& parameters, std::string_view name) {
    std::vector<Parameter::Description> names;
    std::ranges::transform(parameters, std::back_inserter(names), &Parameter::about);
    return parameters[&row_named(names, name, "setting") - names.data()];
}

} // namespace sparsescope
