// Products of small matrices that the lanes of a warp hold together, in the layouts of PTX's `mma`.
//
// A word packs elements that follow each other along k. With g = lane / 4 and t = lane % 4, a lane holds of each
// stretch of four words the word t: in row g of each 8 rows of A, and in column g of each 8 columns of B. Of each 8 x 8
// tile of the result it holds the columns 2t and 2t + 1 of row g. The includer has declared the warp operations.
#ifndef XLATE_COMMON_TILES_H
#define XLATE_COMMON_TILES_H

#include "narrow.h"

namespace xlate {
namespace tiles {

// ---- The formats. Each has a Word, `count` elements in it, and the type of its sums ----

template <int ExponentBits, int FractionBits>
struct real_format {
  typedef uint32_t Word;
  typedef float Sum;
  static constexpr int bits = 1 + ExponentBits + FractionBits, count = 32 / bits;
  XLATE_DEVICE static float element(Word word, int i) {
    return rounding::widened<ExponentBits, FractionBits>(word >> (32 - bits * (count - i)));
  }
};
typedef real_format<5, 10> f16;
typedef real_format<8, 7> bf16;
typedef real_format<8, 10> tf32;
typedef real_format<4, 3> e4m3;
typedef real_format<5, 2> e5m2;

struct f64 {
  typedef double Word, Sum;
  static constexpr int count = 1;
  XLATE_DEVICE static double element(Word word, int) { return word; }
};

// The sums are wide so that they can saturate.
template <class Kind, int Bits>
struct integer_format {
  typedef uint32_t Word;
  typedef long long Sum;
  static constexpr int count = 32 / Bits;
  XLATE_DEVICE static int element(Word word, int i) { return Kind(word << (32 - Bits * (i + 1))) >> (32 - Bits); }
};
typedef integer_format<int32_t, 8> s8;
typedef integer_format<uint32_t, 8> u8;
typedef integer_format<int32_t, 4> s4;
typedef integer_format<uint32_t, 4> u4;
typedef integer_format<uint32_t, 1> b1;
// Single bits whose product is their exclusive or.
struct b1_xor : b1 {};

template <class A, class B>
XLATE_DEVICE typename A::Sum dot(A, B, typename A::Word a, typename B::Word b, typename A::Sum sum) {
  for (int i = 0; i < A::count; ++i) sum += A::element(a, i) * B::element(b, i);
  return sum;
}
XLATE_DEVICE long long dot(b1, b1, uint32_t a, uint32_t b, long long sum) { return sum + __builtin_popcount(a & b); }
XLATE_DEVICE long long dot(b1_xor, b1_xor, uint32_t a, uint32_t b, long long sum) {
  return sum + __builtin_popcount(a ^ b);
}

XLATE_DEVICE int saturated(long long sum) {
  return int(sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : sum);
}

// Adds the product to `sums`. It has 8 * Rows rows and 8 * Columns columns, and k takes 4 * Steps words.
template <class A, class B, int Rows, int Columns, int Steps>
struct product {
  typename A::Word a[Steps][Rows];
  typename B::Word b[Columns][Steps];
  typename A::Sum sums[Columns][Rows][2];

  XLATE_DEVICE void add() {
    if (!on_matrix_cores(*this)) by_shuffles();
  }

 private:
  XLATE_DEVICE void by_shuffles() {
    const int lane = XLATE_WARP(lane_id)();
    for (int step = 0; step < Steps; ++step)
      for (int word = 0; word < 4; ++word) {
        typename A::Word left[Rows];
        for (int row = 0; row < Rows; ++row) left[row] = XLATE_WARP(shfl_sync)(~0u, a[step][row], lane / 4 * 4 + word);
        for (int column = 0; column < 2 * Columns; ++column) {
          const typename B::Word right =
              XLATE_WARP(shfl_sync)(~0u, b[column / 2][step], (lane % 4 * 2 + column % 2) * 4 + word);
          for (int row = 0; row < Rows; ++row) {
            typename A::Sum &sum = sums[column / 2][row][column % 2];
            sum = dot(A(), B(), left[row], right, sum);
          }
        }
      }
  }
};

template <class Product>
XLATE_DEVICE bool on_matrix_cores(Product &) {
  return false;
}

}  // namespace tiles
}  // namespace xlate

#include "matrix_cores.h"

#endif  // XLATE_COMMON_TILES_H
