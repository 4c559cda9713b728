// Mends the hash of the grounder's indices in clingo 5.6.2.
//
// An index finds the atoms that match a literal's bound variables. Its table takes the low bits of a hash, and those
// do not depend on the last of the variables. An index by one variable is then a list, and grounding is quadratic.
// The table keeps its entries in the order of insertion, so another hash changes no ground program.
#pragma once

#include <cstddef>
#include <cstdint>

namespace Gringo {

template <class Domain> class BindIndexEntry;
template <class Key, class Hash> struct mix_hash;

template <class Domain, class Hash> struct mix_hash<BindIndexEntry<Domain>, Hash> : Hash {
    template <class Key> std::size_t operator()(Key const &key) const {
        std::uint64_t hash = Hash::operator()(key);
        // Knuth's multiplicative hashing mixes upwards, so the halves are folded before it and after it.
        hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
        return static_cast<std::size_t>(hash ^ (hash >> 32));
    }
};

} // namespace Gringo
