#include "store/log/record_codec.hpp"

#include <gtest/gtest.h>

#include <boost/pfr/core.hpp>

#include "store/io/tagged_fields.hpp"

namespace weft {
namespace {

// No field has its default value.
Page page_with_every_field() {
  return {.url = "http://a.test/x",
          .purpose = Purpose::requisite,
          .outcome = Outcome::too_large,
          .error = "error",
          .status = 200,
          .fetched_at = WallTime(std::chrono::milliseconds(1000)),
          .elapsed_ms = 2,
          .depth = 3,
          .parent = "http://a.test/",
          .content_type = "text/html",
          .bytes = 4,
          .truncation = Truncation::length,
          .redirect_to = "http://a.test/to",
          .content_hash = Hash128{5, 6},
          .etag = "etag",
          .last_modified = "modified",
          .archive_digest = "digest",
          .archived_at = WallTime(std::chrono::milliseconds(7)),
          .pass = 8,
          .change = Change::unreachable,
          .setback = {Outcome::http_error, 500, "setback"},
          .requisites_sought = true,
          .rendered = true,
          .dropped_text_hash = 11,
          .history = "history",
          .lastmods = "lastmods",
          .embedding = "embedding",
          .content = {.title = "title",
                      .description = "description",
                      .keywords = "keywords",
                      .lang = "en",
                      .canonical = "http://a.test/c",
                      .text = "text",
                      .noindex = true,
                      .nofollow = true,
                      .links = {{"http://a.test/l", "link", "next", LinkTag::area, LinkCue::confirmation,
                                 "label"}},
                      .meta = {{"name", "content"}},
                      .images = {{"http://a.test/i", "alt", "image", 9, 10, true}},
                      .headings = {{2, "heading"}},
                      .json_ld = {"{}"},
                      .requisites = {{"http://a.test/r", Destination::frame, true}},
                      .outline = "outline",
                      .items = {{"rule", {{"tags", true, {"a", ""}}, {"price"}}}},
                      .media = {{"http://a.test/v", MediaTag::track}},
                      .link_details = {.sought = true,
                                       .has_scripts = true,
                                       .ids = {"id"},
                                       .fragments = {{0, "fragment"}},
                                       .languages = {{0, "de"}},
                                       .malformed = {{"htp://a", "problem", "a", "text"}}},
                      .import_map = "map"},
          .unknown_fields = "\x7F\x01x"};
}

Skipped skipped_with_every_field() {
  return {"http://a.test/s", "http://a.test/", SkipReason::trap, "detail", 1, Purpose::sitemap};
}

template <typename T, size_t... index>
void expect_fields_set(const T& value, std::index_sequence<index...>) {
  const T plain{};
  const std::array is_default = {(boost::pfr::get<index>(value) == boost::pfr::get<index>(plain))...};
  for (size_t i = 0; i < is_default.size(); ++i)
    EXPECT_FALSE(is_default[i]) << "give field " << i << " of " << typeid(T).name()
                                << " a value in the sample";
}

template <typename... T>
void expect_every_field_set(const T&... values) {
  (expect_fields_set(values, std::make_index_sequence<boost::pfr::tuple_size_v<T>>()), ...);
}

class RecordCodec : public testing::Test {
 protected:
  const Record& decoded(std::string_view bytes) {
    decode_record(bytes, record, urls);
    return record;
  }

  Buffer stored;
  Record record;
  Buffer urls;
};

// A record is rewritten from its decoded fields, so a field that the codec forgot would be lost. Adding a
// field to any of these structs fails this test until the sample has it and the codec keeps it.
TEST_F(RecordCodec, KeepsEveryField) {
  const Page page = page_with_every_field();
  const Content& content = page.content;
  expect_every_field_set(page, page.setback, content, content.links[0], content.meta[0], content.images[0],
                         content.headings[0], content.items[0], content.items[0].fields[0], content.media[0],
                         content.link_details, content.link_details.malformed[0], skipped_with_every_field());
  encode_record(page, RecordKind::page, stored);
  EXPECT_TRUE(decoded(stored.view()).page == page);
  stored.clear();
  encode_record(skipped_with_every_field(), stored);
  EXPECT_TRUE(decoded(stored.view()).skipped == skipped_with_every_field());
}

TEST_F(RecordCodec, APageThatIsRewrittenKeepsTheFieldsOfALaterRelease) {
  encode_record(Page{.url = "http://a.test/", .depth = 5}, RecordKind::page, stored);
  wire::TaggedWriter(stored).text(100, "later");
  Page nearer = decoded(stored.view()).page;
  nearer.depth = 1;
  Buffer rewritten;
  encode_record(nearer, RecordKind::page, rewritten);

  Buffer expected;
  encode_record(Page{.url = "http://a.test/", .depth = 1}, RecordKind::page, expected);
  wire::TaggedWriter(expected).text(100, "later");
  EXPECT_EQ(rewritten.view(), expected.view());
}

TEST_F(RecordCodec, ASkippedRecordMayHaveTheFieldsOfALaterRelease) {
  encode_record(skipped_with_every_field(), stored);
  wire::TaggedWriter(stored).number(100, 1);
  EXPECT_TRUE(decoded(stored.view()).skipped == skipped_with_every_field());
}

TEST_F(RecordCodec, TrailingBytesThatAreNoFieldAreDamage) {
  encode_record(skipped_with_every_field(), stored);
  stored.append("junk");
  EXPECT_THROW(decoded(stored.view()), wire::Malformed);
  stored.clear();
  encode_record(Page(), RecordKind::page, stored);
  stored.append("junk");
  EXPECT_THROW(decoded(stored.view()), wire::Malformed);
}

}  // namespace
}  // namespace weft
