#pragma once

#include "engine/core/table.hpp"
#include "engine/present/json.hpp"
#include "ui/workspace/array_store.hpp"

#include <QDateTime>
#include <QStringList>
#include <nlohmann/json.hpp>

namespace sparsescope::ui::schema {

/// A place in a workspace's JSON. One function, `transfer(node, value)`, both writes a type and reads it,
/// so the two cannot disagree. A key that is absent leaves its field at the default.
struct Node {
    Json& json;
    ArrayStore& arrays;
    bool reading;

    template <class T>
    void operator()(const std::string& key, T&& value) const {
        if (!reading) {
            Json written;
            transfer(Node{written, arrays, false}, value);
            if (!written.is_null()) {
                json[key] = std::move(written);
            }
        } else if (has(key)) {
            try {
                transfer(Node{json[key], arrays, true}, value);
            } catch (const Json::exception&) {
                refuse("The key {} holds the wrong kind of value.", quote(key));
            }
        }
    }

    /// For a member of an enumeration, by its name in one of the engine's tables.
    template <class Id, class Table>
    void operator()(const std::string& key, Id& id, const Table& table) const {
        std::string name(row_for(table, id).name);
        (*this)(key, name);
        id = row_named(table, name, key).id;
    }

    [[nodiscard]] bool has(const std::string& key) const {
        return json.get_ref<const Json::object_t&>().count(key) > 0 && !json[key].is_null();
    }
};

void transfer(Node node, bool& value);
void transfer(Node node, double& value);
void transfer(Node node, Complex& value);
void transfer(Node node, std::string& value);
void transfer(Node node, QString& value);
void transfer(Node node, QStringList& value);
void transfer(Node node, QDateTime& value);
void transfer(Node node, Vector& value);
void transfer(Node node, Matrix& value);
void transfer(Node node, Buffer<Index>& value);
void transfer(Node node, IndexSet& value);
void transfer(Node node, Position& value);
void transfer(Node node, std::vector<Step>& value);
/// Each by its flag's name, as text.
void transfer(Node node, Parameters& parameters);

template <std::integral T>
void transfer(Node node, T& value) {
    if (!node.reading) {
        node.json = value;
    } else if (node.json.is_number_integer() && std::in_range<T>(node.json.get<Count>())) {
        value = node.json.get<T>();
    } else {
        refuse("{} is not a whole number of the right size.",
               quote(node.json.is_primitive() ? node.json.dump() : node.json.type_name()));
    }
}

template <class T>
void transfer(Node node, std::optional<T>& value) {
    if (node.reading || value) {
        transfer(node, node.reading ? value.emplace() : *value);
    }
}

template <class T>
void transfer(Node node, std::shared_ptr<const T>& value) {
    if (node.reading || value) {
        const auto copy = value ? std::make_shared<T>(*value) : std::make_shared<T>();
        transfer(node, *copy);
        value = copy;
    }
}

template <class T>
void transfer(Node node, SharedBuffer<T>& value) {
    if (node.reading) {
        const auto name = node.json.get<std::string>();
        value = node.arrays.once<Buffer<T>>(name, [&] { return node.arrays.take<T>(name); });
    } else if (value) {
        node.json = node.arrays.put(*value, value);
    }
}

template <class T>
void transfer(Node node, std::vector<T>& values) {
    if (node.reading) {
        values.resize(node.json.get_ref<Json::array_t&>().size());
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
        transfer(Node{node.json[k], node.arrays, node.reading}, values[k]);
    }
}

} // namespace sparsescope::ui::schema
