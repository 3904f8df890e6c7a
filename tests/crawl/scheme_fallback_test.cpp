#include <unistd.h>

#include "core/error.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

// bare.test is on a loopback address of its own, where port 80 works and each test decides about port 443.
class SchemeFallback : public CrawlFixture {
 protected:
  void SetUp() override {
    try {
      reserved_.emplace(address_, 443);
      plain_.emplace(HttpServerOptions{.address = address_, .port = 80});
    } catch (const Error& error) {
      GTEST_SKIP() << "ports 80 and 443 are not ours to use: " << error.what();
    }
    dns.add("*", address_);
    plain_->on("/", page_linking({"/next"}));
    plain_->on("/next", html(""));
  }

  Strings urls() const { return column(exported(output()), "url"); }

  const std::string address_ =
      "127.98." + std::to_string(getpid() / 250 % 250) + "." + std::to_string(1 + getpid() % 250);
  const Strings over_http_ = {"http://bare.test/", "http://bare.test/next"};
  const Authority authority_;
  const std::string ca_setting_ = "fetch.ca_file=" + authority_.ca_file().string();
  std::optional<ReservedPort> reserved_;
  std::optional<HttpServer> plain_;
};

TEST_F(SchemeFallback, FollowsAPortThatAcceptsAndStaysSilent) {
  const HttpServer silent({.address = address_, .port = 443});  // It waits for the end of an HTTP head.
  for (const char* robots : {"politeness.robots=true", "politeness.robots=false"}) {
    crawl({"bare.test"}, {"fetch.timeout=1s", robots});
    EXPECT_EQ(urls(), over_http_) << robots;
    EXPECT_EQ(skipped(), Strings{"bare.test/ https_unavailable"});
    discard_crawl();
  }
}

TEST_F(SchemeFallback, FollowsAHandshakeAfterWhichNoHttpComes) {
  HttpServer secure({.address = address_, .port = 443, .certificate = authority_.issue({"bare.test"})});
  for (const char* greeting : {"", "220 mail.bare.test ESMTP\r\n"}) {
    secure.otherwise([greeting](Exchange& exchange) {
      exchange.write(greeting);
      exchange.close();
    });
    crawl({"bare.test"}, {ca_setting_});
    EXPECT_EQ(urls(), over_http_) << greeting;
    discard_crawl();
  }
}

TEST_F(SchemeFallback, WaitsForALateIpv6Address) {
  std::optional<HttpServer> secure;
  try {
    secure.emplace(HttpServerOptions{.address = "::1", .certificate = authority_.issue({"bare.test"})});
  } catch (const Error&) {
    GTEST_SKIP() << "this machine has no IPv6 loopback";
  }
  secure->on("/", html(""));
  const ReservedPort refusing(address_, secure->port());
  dns.on("bare.test", [this](const DnsQuery& query) {
    if (query.type == DnsType::aaaa) std::this_thread::sleep_for(150ms);
    const auto address = Address::parse(query.type == DnsType::a ? address_ : "::1");
    return dns_answer(query, {address_record(query.name, address.value_or(Address()))});
  });
  crawl({"bare.test:" + std::to_string(secure->port())}, {ca_setting_});
  EXPECT_EQ(urls(), Strings{secure->url("bare.test", "/")});
}

TEST_F(SchemeFallback, SendsNoCredentialsEvenAfterARedirectOrInALaterRun) {
  write_file(directory / "cookies.txt", ".bare.test\tTRUE\t/\tFALSE\t0\tsession\tsecret\n");
  write_file(directory / "quick.toml", read_file(directory / "quick.toml") + R"(
[[access]]
hosts = ["bare.test", "*.bare.test:80"]
bearer = "secret"
)");
  const Strings settings = {"fetch.cookie_file=" + (directory / "cookies.txt").string()};
  plain_->on("bare.test/", redirect("http://www.bare.test/").with("Set-Cookie", "own=1; Domain=bare.test"));
  crawl({"bare.test"}, settings);
  EXPECT_EQ(pages(), (Strings{"bare.test/", "www.bare.test/", "www.bare.test/next"}));
  EXPECT_EQ(plain_->log().back().header("Cookie"), "own=1");
  EXPECT_TRUE(mentions(field(exported(output(), "skipped").at(0), "detail"), "written with http://"));
  const Finished again = run(weft_command({"recrawl", output()}));
  EXPECT_EQ(plain_->hits("/next"), 2) << again;
  for (const LoggedRequest& request : plain_->log()) {
    for (const auto& [name, value] : request.headers)
      EXPECT_FALSE(mentions(value, "secret")) << request.target;
  }

  discard_crawl();
  crawl({"http://bare.test"}, settings);
  EXPECT_EQ(plain_->log().back().header("Authorization"), "Bearer secret");
  EXPECT_EQ(plain_->log().back().header("Cookie"), "session=secret; own=1");
}

}  // namespace
}  // namespace weft::test
