// Intrinsics that GCC 14 writes with __builtin_shufflevector, against the same sums in plain C++.
#include <immintrin.h>

#include <algorithm>
#include <numeric>

int main(int one, char**) {
  short words[16];
  signed char bytes[32];
  for (int i = 0; i < 16; ++i) words[i] = (i * 37 + one) % 23 - 9;
  for (int i = 0; i < 32; ++i) bytes[i] = (i * 11 + one) % 7 - 3;
  auto half = [](const void* p) { return _mm_loadu_si128(static_cast<const __m128i*>(p)); };
  auto whole = [](const void* p) { return _mm256_loadu_si256(static_cast<const __m256i*>(p)); };
  bool same = _mm_reduce_add_epi16(half(words)) == std::accumulate(words, words + 8, 0) &&
              _mm256_reduce_min_epi16(whole(words)) == *std::min_element(words, words + 16) &&
              _mm_reduce_max_epi8(half(bytes)) == *std::max_element(bytes, bytes + 16) &&
              _mm256_reduce_add_epi8(whole(bytes)) == std::accumulate(bytes, bytes + 32, 0);
  return same ? 0 : 1;
}
