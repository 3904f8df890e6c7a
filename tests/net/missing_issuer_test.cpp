#include <gtest/gtest.h>

#include <list>

#include "engine/net/tls/issuer_cache.hpp"
#include "tests/net/client.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

// Sites that present their own certificate alone, and an authority's server that has the rest.
class MissingIssuer : public testing::Test {
 protected:
  MissingIssuer() {
    dns_.add("*", "127.0.0.1");
    settings_.fetch.dns_servers = {dns_.endpoint()};
    settings_.fetch.ca_file = authority_.ca_file();
  }

  std::string at(std::string_view target) const { return repository_.url("ca.test", target); }

  // Returns the URL of a new site, whose certificate says that `issuer` is at `urls`.
  std::string site_under(const Certificate& issuer, const Strings& urls) {
    HttpServer& site = sites_.emplace_back(
        HttpServerOptions{.certificate = issuer.published_at(urls).issue_leaf({"a.test"}).without_chain()});
    site.on("/", html("page"));
    return site.url("a.test", "/");
  }

  std::string site(const Strings& urls) { return site_under(issuer_, urls); }

  static std::string bundle_of(const std::string& pem, const std::string& form) {
    const TempDir directory;
    write_file(directory / "in", pem);
    EXPECT_EQ(run({"openssl", "crl2pkcs7", "-nocrl", "-certfile", directory / "in", "-outform", form, "-out",
                   directory / "out"})
                  .status,
              0);
    return read_file(directory / "out");
  }

  static void expect_refusal(const Response& response, std::string_view words) {
    EXPECT_EQ(response.failure, Failure::tls_certificate) << words;
    EXPECT_NE(response.error.find(words), std::string::npos) << response.error;
  }

  Authority authority_;
  Certificate issuer_ = authority_.intermediate();
  DnsServer dns_;
  HttpServer repository_;
  Settings settings_ = loopback_settings();
  std::list<HttpServer> sites_;
};

TEST_F(MissingIssuer, IsReadFromDerPemOrABundle) {
  const std::string several =
      authority_.root().pem() + authority_.root().issue_intermediate("other").pem() + issuer_.pem();
  const std::string url = site({at("/ca")});
  for (const std::string& file :
       {issuer_.der(), several, bundle_of(several, "DER"), bundle_of(several, "PEM")}) {
    repository_.on("/ca", plain(file));
    EXPECT_EQ(text_of(Client(settings_).fetch(url)), "page");
  }
}

TEST_F(MissingIssuer, IsDownloadedOnceForAllSites) {
  repository_.on("/ca", plain(issuer_.der()));
  Client client(settings_);
  for (int round = 0; round < 2; ++round) {
    const Request first = get(site({at("/ca")}));
    for (const Response& response : client.fetch_all({first, first, get(site({at("/ca")}))}))
      EXPECT_EQ(text_of(response), "page");
  }
  EXPECT_EQ(repository_.log().size(), 1);
}

TEST_F(MissingIssuer, AChainIsFollowedThroughFiveUrlsAndNoMore) {
  Certificate issuer = issuer_;
  Client client(settings_);
  for (int missing = 1; missing <= 6; ++missing) {
    const std::string target = "/" + std::to_string(missing);
    repository_.on(target, plain(issuer.der()));
    if (missing == 5) {
      EXPECT_EQ(text_of(client.fetch(site_under(issuer, {at(target)}))), "page");
    } else if (missing == 6) {
      expect_refusal(Client(settings_).fetch(site_under(issuer, {at(target)})), "unknown issuer");
    }
    issuer = issuer.published_at({at(target)}).issue_intermediate(target);
  }
  EXPECT_EQ(repository_.log().size(), 10);
}

TEST_F(MissingIssuer, OtherUrlsAndRedirectsAreFollowed) {
  repository_.on("/wrong", plain(authority_.root().issue_intermediate("other").der()));
  HttpServer secure({.certificate = authority_.issue({"127.0.0.1"})});
  repository_.on("/moved", redirect(secure.url("/ca")));
  secure.on("/ca", plain(issuer_.der()));
  const std::string url = site({"ldap://ca.test/ca", at("/gone"), at("/wrong"), at("/moved")});
  EXPECT_EQ(text_of(Client(settings_).fetch(url)), "page");
}

TEST_F(MissingIssuer, ADownloadIsNeverTrustedAsARoot) {
  const Certificate stranger = Certificate::root("stranger");
  const Certificate deputy = stranger.published_at({at("/root")}).issue_intermediate("deputy");
  repository_.on("/root", plain(stranger.der()));
  repository_.on("/deputy", plain(deputy.der()));
  repository_.on("/both", plain(bundle_of(deputy.pem() + stranger.pem(), "DER")));
  Client client(settings_);
  expect_refusal(client.fetch(site_under(stranger, {at("/root")})), "unknown issuer");
  expect_refusal(client.fetch(site_under(deputy, {at("/deputy")})), "unknown issuer");
  expect_refusal(client.fetch(site_under(deputy, {at("/both")})), "unknown issuer");
  EXPECT_EQ(repository_.log().size(), 3);
}

TEST_F(MissingIssuer, ADownloadIsCheckedLikeAnyIntermediate) {
  const Certificate expired = authority_.root().issue_intermediate("old", {-20h, -10h});
  const Certificate no_authority = authority_.root().issue_leaf({"b.test"});
  repository_.on("/expired", plain(expired.der()));
  repository_.on("/leaf", plain(no_authority.der()));
  Client client(settings_);
  expect_refusal(client.fetch(site_under(expired, {at("/expired")})), "expired");
  expect_refusal(client.fetch(site_under(no_authority, {at("/leaf")})), "certificate");
}

