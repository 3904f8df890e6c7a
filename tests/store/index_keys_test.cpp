// How captures are named in an archive's index.

#include <gtest/gtest.h>

#include <random>

#include "core/ascii.hpp"
#include "core/url.hpp"
#include "store/warc/cdxj.hpp"
#include "store/warc/http_message.hpp"
#include "store/warc/surt.hpp"
#include "tests/support/paths.hpp"

namespace weft::warc {
namespace {

TEST(IndexKeys, AreThoseThatPywbLooksUp) {
  const auto file = test::data_dir() / "surt/keys.tsv";
  REQUIRE_DATA(file);
  const std::string table = test::read_file(file);
  size_t rows = 0;
  for (std::string_view rest = table; !rest.empty(); ++rows) {
    std::string_view row = ascii::take_field(rest, '\n');
    const Url url = Url::parse(ascii::take_field(row, '\t')).value();
    EXPECT_EQ(surt_key(url.str()), row) << url.str();
  }
  EXPECT_GT(rows, 30);
}

TEST(IndexKeys, DoNotDependOnEscapesAndNeverBreakTheLine) {
  const std::string_view bytes = "aZ9/.%2 5#&=+\n\t\xFF";
  std::mt19937 random(17);
  for (int round = 0; round < 2000; ++round) {
    std::string once = "http://a.test/";
    std::string twice = once;
    for (int n = 0; n < 16; ++n) {
      const auto byte = static_cast<unsigned char>(bytes[random() % bytes.size()]);
      const std::string digits = {"0123456789abcdef"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
      once += (n == 8 ? "?%" : "%") + digits;
      twice += (n == 8 ? "?%25" : "%25") + digits;
    }
    const std::string key = surt_key(once);
    ASSERT_EQ(key, surt_key(twice)) << once;
    ASSERT_TRUE(std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) << once;
  }
}

TEST(IndexKeys, OfOtherKindsKeepEscapes) {
  EXPECT_EQ(version_1_key("https://www.a.test/%7EB/?z&y%2F&"), "test,a)/%7eb?y%2f&z");
  EXPECT_EQ(replaywebpage_key("https://www2.a.test:81/%7EB/?z&y%2F"), "test,a:81)/%7eb/?y%2f&z");
}

TEST(IndexKeys, OfAPostHoldItsBody) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"application/x-www-form-urlencoded", "b=x+y&a=%2F", "&a=/&b=x%20y"},
      {"application/json", R"({"q": "x y", "in": {"n": [1, 2.5], "on": true}})",
       "&n=1&n.2_=2.5&on=true&q=x%20y"},
      {"text/plain;charset=UTF-8", "no json", "&__wb_post_data=bm8ganNvbg=="},
      {"multipart/form-data; boundary=-B",
       "---B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n---B--\r\n", "&a=1"},
      {"application/json", "", ""}};
  for (const auto& [type, body, query] : cases) {
    cdxj::Summary capture{.url = "http://a.test/api"};
    capture.add_request(
        std::string("POST /api HTTP/1.1\r\nContent-Type: ").append(type).append("\r\n\r\n").append(body));
    EXPECT_EQ(surt_key(capture.lookup_url()), "test,a)/api?__wb_method=post" + ascii::lowered(query));
  }
}

TEST(ArchivedHead, SetsAsideTheFramingThatTheBodyNoLongerHas) {
  EXPECT_EQ(head_of_unframed_body("HTTP/1.1 200\nContent-Length: 4\nA: b\n c\n\n"),
            "HTTP/1.1 200\r\nContent-Length: 4\r\nA: b\r\n c\r\n\r\n");
  EXPECT_EQ(head_of_unframed_body(
                "HTTP/1.1 200 OK\r\ntransfer-encoding : gzip, Chunked\r\nContent-Length: 9\r\n\r\n"),
            "HTTP/1.1 200 OK\r\nX-Archive-Orig-transfer-encoding : gzip, "
            "Chunked\r\nX-Archive-Orig-Content-Length: 9\r\n"
            "Content-Encoding: gzip\r\n\r\n");
}

}  // namespace
}  // namespace weft::warc
