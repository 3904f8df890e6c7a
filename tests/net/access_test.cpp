#include "engine/net/http/access.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "engine/net/http/request_head.hpp"
#include "tests/net/client.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {
namespace {

TEST(Access, SecretsGoOnlyToNamedHostsAndNotInTheClear) {
  struct Case {
    std::string pattern, url, address;
    bool is_sent;
  };
  const std::string outside = "11.0.0.1";
  const std::vector<Case> cases = {
      {"a.test", "https://a.test/", outside, true},
      {"a.test", "https://a.test:8443/", outside, true},
      {"a.test", "https://x.a.test/", outside, false},
      {"a.test", "https://a.test.b.test/", outside, false},
      {"a.test", "http://a.test/", outside, false},
      {"a.test", "http://a.test/", "unknown", false},
      {"a.test", "http://a.test:8080/", "127.0.0.1", true},
      {"a.test", "http://a.test/", "10.0.0.1", true},
      {"*.a.test", "https://x.y.a.test/", outside, true},
      {"*.a.test", "https://a.test/", outside, false},
      {"*.a.test", "https://xa.test/", outside, false},
      {"a.test:80", "http://a.test/", outside, true},
      {"a.test:8443", "https://a.test:8443/", outside, true},
      {"a.test:8443", "https://a.test/", outside, false},
      {"a.test:8443", "http://a.test:8443/", outside, false},
      {"a.test:443", "http://a.test:443/", outside, false},
      {"[::1]", "http://[::1]:81/", "::1", true},
      {"[::1]:81", "http://[::1]:82/", "::1", false},
  };
  for (const Case& each : cases) {
    const net::Access access({{.hosts = {each.pattern}, .bearer = "token"}});
    EXPECT_EQ(access.headers_for(UrlView(each.url), Address::parse(each.address)).size(),
              each.is_sent ? 1 : 0)
        << each.pattern << " " << each.url << " " << each.address;
  }
}

TEST(Access, PreferencesGoToEveryHostInTheClearAndYieldToANamedHost) {
  const net::Access access({{.hosts = {"a.test"}, .headers = {{"Accept-Language", "fr"}}},
                            {.hosts = {"*"}, .headers = {{"Accept-Language", "de"}}}});
  for (const auto& [url, language] :
       Headers{{"http://a.test/", "fr"}, {"http://b.test:81/", "de"}, {"https://[::1]/", "de"}}) {
    const Request request = get(url);
    const net::RequestHead head(request, "weft", access.headers_for(UrlView(url), std::nullopt), {});
    EXPECT_TRUE(head.text().ends_with("Accept-Language: " + language + "\r\n\r\n")) << head.text();
    EXPECT_EQ(head.text_without_secrets(), head.text());
  }
  const std::vector<AccessSettings> secret = {{.hosts = {"*"}, .headers = {{"X-Key", "hunter2"}}}};
  EXPECT_THROW(net::Access{secret}, UsageError);
}

TEST(Access, RefusesHeadersThatWouldBreakARequest) {
  for (const auto& header :
       Headers{{"A", "b\r\nC: d"}, {"A: b", "c"}, {"", "c"}, {"host", "b.test"}, {"Content-Length", "1"}}) {
    const std::vector<AccessSettings> tables = {{.hosts = {"a.test"}, .headers = {header}}};
    EXPECT_THROW(net::Access{tables}, UsageError) << header.first;
  }
}

TEST(Access, SecretsReachTheirServerAndNoRecord) {
  HttpServer named;
  const HttpServer other({.address = "127.0.0.2"});
  named.on("/", redirect(other.url()).with("Set-Cookie", "login=renewed").with("Set-Cookie", "theme=dark"));
  const TempDir directory;
  Settings settings = loopback_settings();
  settings.fetch.cookie_file = directory / "cookies.txt";
  write_file(settings.fetch.cookie_file, "127.0.0.1\tFALSE\t/\tFALSE\t0\tlogin\thunter2\n");
  settings.access = {{.hosts = {"127.0.0.1"},
                      .headers = {{"X-Key", "hunter2"}, {"accept", "text/hunter2"}, {"Cookie", "c=hunter2"}},
                      .user = "Aladdin",
                      .password = "open sesame"}};
  Client client(settings);
  Request request = get(named.url());
  request.keep_wire = true;
  std::string archived;
  for (int i = 0; i < 2; ++i) {
    const Response response = client.fetch(request);
    archived.append(response.wire_request).append(response.wire_head);
  }
  client.fetch(other.url());

  const LoggedRequest seen = named.log().at(0);
  EXPECT_EQ(seen.header("Authorization"), "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");  // RFC 7617 2
  EXPECT_EQ(seen.header("X-Key"), "hunter2");
  EXPECT_EQ(seen.header("Accept"), "text/hunter2");
  EXPECT_EQ(seen.header("Cookie"), "c=hunter2; login=hunter2");
  for (const char* secret : {"hunter2", "QWxh", "renewed"})
    EXPECT_EQ(archived.find(secret), std::string::npos) << archived;
  EXPECT_NE(archived.find("login=[redacted]; theme=dark"), std::string::npos) << archived;
  EXPECT_NE(archived.find("login=*******\r\nSet-Cookie: theme=dark"), std::string::npos) << archived;
  EXPECT_EQ(named.log().at(1).header("Cookie"), "c=hunter2; login=renewed; theme=dark");
  for (const char* name : {"Authorization", "X-Key", "Cookie"}) EXPECT_FALSE(other.log().at(0).header(name));
}

}  // namespace
}  // namespace weft::test
