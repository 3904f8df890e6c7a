#include "store/crawl_reader.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "store/directory.hpp"
#include "tests/support/crawl_builder.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

Page full_page() {
  Page page{
      .url = "https://a.test/docs/x", .outcome = Outcome::too_large, .error = "over 10 MiB", .status = 200};
  page.fetched_at = WallTime(std::chrono::milliseconds(1'700'000'000'123));
  page.parent = "https://a.test/";
  page.depth = 300;
  page.bytes = 0;
  page.truncation = Truncation::length;
  page.content_hash = Hash128{1, UINT64_MAX};
  page.etag = "\"v1\"";
  page.content = {.title = "Title", .lang = "en", .text = "Some text", .nofollow = true};
  page.content.links = {{"https://a.test/docs/y", "Y", "next", LinkTag::link}, {"http://b.test/", "", ""}};
  page.content.meta = {{"robots", "nofollow"}, {"empty", ""}, {"bare", std::nullopt}};
  page.content.images = {{"https://a.test/i.png", "", "T", 0, std::nullopt}, {.url = "https://a.test/j"}};
  page.content.headings = {{2, "Heading"}};
  page.content.json_ld = {"{}"};
  page.content.requisites = {{"https://a.test/s.css", Destination::style}};
  return page;
}

std::vector<std::string> urls_in(const CrawlReader& reader) {
  std::vector<std::string> urls;
  reader.scan([&](const Record& record) { urls.emplace_back(record.url()); });
  return urls;
}

template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

class CrawlReaderTest : public testing::Test {
 protected:
  void write(std::initializer_list<std::string_view> urls, bool commit = true) {
    test::CrawlBuilder builder(temp.path());
    for (const std::string_view url : urls) builder.add(Page{.url = url});
    if (commit) builder.commit();
  }

  test::TempDir temp;
  std::filesystem::path segment = temp / "records/000000.log";
};

TEST_F(CrawlReaderTest, RecordsComeBackAsTheyWereWritten) {
  const Skipped skipped{"https://a.test/no", "https://a.test/", SkipReason::trap, "too long", 4};
  test::CrawlBuilder builder(temp.path());
  builder.add(full_page());
  builder.add(skipped);
  builder.commit();
  const CrawlReader reader(temp.path());
  EXPECT_TRUE(
      reader.find(full_page().url, [](const Record& record) { EXPECT_TRUE(record.page == full_page()); }));
  EXPECT_TRUE(
      reader.find(skipped.url, [&](const Record& record) { EXPECT_TRUE(record.skipped == skipped); }));
  EXPECT_FALSE(reader.find("https://a.test/other", {}));
}

TEST_F(CrawlReaderTest, AViewKeepsARecordUntilItSeesItsSuccessor) {
  write({"http://a.test/1", "http://a.test/2"});
  CrawlReader reader(temp.path());
  write({"http://a.test/1"});
  EXPECT_EQ(urls_in(reader), (std::vector<std::string>{"http://a.test/1", "http://a.test/2"}));
  reader.refresh();
  EXPECT_EQ(urls_in(reader), (std::vector<std::string>{"http://a.test/2", "http://a.test/1"}));
  EXPECT_EQ(reader.status().totals.pages, 2U);
}

TEST_F(CrawlReaderTest, WhatWasNotCommittedIsDropped) {
  write({"http://a.test/1"});
  write({"http://a.test/lost"}, false);
  test::write_file(segment, test::read_file(segment) + "half a frame");
  write({"http://a.test/2"});
  EXPECT_EQ(urls_in(CrawlReader(temp.path())),
            (std::vector<std::string>{"http://a.test/1", "http://a.test/2"}));
}

TEST_F(CrawlReaderTest, EveryFlippedByteAndEveryCutIsNamed) {
  write({"http://a.test/1", "http://a.test/2"});
  const std::string whole = test::read_file(segment);
  const CrawlReader reader(temp.path());
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      test::write_file(segment, damaged);
      EXPECT_TRUE(error_of([&] { urls_in(reader); }).starts_with(segment.string() + " is damaged")) << at;
    }
  }
  EXPECT_NE(error_of([&] { write({}); }).find("cut short"), std::string::npos);
}

TEST_F(CrawlReaderTest, ASecondWriterAndANewerFormatAreRefused) {
  {
    const test::CrawlBuilder first(temp.path());
    EXPECT_NE(error_of([&] { write({}); }).find("is in use"), std::string::npos);
    EXPECT_EQ(CrawlReader(temp.path()).status().state, "running");
  }
  EXPECT_EQ(CrawlReader(temp.path()).status().state, "finished");
  test::write_file(temp / "format", "weft crawl format 99\n");
  EXPECT_NE(error_of([&] { CrawlReader{temp.path()}; }).find("newer Weft"), std::string::npos);
}

TEST_F(CrawlReaderTest, AUsersOwnFilesAreNeverOverwritten) {
  test::write_file(temp / "settings.toml", "mine");
  EXPECT_NE(error_of([&] { write({}); }).find("in the way"), std::string::npos);
  EXPECT_EQ(test::read_file(temp / "settings.toml"), "mine");
}

TEST_F(CrawlReaderTest, ActivityIsReadAsItWasPublished) {
  Activity activity{.pages_per_second = 2.5, .limited_by = "disk"};
  activity.longest_tails = {{.host = "a.test", .queued = 9}};
  activity.history = {{.queued = 3}};
  publish_activity(temp.path(), activity);
  EXPECT_EQ(to_json({"running", {}, read_activity(temp.path())}), to_json({"running", {}, activity}));
}

}  // namespace
}  // namespace weft
