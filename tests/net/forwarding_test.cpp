#include <gtest/gtest.h>

#include "tests/net/client.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {
namespace {

TEST(TinyproxyWithConnectPort, ForwardsHttpRequests) {
  const ScopedVariable no_proxy("no_proxy", "other.test");
  const TempDir directory;
  const ReservedPort port;
  const std::string number = std::to_string(port.number());
  write_file(directory / "conf",
             "Port " + number + "\nListen 127.0.0.1\nBasicAuth weft hunter2\nConnectPort 443\n");
  Process proxy({"tinyproxy", "-d", "-c", directory / "conf"});
  proxy.wait_until_listening("127.0.0.1", port.number());
  HttpServer server;
  server.on("/a?b", html("page"));
  Settings settings = loopback_settings();
  settings.fetch.proxy = "http://weft:hunter2@127.0.0.1:" + number;
  Client client(settings);

  EXPECT_EQ(text_of(client.fetch(server.url("/a?b"))), "page");
  EXPECT_EQ(client.fetch(server.url("/missing")).status, 404);
  ASSERT_EQ(server.log().size(), 2);
  EXPECT_TRUE(server.log()[0].header("Via"));
  EXPECT_FALSE(server.log()[0].header("Proxy-Authorization"));
  server.stop();
  EXPECT_EQ(client.fetch(server.url("/a?b")).failure, Failure::proxy_refused);
}

// The server plays a proxy that, like Squid, keeps its connections. It connects to nothing.
class ScriptedProxy : public testing::Test {
 protected:
  ScriptedProxy() {
    proxy_.otherwise([](Exchange& exchange) {
      exchange.reply(exchange.request().method == "CONNECT" ? failure(403) : html("page"));
    });
    dns_.add("a.test", "127.0.0.2");
    settings_.fetch.proxy = "http://weft:hunter2@127.0.0.1:" + std::to_string(proxy_.port());
    settings_.fetch.dns_servers = {dns_.endpoint()};
    settings_.fetch.allow_addresses = {"127.0.0.2"};
  }

  static Reply own_page(int status) {
    return Reply{.status = status, .body = "You sent hunter2"}.with("X-Squid-Error", "ERR_ACCESS_DENIED 0");
  }

  void give_addresses(const std::string& name, const Strings& addresses, uint32_t ttl_seconds = 300) {
    dns_.on(name, [=](const DnsQuery& query) {
      std::vector<synthetic::DnsRecord> records;
      if (query.type != DnsType::a) return dns_answer(query, records);
      for (const std::string& address : addresses)
        records.push_back(address_record(name, Address::parse(address).value_or(Address()), ttl_seconds));
      return dns_answer(query, records);
    });
  }

