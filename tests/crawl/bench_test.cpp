#include <gtest/gtest.h>

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

Row bench(Strings flags) {
  flags.insert(flags.begin(), {"bench", "--json"});
  const Finished result = weft(flags);
  EXPECT_EQ(result.status, 0) << result;
  return parse_json_lines(result.out).at(0);
}

double number(const Row& figures, std::string_view key) { return std::stod(field(figures, key)); }

TEST(Bench, CrawlsEveryPageOverTlsWithAConnectionForEach) {
  const TempDir directory;
  const Row figures =
      bench({"--hosts", "5", "--pages", "52", "--tls", "--gzip", "--close", "-o", directory / "kept"});
  EXPECT_EQ(number(figures, "pages"), 52);
  EXPECT_EQ(number(figures, "connections"), 62);
  EXPECT_EQ(number(figures, "full_handshakes") + number(figures, "resumed_handshakes"), 62);
  EXPECT_GE(number(figures, "full_handshakes"), 5);
  EXPECT_GT(number(figures, "handshake_cpu_percent"), 0);
  EXPECT_LT(number(figures, "handshake_cpu_percent"), 100);
  EXPECT_EQ(column(exported(directory / "kept"), "outcome"), Strings(52, "ok"));
}

TEST(Bench, ShowsTheLatencyAndNeverBeatsTheDelays) {
  const Row figures =
      bench({"--hosts", "20", "--pages", "60", "--latency", "50ms", "--delay", "100ms", "--cores", "1"});
  EXPECT_GE(number(figures, "latency_p50_ms"), 48);
  EXPECT_GE(number(figures, "seconds"), 0.5);
  EXPECT_LE(number(figures, "polite_percent"), 100);
  EXPECT_GT(number(figures, "peak_open_connections"), 1);
  EXPECT_EQ(number(figures, "cores"), 1);
}

TEST(Bench, GivesNoFiguresForACrawlThatWasNotRight) {
  for (const auto& [setting, complaint] : Headers{{"scope.max_pages=19", "1 of 20 pages"},
                                                  {"politeness.robots=false", "robots.txt"},
                                                  {"fetch.max_body=20kB", "too_large"}}) {
    const Finished result = weft({"bench", "--hosts", "2", "--pages", "20", "--set", setting});
    EXPECT_EQ(result.status, 1) << setting;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(mentions(result.err, complaint));
  }
}

TEST(Bench, RefusesAWrongFlag) {
  for (const auto& [flag, value] : Headers{{"--pages", "0"},
                                           {"--page-size", "big"},
                                           {"--latency", "-1"},
                                           {"--cores", "9999"},
                                           {"--delay", "x"}})
    EXPECT_EQ(weft({"bench", flag, value}).status, 2) << flag;
}

TEST(Demo, EndsWithASearchResultAndTheServeCommandAndRunsAgain) {
  const TempDir cache;
  const std::string kept = cache / "weft/demo";
  for (int turn = 0; turn < 2; ++turn) {
    // A proxy in the environment could not reach the synthetic web.
    const ReservedPort no_proxy_here;
    const Finished result =
        weft({"demo"}, {{{"XDG_CACHE_HOME", cache.path()},
                         {"https_proxy", "http://127.0.0.1:" + std::to_string(no_proxy_here.number())}}});
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_TRUE(result.out.ends_with(" serve " + kept + "\n")) << result;
    const Row best = parse_json_lines(weft({"search", kept, "ancient lighthouse", "--json"}).out).at(0);
    EXPECT_TRUE(mentions(result.out, field(best, "url")));
  }
  EXPECT_EQ(weft({"demo", "-o", kept}).status, 2);
}

}  // namespace
}  // namespace weft::test
