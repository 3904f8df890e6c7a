#include <fcntl.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/file.h>

#include "store/io/file.hpp"
#include "tests/web/served.hpp"

// Makes the crawl that views.js expects, and changes it when that script says so.
namespace weft::test {
namespace {

constexpr std::string_view outside = "http://outside.test/";
constexpr std::string_view gone = "http://docs.test/gone";

void add_manual(const std::filesystem::path& crawl, int first, int end, std::string_view title) {
  CrawlBuilder builder(crawl);
  for (int n = first; n < end; ++n) {
    const std::string url = fmt::format("http://docs.test/{}", n);
    const std::string name = fmt::format("{} {}", title, n);
    const std::string text = fmt::format("A manual, in its part {}.", n);
    Page page = page_at(
        url, {.title = name, .text = text, .links = {{url, "Top"}, {outside, "Licence"}, {gone, "Old"}}});
    page.content_type = "text/html";
    page.bytes = 4321;
    builder.add(page);
  }
  builder.commit();
}

void add_odd_records(const std::filesystem::path& crawl) {
  CrawlBuilder builder(crawl);
  builder.add(error_at(gone, 404));
  builder.add(Page{.url = "http://a-very-long-name-for-a-host-that-does-not-fit-on-a-phone.somewhere.test/",
                   .outcome = Outcome::dns_error,
                   .error = "no such host",
                   .parent = "http://docs.test/0"});
  builder.add(
      Skipped{"http://docs.test/private", "http://docs.test/0", SkipReason::robots, "Disallow: /private"});
  Page river = page_at(
      "http://xn--bcher-kva.test/wiki/%D9%85%D8%B5%D8%B1/%D9%86%D9%8A%D9%84",
      {.title = "نهر النيل",
       .text = "نهر طويل nile",
       .meta = {{"author", "Ada Quill"}},
       .items = {{"river", {{"name", false, {"<b>Nile</b>"}}, {"towns", true, {"Aswan", "Luxor"}}}}}});
  river.rendered = true;
  builder.add(river);
  builder.commit();
}

TEST(Browser, ListsAndDetailsLeadToEveryAnswer) {
  const TempDir temp;
  const std::filesystem::path crawl = temp / "crawl";
  add_manual(crawl, 0, 120, "Chapter");
  add_odd_records(crawl);
  make_directory(crawl / "search");
  std::optional<File> index_lock(std::in_place, crawl / "search/index.db.lock", O_RDWR | O_CREAT | O_CLOEXEC);
  ASSERT_EQ(flock(index_lock->descriptor(), LOCK_EX), 0);

  const Served served(crawl);
  Process script = served.browse("views.js", {{"WEFT_PROGRAM", weft_command({}).front()}});
  const auto asks = [&](const char* words) {
    return eventually([&] { return !script.running() || contains(script.out(), words); });
  };
  ASSERT_TRUE(asks("Let the index be made."));
  index_lock.reset();
  ASSERT_TRUE(asks("Let the crawl go on."));
  add_manual(crawl, 120, 150, "Manual");
  const Finished finished = script.wait(2 * patience);
  EXPECT_EQ(finished.status, 0) << finished;
}

}  // namespace
}  // namespace weft::test