  ScopedVariable no_proxy_{"no_proxy", "other.test"};
  DnsServer dns_;
  HttpServer proxy_;
  Settings settings_ = loopback_settings();
};

TEST_F(ScriptedProxy, GetsOneTunnelRequestAndThenRequestsInAbsoluteForm) {
  Client client(settings_);
  for (const char* url : {"http://a.test/1", "http://a.test/2?x"}) {
    Request request = get(url);
    request.keep_wire = true;
    const Response response = client.fetch(request);
    EXPECT_EQ(text_of(response), "page");
    EXPECT_EQ(response.address, Address::parse("127.0.0.2"));
    EXPECT_TRUE(response.wire_request.starts_with("GET /")) << response.wire_request;
    EXPECT_EQ(response.wire_request.find("Proxy"), std::string::npos) << response.wire_request;
    EXPECT_EQ(proxy_.log().back().header("Proxy-Authorization"), "Basic d2VmdDpodW50ZXIy");
    EXPECT_EQ(proxy_.log().back().header("Cache-Control"), "max-age=0");
  }
  EXPECT_EQ(targets(proxy_.log()), (Strings{"127.0.0.2:80", "http://a.test/1", "http://a.test/2?x"}));
  EXPECT_EQ(proxy_.connections(), 2);
}

TEST_F(ScriptedProxy, ForwardsNeitherHttpsNorAfterATunnelThatMerelyFailed) {
  proxy_.on("127.0.0.2:80", failure(503));
  Client client(settings_);
  EXPECT_EQ(client.fetch("https://a.test/").failure, Failure::proxy_refused);
  EXPECT_EQ(client.fetch("http://a.test/").failure, Failure::proxy_refused);
  EXPECT_EQ(targets(proxy_.log()), (Strings{"127.0.0.2:443", "127.0.0.2:80"}));
}

TEST_F(ScriptedProxy, GetsANameOnlyIfTheGuardAllowsAllItsAddresses) {
  settings_.fetch.allow_addresses = {"127.0.1.0/24"};
  give_addresses("two.test", {"127.0.1.1", "127.0.0.3"});
  give_addresses("five.test", {"127.0.1.1", "127.0.1.2", "127.0.1.3", "127.0.1.4", "127.0.0.3"});
  Client client(settings_);
  for (const char* url : {"http://a.test/", "http://two.test/", "http://five.test/"})
    EXPECT_EQ(client.fetch(url).failure, Failure::private_address) << url;
  EXPECT_EQ(targets(proxy_.log()), (Strings{"127.0.1.1:80", "127.0.1.1:80"}));
}

TEST_F(ScriptedProxy, AKeptConnectionDoesNotOutliveTheGuardsVerdict) {
  give_addresses("a.test", {"127.0.0.2"}, 1);
  Client client(settings_);
  EXPECT_EQ(text_of(client.fetch("http://a.test/")), "page");
  give_addresses("a.test", {"127.0.0.3"});
  client.run_for(std::chrono::milliseconds(1100));
  EXPECT_EQ(client.fetch("http://a.test/").failure, Failure::private_address);
}

TEST_F(ScriptedProxy, ItsOwnPagesDoNotPassForTheSites) {
  proxy_.on("http://a.test/denied", own_page(403));
  proxy_.on("http://a.test/down", own_page(503));
  proxy_.on("http://a.test/standard", failure(503).with("Proxy-Status", "p.test; error=dns_timeout"));
  proxy_.on("http://a.test/login", failure(407));
  proxy_.on("http://a.test/busy", failure(503).with("Proxy-Status", "p.test; received-status=503"));
  Client client(settings_);
  Request denied = get("http://a.test/denied");
  denied.keep_wire = true;
  const Response first = client.fetch(denied);
  EXPECT_EQ(text_of(first), "failed: the proxy answered 403 in place of the site");
  EXPECT_TRUE(first.wire_head.empty());
  EXPECT_EQ(client.fetch("http://a.test/busy").status, 503);

  // Once the site has answered, a rule against one URL must not cost the others.
  const Response later = client.fetch(denied);
  EXPECT_EQ(later.status, 403);
  EXPECT_EQ(text_of(later), "");
  EXPECT_EQ((later.wire_head + std::string(later.body.view())).find("hunter2"), std::string::npos);
  EXPECT_EQ(client.fetch("http://a.test/down").failure, Failure::proxy_refused);
  EXPECT_EQ(client.fetch("http://a.test/standard").failure, Failure::proxy_refused);
  EXPECT_EQ(client.fetch("http://a.test/login").error, "the proxy wants another user name or password");
}

TEST_F(ScriptedProxy, PassesOnARequestForARestWhoeverMadeIt) {
  proxy_.on("http://a.test/", own_page(503).with("Retry-After", "600"));
  EXPECT_EQ(Client(settings_).fetch("http://a.test/").retry_after, std::chrono::seconds(600));
}

TEST_F(ScriptedProxy, IsFoundInTheSearchDomain) {
  const ScopedVariable search("LOCALDOMAIN", "corp.test");
  dns_.add("proxy.corp.test", "127.0.0.1");
  settings_.fetch.proxy = "http://proxy:" + std::to_string(proxy_.port());
  EXPECT_EQ(text_of(Client(settings_).fetch("http://a.test/")), "page");
}

TEST_F(ScriptedProxy, ResolvesOutsideNamesAfterTheOneChangeThatTheErrorNames) {
  dns_.on("refused.test", [](const DnsQuery& query) { return dns_answer(query, {}, DnsCode::refused); });
  for (const char* url : {"http://unknown.test/", "http://refused.test/"}) {
    settings_.fetch.proxy_resolves = false;
    EXPECT_TRUE(Client(settings_).fetch(url).error.ends_with("set fetch.proxy_resolves=true")) << url;
    settings_.fetch.proxy_resolves = true;
    Client client(settings_);
    EXPECT_EQ(client.resolve(url).failure, Failure::none);
    const size_t queries = dns_.log().size();
    EXPECT_EQ(text_of(client.fetch(url)), "page");
    EXPECT_EQ(dns_.log().size(), queries) << url;
  }
}

TEST_F(ScriptedProxy, TheGuardJudgesWhatItCanWhenTheProxyResolves) {
  dns_.add("inner.test", "127.0.0.3");
  settings_.fetch.proxy_resolves = true;
  EXPECT_EQ(Client(settings_).fetch("http://inner.test/").failure, Failure::private_address);
  for (const char* scheme : {"http", "socks5h"}) {
    settings_.fetch.proxy = scheme + ("://127.0.0.1:" + std::to_string(proxy_.port()));
    Client client(settings_);
    for (const char* url :
         {"http://127.0.0.3/", "http://[::1]/", "http://localhost/", "http://a.localhost./"})
      EXPECT_EQ(client.fetch(url).failure, Failure::private_address) << scheme << " " << url;
    for (const char* url : {"http://intranet/", "http://intranet./", "http://db.internal/"})
      EXPECT_EQ(client.fetch(url).failure, Failure::no_such_host) << scheme << " " << url;
    EXPECT_NE(client.fetch("http://127.0.0.3../").failure, Failure::none) << scheme;
  }
  EXPECT_EQ(proxy_.connections(), 0);
}

}  // namespace
}  // namespace weft::test
