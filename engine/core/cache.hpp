#pragma once

#include "engine/core/error.hpp"
#include "engine/core/matrix.hpp"

#include <list>
#include <string>
#include <typeindex>

namespace sparsescope {

/// Keeps what was derived from a matrix (uploads, conversions, factors) while that matrix lives,
/// within a budget of bytes. For one thread at a time.
class MatrixCache {
public:
    explicit MatrixCache(Count budget) : budget_(budget) {}

    /// The Item stored for this matrix and `key`, else the one that `make()` returns as a shared pointer.
    /// An Item tells its size by `bytes()`.
    template <class Item, class Make>
    std::shared_ptr<Item> get(const Matrix& matrix, const std::string& key, const Make& make) {
        if (std::shared_ptr<void> found = find(matrix, typeid(Item), key)) {
            return std::static_pointer_cast<Item>(found);
        }
        std::shared_ptr<Item> made = with_room(make);
        insert({matrix.values().identity(), &matrix.pattern(), typeid(Item), key, made, made->bytes()});
        return made;
    }

    /// Any Item of this matrix that `suits`; null if there is none.
    template <class Item, class Suits>
    [[nodiscard]] std::shared_ptr<Item> find_if(const Matrix& matrix, const Suits& suits) const {
        for (const Entry& entry : entries_) {
            if (entry.holds(matrix, typeid(Item)) && suits(*std::static_pointer_cast<Item>(entry.item))) {
                return std::static_pointer_cast<Item>(entry.item);
            }
        }
        return nullptr;
    }

    /// Runs `work`. If memory runs out, drops the items that are not in use and runs it once more.
    template <class Work>
    auto with_room(const Work& work) {
        try {
            return work();
        } catch (const MemoryError&) {
            if (!release()) {
                throw;
            }
        }
        return work();
    }

    /// Drops the items of matrices that no longer exist.
    void prune();
    /// Drops the items that are not in use. False if there were none.
    bool release() { return shrink_to(0); }
    [[nodiscard]] Count bytes() const;

private:
    struct Entry {
        std::weak_ptr<const void> values;
        const Pattern* pattern;
        std::type_index type;
        std::string key;
        std::shared_ptr<void> item;
        Count bytes;

        [[nodiscard]] bool holds(const Matrix& matrix, std::type_index wanted) const {
            return values.lock() == matrix.values().identity() && pattern == &matrix.pattern() &&
                   type == wanted;
        }
    };

    std::shared_ptr<void> find(const Matrix& matrix, std::type_index type, const std::string& key);
    void insert(Entry entry);
    bool shrink_to(Count target);

    Count budget_;
    std::list<Entry> entries_; ///< The least recently used comes first.
};

} // namespace sparsescope
