#pragma once

#include "engine/core/choice.hpp"
#include "engine/core/table.hpp"

#include <functional>
#include <optional>
#include <span>

namespace sparsescope {

/// One setting of a request, bound to the field that holds it, which must outlive it.
/// The command line's flag, the window's form and the JSON are all made from this.
struct Parameter {
    enum class Kind { choice, number, text, flag, path, positional };

    struct Description {
        std::string_view name; ///< As a flag, without the dashes.
        std::string_view label;
        std::string_view help;
        bool advanced = false; ///< A form shows it only on request.
    };

    struct Option {
        std::string_view name;
        std::string_view title;
        std::string_view help;
        Needs needs;
    };

    Description about;
    Kind kind;
    std::function<std::string()> get;
    /// Refuses a bad value, and then leaves the field as it was.
    std::function<void(std::string_view)> set;
    std::vector<Option> options{};
    /// Whether the other settings leave it any effect. Unset means always.
    std::function<bool()> applies{};
    /// Why the other settings rule an option out; empty if they do not.
    std::function<std::string(std::string_view option)> why_ruled_out{};
};

using Parameters = std::vector<Parameter>;

Parameters operator+(Parameters first, const Parameters& second);

/// Refuses an unknown name with the list of known ones.
const Parameter& parameter_named(const Parameters& parameters, std::string_view name);
Parameter only_if(std::function<bool()> applies, Parameter parameter);

Parameter number_parameter(Parameter::Description about, double& field, double low, double high);
Parameter whole_parameter(Parameter::Description about, int& field, int low, int high);
/// It takes "auto" too.
Parameter optional_whole_parameter(Parameter::Description about, std::optional<int>& field, int low,
                                   int high);
Parameter flag_parameter(Parameter::Description about, bool& field);
Parameter text_parameter(Parameter::Description about, std::string& field);

Parameter path_parameter(Parameter::Description about, std::string& field);

/// Words of a command line for those that differ from `defaults`, the same parameters of another request.
std::vector<std::string> changed_flags(const Parameters& parameters, const Parameters& defaults);
/// Undoes that, for what a workspace has stored as flags. Refuses any other words.
void apply_flags(const Parameters& parameters, std::span<const std::string> words);

/// The table must be static.
template <class Id, class Table>
Parameter choice_parameter(Parameter::Description about, Id& field, const Table& table) {
    const std::span<const Choice<Id>> choices(table);
    Parameter parameter{about, Parameter::Kind::choice,
                        [&field, choices] { return std::string(row_for(choices, field).name); },
                        [&field, choices, about](std::string_view name) {
                            field = row_named(choices, name, lower_case(about.label)).id;
                        }};
    for (const Choice<Id>& choice : choices) {
        parameter.options.push_back({choice.name, choice.title, choice.help, choice.needs});
    }
    return parameter;
}

} // namespace sparsescope
