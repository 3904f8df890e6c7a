#include "engine/net/cookies/cookie_jar.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "tests/net/client.hpp"
#include "tests/support/nginx.hpp"
#include "tests/support/paths.hpp"

namespace weft::net {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

constexpr std::chrono::sys_seconds visit_time(1'700'000'000s);  // 14 November 2023

std::string sent(CookieJar& jar, std::string_view url, std::chrono::seconds later = 0s) {
  std::string text;
  for (const Cookie* cookie : jar.cookies_for(UrlView(url), visit_time + later))
    text += cookie->name + "=" + cookie->value + ";";
  return text;
}

bool store(CookieJar& jar, std::string_view header, std::string_view url = "https://a.test/") {
  return jar.store(header, UrlView(url), visit_time);
}

std::vector<Cookie> from_file(std::string_view bytes) {
  const test::TempDir directory;
  test::write_file(directory / "cookies.txt", bytes);
  return read_cookie_file(directory / "cookies.txt");
}

TEST(CookieJar, SendsACookieWhereRfc6265Says) {
  struct Case {
    std::string from, header, to;
    bool is_sent;
  };
  const std::vector<Case> cases = {
      {"http://a.test/", " k = v ", "https://a.test:8443/x", true},
      {"http://a.test/", "k=v", "http://x.a.test/", false},
      {"http://x.a.test/", "k=v; DOMAIN=.A.test", "http://y.a.test/", true},
      {"http://a.test/", "k=v; Domain=a.test", "http://xa.test/", false},
      {"http://a.test/", "k=v; Domain=b.test", "http://b.test/", false},
      {"http://a.test/", "k=v; Domain=x.a.test", "http://x.a.test/", false},
      {"http://a.co.uk/", "k=v; Domain=co.uk", "http://a.co.uk/", false},
      {"http://a.github.io/", "k=v; Domain=github.io", "http://b.github.io/", false},
      {"http://localhost/", "k=v; Domain=localhost", "http://localhost/", true},
      {"http://127.0.0.1/", "k=v; Domain=127.0.0.1", "http://127.0.0.1/", true},
      {"http://127.0.0.1/", "k=v; Domain=0.0.1", "http://127.0.0.1/", false},
      {"http://a.test/x/y?/z", "k=v", "http://a.test/x", true},
      {"http://a.test/x/y", "k=v; Path=odd", "http://a.test/xy", false},
      {"http://a.test/x/y", "k=v; Path=/", "http://a.test/z", true},
      {"https://a.test/", "k=v; Secure", "https://a.test/", true},
      {"https://a.test/", "k=v; Secure", "http://a.test/", false},
      {"http://a.test/", "k=v; Secure", "https://a.test/", false},
      {"http://a.test/", "k=v; Expires=Wed, 15-Nov-23 00:00:00 GMT", "http://a.test/", true},
      {"http://a.test/", "k=v; Expires=Mon, 13 Nov 2023 00:00:00 GMT", "http://a.test/", false},
      {"http://a.test/", "k=v; Max-Age=9; Expires=Mon, 13 Nov 2023 00:00:00 GMT", "http://a.test/", true},
      {"http://a.test/", "k=v; Max-Age=99999999999999999999; Expires=never", "http://a.test/", true},
      {"http://a.test/", "k=v; Max-Age=-1", "http://a.test/", false},
      {"http://a.test/", "k=v\r\nInjected: 1", "http://a.test/", false},
      {"http://a.test/", "k=" + std::string(5000, 'v'), "http://a.test/", false},
  };
  for (const Case& each : cases) {
    CookieJar jar;
    store(jar, each.header, each.from);
    EXPECT_EQ(sent(jar, each.to), each.is_sent ? "k=v;" : "")
        << each.from << " " << each.header.substr(0, 80) << " " << each.to;
  }
}

TEST(CookieJar, ReplacesExpiresAndOrders) {
  CookieJar jar;
  EXPECT_TRUE(store(jar, "a=1; Secure"));
  EXPECT_TRUE(store(jar, "b=1; Max-Age=10"));
  EXPECT_TRUE(store(jar, "c=1; Path=/x"));
  EXPECT_FALSE(store(jar, "a=1; Secure"));
  EXPECT_TRUE(store(jar, "a=2; Secure"));
  EXPECT_FALSE(store(jar, "a=3", "http://a.test/"));
  EXPECT_EQ(sent(jar, "https://a.test/x"), "c=1;a=2;b=1;");
  EXPECT_FALSE(store(jar, "c=gone; Path=/x; Max-Age=0"));
  EXPECT_EQ(sent(jar, "https://a.test/x", 10s), "a=2;");
}

TEST(CookieJar, StaysBoundedAndKeepsTheUsersOwn) {
  CookieJar jar(from_file("a.test\tFALSE\t/\tFALSE\t0\tmine\t1\n"));
  for (int i = 0; i < 1000; ++i) store(jar, "k" + std::to_string(i) + "=v");
  EXPECT_LE(jar.cookies_for(UrlView("https://a.test/"), visit_time).size(), CookieJar::max_site_cookies + 1);
  EXPECT_TRUE(sent(jar, "https://a.test/").ends_with("k999=v;"));

  const std::string large(4000, 'v');
  for (int i = 0; i < 100; ++i) store(jar, std::to_string(i) + "=" + large, "https://b.test/");
  EXPECT_LE(sent(jar, "https://b.test/").size(), CookieJar::max_site_bytes);
  for (int i = 0; i < 5000; ++i) store(jar, "k=" + large, "https://s" + std::to_string(i) + ".test/");
  EXPECT_EQ(sent(jar, "https://s0.test/"), "");
  EXPECT_NE(sent(jar, "https://s4000.test/"), "");
  EXPECT_TRUE(sent(jar, "https://a.test/").starts_with("mine=1;"));
}

TEST(CookieJar, AFloodOfCookiesCostsNeitherTheLoginNorTheNewest) {
  struct Case {
    std::string login;
    int set_at;
    std::string flood_prefix, flood_attributes;
    bool numbered = true;
  };
  const std::vector<Case> cases = {
      {"x=1", 0, "c", ""},
      {"x=1", 100, "seen_", "; HttpOnly"},
      {"app_user=" + std::string(2000, '1'), 100, "app_session_", "; HttpOnly"},
      {"SESS4f2a=1", 100, "auth.nonce.", "; HttpOnly"},
      {"x=1", 0, "seen", "", false},
      {"x=1; HttpOnly", 100, "seen", "", false},
      {"PHPSESSID=1; HttpOnly", 100, "seen", "; HttpOnly", false},
  };
  for (const Case& each : cases) {
    CookieJar jar(from_file("a.test\tFALSE\t/\tFALSE\t0\tmine\t1\n"));
    const std::string login = each.login.substr(0, each.login.find(';')) + ";";
    for (int i = 0; i < 300; ++i) {
      if (i == each.set_at) store(jar, each.login);
      const std::string letters = {static_cast<char>('a' + i / 26), static_cast<char>('a' + i % 26)};
      const std::string name = each.flood_prefix + (each.numbered ? std::to_string(i) : letters);
      store(jar, name + "=" + std::string(200, 'v') + each.flood_attributes);
      if (i % 20 != 19) continue;
      const std::string header = sent(jar, "https://a.test/");
      ASSERT_LT(header.size(), 7 << 10);
      ASSERT_TRUE(header.starts_with("mine=1;"));
      ASSERT_NE(header.find(name + "="), std::string::npos) << name;
      ASSERT_EQ(header.find(login) != std::string::npos, i >= each.set_at) << each.login << " " << name;
    }
  }
}

TEST(CookieJar, LeavesRoomForTheRestOfTheRequestButSendsALargeLoginWhole) {
  CookieJar jar;
  for (int i = 0; i < 60; ++i) store(jar, "c" + std::to_string(i) + "=" + std::string(200, 'v'));
  EXPECT_LT(sent(jar, "https://a.test/" + std::string(2000, 'p')).size(), 5 << 10);
  EXPECT_LT(jar.cookies_for(UrlView("https://a.test/"), visit_time, 5000).size(), 11);
  EXPECT_EQ(sent(jar, "https://a.test/").find("c30="), std::string::npos);
  store(jar, "c30=again");
  EXPECT_NE(sent(jar, "https://a.test/").find("c30=again"), std::string::npos);

  const std::vector<std::string> parts = {"session.0=", "session.1=", "session.2="};
  for (const std::string& part : parts) store(jar, part + std::string(4000, 'v') + "; HttpOnly");
  for (const std::string& part : parts) EXPECT_NE(sent(jar, "https://a.test/").find(part), std::string::npos);
}

TEST(CookieJar, StockNginxAnswersEveryPageThoughEachSetsANewCookie) {
  const test::Nginx nginx({.servers = "server { @LISTEN@ "
                                      "location = /login { add_header Set-Cookie 'member=yes'; return 200; } "
                                      "location / { add_header Set-Cookie 'c$arg_n=" +
                                      std::string(200, 'v') + "'; return 200 $cookie_member; } }"});
  test::Client client;
  client.fetch(nginx.url("/login"));
  for (int i = 0; i < 200; ++i)
    ASSERT_EQ(test::text_of(client.fetch(nginx.url("/?n=" + std::to_string(i)))), "yes") << i;
}

TEST(CookieFile, IsReadAsPeopleSaveIt) {
  CookieJar jar(
      from_file("\xEF\xBB\xBF# Netscape HTTP Cookie File\r\n\r\n"
                ".A.test\tTRUE\t/\tFALSE\t0\twide\t1\r\n"
                "#HttpOnly_a.test\tfalse\t/\ttrue\t1900000000.5\tsecure\t2 3\r\n"
                "a.test\tFALSE\t/\tFALSE\t1\texpired\t4\r\n"
                "  a.test   FALSE  /  FALSE  0  spaced  5  \n"
                "a.test\tFALSE\t/\tFALSE\t\tempty\t\n"
                "::1\tFALSE\t/\tFALSE\t0\tsix\t6\n"
                "localhost:8080\tFALSE\t/\tFALSE\t0\tport\t7"));
  EXPECT_EQ(sent(jar, "https://a.test/"), "wide=1;secure=2 3;spaced=5;empty=;");
  EXPECT_EQ(sent(jar, "http://x.a.test/"), "wide=1;");
  EXPECT_EQ(sent(jar, "http://[::1]/"), "six=6;");
  EXPECT_EQ(sent(jar, "http://localhost:8080/"), "port=7;");
}

TEST(CookieFile, AMistakeIsNamedAndNotQuoted) {
  for (const auto& [bytes, words] : std::vector<std::pair<std::string, std::string>>{
           {"# comment\nsession=hunter2\n", "cookies.txt:2: expected"},
           {R"([{"value": "hunter2"}])", "JSON"},
           {"\xFF\xFE#\0 \0"s, "UTF-16"},
       }) {
    try {
      from_file(bytes);
      ADD_FAILURE() << words;
    } catch (const UsageError& error) {
      EXPECT_NE(std::string_view(error.what()).find(words), std::string::npos) << error.what();
      EXPECT_EQ(std::string_view(error.what()).find("hunter2"), std::string::npos);
    }
  }
  EXPECT_THROW(read_cookie_file(test::TempDir() / "missing"), UsageError);
}

}  // namespace
}  // namespace weft::net
