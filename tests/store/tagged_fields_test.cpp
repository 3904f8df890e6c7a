#include "store/io/tagged_fields.hpp"

#include <gtest/gtest.h>

namespace weft::wire {
namespace {

using namespace std::string_view_literals;

TaggedFields fields_of(std::string_view tail) {
  Reader in(tail);
  return TaggedFields(in);
}

TEST(TaggedFields, AFieldIsItsTagLengthAndBytes) {
  Buffer out;
  TaggedWriter tail(out);
  tail.number(1, 0x1234);
  tail.text(200, "ab");
  EXPECT_EQ(out.view(), "\x01\x02\x34\x12\xC8\x01\x02\x61\x62"sv);
}

TEST(TaggedFields, DefaultsTakeNoBytesAndAbsentFieldsReadAsDefaults) {
  Buffer out;
  TaggedWriter tail(out);
  tail.number(1, 0);
  tail.text(2, "");
  EXPECT_EQ(out.view(), "");
  EXPECT_EQ(fields_of("").number(1), 0);
  EXPECT_EQ(fields_of("").text(2), "");
}

TEST(TaggedFields, AReaderSkipsTheTagsThatItDoesNotKnow) {
  Buffer out;
  put_text(out, "fixed");
  TaggedWriter tail(out);
  tail.text(1, "\x03\x01x");
  tail.number(3, UINT64_MAX);
  tail.text(4, "unknown");
  tail.text(9, "known");

  Reader in(out.view());
  EXPECT_EQ(in.text(), "fixed");
  const TaggedFields fields(in);
  EXPECT_TRUE(in.done());
  EXPECT_EQ(fields.text(9), "known");
  EXPECT_EQ(fields.number(3), UINT64_MAX);
  EXPECT_EQ(fields.number(2), 0);
}

TEST(TaggedFields, TheFieldsAfterATagCanBeCopied) {
  const TaggedFields fields = fields_of("\x01\x01x\x03\x01y\x04\x01z");
  EXPECT_EQ(fields.after(1), "\x03\x01y\x04\x01z");
  EXPECT_EQ(fields.after(3), "\x04\x01z");
  EXPECT_EQ(fields.after(4), "");
}

TEST(TaggedFields, ADamagedTailThrows) {
  EXPECT_THROW(fields_of("\x01"), Malformed) << "no length";
  EXPECT_THROW(fields_of("\x01\x02x"), Malformed) << "cut short";
  EXPECT_THROW(fields_of("\0\0"sv), Malformed) << "zeros";
  EXPECT_THROW(fields_of("\x02\x01x\x02\x01y"), Malformed) << "a tag twice";
  EXPECT_THROW(fields_of("\x02\x01x\x01\x01y"), Malformed) << "tags out of order";
  EXPECT_THROW(fields_of("\x01\x09ninebytes").number(1), Malformed);
}

}  // namespace
}  // namespace weft::wire
