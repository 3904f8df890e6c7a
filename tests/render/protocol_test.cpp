// The pure functions between the browser and the crawl.

#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <random>

#include "core/base64.hpp"
#include "core/route.hpp"
#include "core/tracking.hpp"
#include "engine/render/devtools.hpp"
#include "engine/render/request_rules.hpp"

namespace weft::render {
namespace {

template <size_t count>
std::string random_pieces(std::mt19937& random, const std::array<std::string_view, count>& pieces) {
  std::string text;
  for (size_t left = random() % 8; left > 0; --left) text += pieces[random() % count];
  return text;
}

TEST(Routes, OnlyAFragmentThatNamesAPageIsKept) {
  EXPECT_EQ(parse_with_route("HTTP://A.test#/a b?q=é#part "), "http://a.test/#/a%20b?q=%C3%A9");
  EXPECT_EQ(parse_with_route("http://a.test/#!guide"), "http://a.test/#!guide");
  for (const char* fragment : {"#", "#/", "#!", "#!/", "#top", "#/#top", "#a/b"})
    EXPECT_EQ(parse_with_route(std::string("http://a.test/") + fragment), "http://a.test/");
  EXPECT_EQ(without_tracking("http://a.test/?utm_source=x#/guide"), "http://a.test/#/guide");
}

TEST(Routes, ACanonicalUrlParsesAsItself) {
  std::mt19937 random(1);
  const auto pieces =
      std::to_array<std::string_view>({"#", "/", "!", " ", "\n", "?", "é", "%", "a", "\x01", ".."});
  for (int round = 0; round < 5000; ++round) {
    const std::string url = parse_with_route("http://a.test/#" + random_pieces(random, pieces)).value();
    ASSERT_EQ(parse_with_route(url), url);
    ASSERT_EQ(without_route(url), "http://a.test/");
  }
}

TEST(DevToolsJson, AnyJavaScriptStringCanBeRead) {
  std::mt19937 random(2);
  const auto pieces =
      std::to_array<std::string_view>({R"(\ud83d)", R"(\uDE00)", R"(\\)", "ud83d", R"(\u00e9)", R"(\")"});
  for (int round = 0; round < 5000; ++round) {
    const std::string text = '"' + random_pieces(random, pieces) + '"';
    json::error_code refused;
    json::parse(text, refused);
    const std::string mended = without_lone_surrogates(text);
    ASSERT_NO_THROW(json::parse(mended)) << text;
    ASSERT_EQ(mended == text, !refused) << text;
  }
}

TEST(DevToolsJson, Base64GoesBothWays) {
  for (std::string bytes; bytes.size() < 8; bytes += '\0') EXPECT_EQ(from_base64(to_base64(bytes)), bytes);
}

TEST(RequestRules, AStrangerMayNotPostToAnAddressThatTheUserTyped) {
  const Settings settings;
  CrawlRules rules(settings);
  rules.scope().add_root(UrlView("http://127.0.0.1:8000/"), RootKind::typed);
  const BrowserRequest post{"http://127.0.0.1:8000/api", "POST", Use::data};
  EXPECT_EQ(refusal_of(post, "http://127.0.0.1:8000/", rules), "");
  EXPECT_NE(refusal_of(post, "http://a.test/", rules), "");
}

TEST(RequestRules, DataIsOnlyCachedIfItsHeadersAllow) {
  const auto time_of = [](Use use, const char* control) {
    return cache_time({"http://a.test/", "GET", use},
                      {.status = 200, .headers = {{"cache-control", control}}});
  };
  EXPECT_EQ(time_of(Use::data, "public, Max-Age=60"), std::chrono::minutes(1));
  EXPECT_EQ(time_of(Use::data, "max-age=60, no-store"), Duration());
  EXPECT_EQ(time_of(Use::data, ""), Duration());
  EXPECT_EQ(time_of(Use::script, "no-store"), std::chrono::hours(1));
}

}  // namespace
}  // namespace weft::render