TEST_F(MissingIssuer, AFailedDownloadIsNamedAndNotRepeated) {
  repository_.on("/text", plain("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"));
  repository_.on("/empty", plain(""));
  repository_.on("/large", plain(issuer_.der() + std::string(64 << 10, ' ')));
  repository_.on("/loop", redirect("/loop"));
  Client client(settings_);
  for (const auto& [target, words] : Headers{{"/gone", "answers 404"},
                                             {"/text", "no intermediate"},
                                             {"/empty", "no intermediate"},
                                             {"/large", "larger than 64 KiB"},
                                             {"/loop", "answers 302"}}) {
    const std::string url = site({at(target)});
    for (int i = 0; i < 2; ++i) expect_refusal(client.fetch(url), words);
    EXPECT_EQ(repository_.hits(target), target == "/loop" ? 4 : 1);
  }
}

TEST_F(MissingIssuer, AnAuthorityInTroubleIsWorthAnotherTry) {
  repository_.on("/ca", failure(503));
  Client client(settings_);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(client.fetch(site({at("/ca")})).failure, Failure::issuer_unavailable);
}

TEST_F(MissingIssuer, ASilentAuthorityLeavesTimeForTheNextUrl) {
  repository_.on("/silent", [](Exchange& exchange) { exchange.hang(); });
  repository_.on("/ca", plain(issuer_.der()));
  settings_.fetch.timeout = 1s;
  EXPECT_EQ(text_of(Client(settings_).fetch(site({at("/silent"), at("/ca")}))), "page");
}

TEST_F(MissingIssuer, TheGuardHoldsEvenForATrustedSeedAndAfterARedirect) {
  HttpServer inside({.address = "127.0.0.2"});
  inside.on("/ca", plain(issuer_.der()));
  repository_.on("/moved", redirect(inside.url("/ca")));
  settings_.fetch.allow_addresses = {"127.0.0.1"};
  for (const std::string& url : {inside.url("/ca"), at("/moved")}) {
    Request request = get(site({url}));
    request.trusted = true;
    expect_refusal(Client(settings_).fetch(request), "fetch.allow_addresses");
  }
  EXPECT_EQ(inside.connections(), 0);
}

TEST_F(MissingIssuer, TheDownloadGoesThroughTheProxy) {
  // The proxy knows no route, so it answers 404.
  const HttpServer proxy;
  settings_.fetch.proxy = proxy.url("");
  const ScopedVariable direct("no_proxy", "a.test");
  expect_refusal(Client(settings_).fetch(site({at("/ca")})), "could not be used");
  EXPECT_FALSE(proxy.log().empty());
  EXPECT_EQ(repository_.connections(), 0);
}

TEST_F(MissingIssuer, TheDownloadNeitherSendsNorKeepsCookiesOrCredentials) {
  settings_.access = {{.hosts = {"ca.test"}, .bearer = "secret"}};
  repository_.on("/before", html("").with("Set-Cookie", "before=1"));
  repository_.on("/ca", plain(issuer_.der()).with("Set-Cookie", "download=1"));
  Client client(settings_);
  client.fetch(at("/before"));
  EXPECT_EQ(text_of(client.fetch(site({at("/ca")}))), "page");
  client.fetch(at("/after"));
  const RequestLog log = repository_.log();
  ASSERT_EQ(log.size(), 3);
  EXPECT_EQ(log[1].header("Authorization"), std::nullopt);
  EXPECT_EQ(log[1].header("Cookie"), std::nullopt);
  EXPECT_EQ(log[1].header("Accept-Encoding"), "identity");
  EXPECT_EQ(log[2].header("Authorization"), "Bearer secret");
  EXPECT_EQ(log[2].header("Cookie"), "before=1");
}

TEST_F(MissingIssuer, NothingIsDownloadedForAWholeChainAWrongNameOrAnotherDownload) {
  HttpServer whole({.certificate = issuer_.published_at({at("/ca")}).issue_leaf({"a.test"})});
  Client client(settings_);
  EXPECT_EQ(client.fetch(whole.url("a.test", "/")).status, 404);
  const std::string broken = site({at("/ca")});
  expect_refusal(client.fetch(sites_.back().url("b.test", "/")), "mismatch");
  expect_refusal(client.fetch(site({broken})), "could not be used");
  EXPECT_EQ(repository_.connections(), 0);
}

TEST_F(MissingIssuer, DestroyingTheFetcherAbandonsADownloadAndThoseWhoWaitForIt) {
  const auto token = std::make_shared<int>();
  {
    Client client(settings_);
    repository_.on("/ca", [&](Exchange& exchange) {
      client.loop().stop();
      exchange.hang();
    });
    for (int i = 0; i < 3; ++i)
      client.fetcher().fetch(get(site({at("/ca")})), [token](Response) { ADD_FAILURE(); });
    client.loop().run();
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST(IssuerCache, KeepsAFailureForAMinuteAndASuccessForADay) {
  net::IssuerCache cache;
  const Instant start = Clock::now();
  cache.add("u", {{}, "down"}, start);
  EXPECT_TRUE(cache.find("u", start + 59s));
  EXPECT_FALSE(cache.find("u", start + 60s));
  cache.add("u", {{}, "busy", true}, start);
  EXPECT_FALSE(cache.find("u", start + 5s));
  cache.add("u", {net::read_issuers(Authority().intermediate().der())}, start);
  cache.add("u", {{}, "down"}, start);
  EXPECT_TRUE(cache.find("u", start + 23h));
  EXPECT_FALSE(cache.find("u", start + 24h));
}

}  // namespace
}  // namespace weft::test
