#pragma once

// Comes before Highway's headers in every file that is compiled once for each instruction set.

#define HWY_WANT_AVX3_DL  // It can compress bytes in one instruction.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
