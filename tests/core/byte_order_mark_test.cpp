#include "core/byte_order_mark.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

using namespace std::string_view_literals;

TEST(ByteOrderMark, TheWebKnowsOnlyUtf8AndUtf16) {
  EXPECT_EQ(find_web_mark("\xEF\xBB\xBFx").value().encoding, "UTF-8");
  EXPECT_EQ(find_web_mark("\xFE\xFF").value().encoding, "UTF-16BE");
  EXPECT_EQ(find_web_mark("\xFF\xFE\0\0"sv).value().encoding, "UTF-16LE");
  for (const std::string_view other : {{}, "x"sv, "\xEF\xBB"sv, "\0\0\xFE\xFF"sv, "+/v8"sv, "\x0E\xFE\xFF"sv})
    EXPECT_FALSE(find_web_mark(other)) << other;
}

TEST(ByteOrderMark, ALocalFileIsDecodedByItsMarkOrAsUtf8) {
  for (const std::string_view file :
       {"é"sv, "\uFEFFé"sv, "\xFF\xFE\xE9\0"sv, "\xFE\xFF\0\xE9"sv, "\xFF\xFE\0\0\xE9\0\0\0"sv})
    EXPECT_EQ(decode_local_file(file), "é") << file;
  EXPECT_EQ(decode_local_file("\xE9"), "\uFFFD");
  EXPECT_EQ(decode_local_file(""), "");
}

}  // namespace
}  // namespace weft
