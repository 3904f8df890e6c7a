#include "core/utf8.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(Utf8, CountsCodePointsAndNotBytes) { EXPECT_EQ(count_code_points("aé€😀"), 4U); }

TEST(Utf8, APrefixSplitsNoCharacter) {
  EXPECT_EQ(utf8_prefix("a€b", 3), "a");
  EXPECT_EQ(utf8_prefix("a€b", 4), "a€");
  EXPECT_EQ(utf8_prefix("a€b", 5), "a€b");
  EXPECT_EQ(utf8_prefix("€", 2), "");
}

}  // namespace
}  // namespace weft
