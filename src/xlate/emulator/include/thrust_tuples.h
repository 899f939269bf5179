// Thrust's pairs and tuples, which behave as the standard library's. The emulator has none of Thrust's algorithms.
#pragma once
#include <tuple>
#include <utility>

namespace thrust {
using std::get, std::make_pair, std::make_tuple, std::pair, std::tie, std::tuple, std::tuple_element, std::tuple_size;
}
