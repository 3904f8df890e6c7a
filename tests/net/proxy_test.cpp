#include "engine/net/proxy/proxy.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "tests/net/client.hpp"
#include "tests/net/raw_server.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using Variables = std::map<std::string, std::string>;

// The host and port of the proxy that `url` takes, or "direct".
std::string route(const Variables& variables, std::string_view url,
                  const std::optional<std::string>& setting = {}) {
  const net::ProxyRules rules(setting, [&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  });
  const net::Proxy* proxy = rules.choose(UrlView(url), Address::parse(UrlView(url).host()));
  return proxy != nullptr ? proxy->host + ":" + std::to_string(proxy->port) : "direct";
}

TEST(ProxyRules, TakeTheSettingBeforeTheEnvironment) {
  const Variables variables = {
      {"http_proxy", "p.test:1"}, {"HTTPS_PROXY", ""}, {"ALL_PROXY", " SOCKS5://S.test/ "}};
  EXPECT_EQ(route(variables, "http://a.test/"), "p.test:1");
  EXPECT_EQ(route(variables, "https://a.test/"), "s.test:1080");
  EXPECT_EQ(route(variables, "https://a.test/", "socks5://u:p@[::1]:80"), "[::1]:80");
  EXPECT_EQ(route(variables, "https://a.test/", ""), "direct");
  EXPECT_EQ(route({}, "https://a.test/"), "direct");
}

TEST(ProxyRules, HonourNoProxy) {
  const Variables variables = {{"all_proxy", "p.test:1"},
                               {"NO_PROXY", "A.test, .b.test *.c.test,d.test:8080,10.0.0.0/8,,::2"}};
  for (const char* url : {"http://a.test/", "http://x.a.test/", "http://b.test/", "http://x.c.test/",
                          "http://d.test:8080/", "http://10.1.1.1/", "http://[::2]/"}) {
    EXPECT_EQ(route(variables, url), "direct") << url;
  }
  for (const char* url : {"http://xa.test/", "http://d.test/", "http://192.0.2.1/"})
    EXPECT_EQ(route(variables, url), "p.test:1") << url;
  EXPECT_EQ(route({{"no_proxy", "*"}}, "http://a.test/", "p.test"), "direct");
}

TEST(ProxyRules, TheEnvironmentDoesNotSendLoopbackToAnotherMachine) {
  EXPECT_EQ(route({{"http_proxy", "p.test:1"}}, "http://127.0.0.1/"), "direct");
  EXPECT_EQ(route({{"http_proxy", "localhost:1"}}, "http://127.0.0.1/"), "localhost:1");
  EXPECT_EQ(route({}, "http://127.0.0.1/", "p.test:1"), "p.test:1");
}

TEST(ProxyRules, RefuseAnUnusableProxyWithoutQuotingIt) {
  for (const char* text :
       {"ftp://u:hunter2@p.test", "https://u:hunter2@p.test", "u:hunter2@p.test:x", "u:hunter2@"}) {
    try {
      route({{"https_proxy", text}}, "http://a.test/");
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with("https_proxy: "));
      EXPECT_EQ(std::string_view(error.what()).find("hunter2"), std::string::npos);
    }
  }
}

// Against a real tinyproxy or microsocks, with the user "weft" and the password "hunter2".
class Proxied : public testing::TestWithParam<std::string> {
 protected:
  Proxied() {
    const std::string port = std::to_string(port_.number());
    write_file(directory_ / "conf", "Port " + port + "\nListen 127.0.0.1\nBasicAuth weft hunter2\n");
    proxy_.emplace(GetParam() == "http"
                       ? Strings{"tinyproxy", "-d", "-c", directory_ / "conf"}
                       : Strings{"microsocks", "-i", "127.0.0.1", "-p", port, "-u", "weft", "-P", "hunter2"});
    proxy_->wait_until_listening("127.0.0.1", port_.number());
    dns_.add("a.test", "127.0.0.2");
    settings_.fetch.proxy = proxy_url("weft:hunter%32");
    settings_.fetch.dns_servers = {dns_.endpoint()};
    settings_.fetch.allow_addresses = {"127.0.0.2"};  // Not the proxy's own.
    settings_.fetch.ca_file = authority_.ca_file();
    server_.on("/", html("page"));
  }

  std::string proxy_url(const std::string& credentials) const {
    return GetParam() + "://" + credentials + "@127.0.0.1:" + std::to_string(port_.number());
  }
  bool proxy_connected_to(const std::string& text) {
    return eventually([&] { return (proxy_->out() + proxy_->err()).find(text) != std::string::npos; });
  }

  ScopedVariable no_proxy_{"no_proxy", "other.test"};
  TempDir directory_;
  ReservedPort port_;
  std::optional<Process> proxy_;
  Authority authority_;
  DnsServer dns_;
  HttpServer server_{{.address = "127.0.0.2"}};
  Settings settings_ = loopback_settings();
};

INSTANTIATE_TEST_SUITE_P(, Proxied, testing::Values("http", "socks5"),
                         [](const auto& each) { return each.param; });

TEST_P(Proxied, TunnelsToTheCheckedAddressAndKeepsTheConnection) {
  HttpServer secure({.address = "127.0.0.2", .certificate = authority_.issue({"a.test"})});
  secure.on("/", html("page"));
  Client client(settings_);
  for (HttpServer* server : {&server_, &secure, &server_, &secure}) {
    Request request = get(server->url("a.test", "/"));
    request.keep_wire = true;
    const Response response = client.fetch(request);
    ASSERT_EQ(text_of(response), "page");
    EXPECT_EQ(response.address, Address::parse("127.0.0.2"));
    EXPECT_EQ(response.wire_request.find("Proxy"), std::string::npos);
    EXPECT_FALSE(server->log().back().header("Proxy-Authorization"));
    EXPECT_EQ(server->log().back().host, "a.test");
    EXPECT_EQ(server->connections(), 1);
    EXPECT_TRUE(proxy_connected_to("127.0.0.2:" + std::to_string(server->port())));
  }
}

TEST_P(Proxied, IsTakenFromTheEnvironment) {
  const ScopedVariable variable("http_proxy", proxy_url("weft:hunter2"));
  settings_.fetch.proxy.reset();
  ASSERT_EQ(text_of(Client(settings_).fetch(server_.url())), "page");
  EXPECT_TRUE(proxy_connected_to("127.0.0.2:" + std::to_string(server_.port())));
}

TEST_P(Proxied, TheGuardStillHolds) {
  settings_.fetch.allow_addresses.clear();
  Client client(settings_);
  EXPECT_EQ(client.fetch(server_.url("a.test", "/")).failure, Failure::private_address);
  EXPECT_EQ(client.fetch(server_.url()).failure, Failure::private_address);
  EXPECT_EQ(client.fetch(server_.url("unknown.test", "/")).failure, Failure::no_such_host);
  EXPECT_EQ(server_.connections(), 0);
}

TEST_P(Proxied, NamesEachFailureWithoutTheCredentials) {
  const ReservedPort closed("127.0.0.2");
  EXPECT_EQ(Client(settings_).fetch("http://a.test:" + std::to_string(closed.number()) + "/").failure,
            Failure::proxy_refused);
  settings_.fetch.proxy = proxy_url("weft:swordfish");
  const Response refused = Client(settings_).fetch(server_.url());
  EXPECT_EQ(refused.failure, Failure::proxy_refused);
  EXPECT_EQ(refused.error, "the proxy wants another user name or password");
  proxy_.reset();
  const Response down = Client(settings_).fetch(server_.url());
  EXPECT_EQ(down.failure, Failure::proxy_down);
  EXPECT_EQ(down.error.find("swordfish"), std::string::npos);
  EXPECT_EQ(server_.connections(), 0);
}

TEST_P(Proxied, NoProxyGoesDirect) {
  const ScopedVariable bypass("no_proxy", "a.test");
  proxy_.reset();
  EXPECT_EQ(text_of(Client(settings_).fetch(server_.url("a.test", "/"))), "page");
}

TEST(ProxyNames, AreLeftToTheProxyWhenTheGuardIsOff) {
  const DnsServer dns;
  HttpServer proxy;
  proxy.otherwise([](Exchange& exchange) {
    const bool tunnelled = exchange.request().method != "CONNECT";
    exchange.write(tunnelled ? html("page").head() + "page" : "HTTP/1.0 200 OK\r\n\r\n");
  });
  const ScopedVariable no_proxy("no_proxy", "other.test");
  Settings settings = loopback_settings();
  settings.fetch.dns_servers = {dns.endpoint()};
  settings.fetch.proxy = proxy.url();
  EXPECT_EQ(Client(settings).fetch("http://inside.test/").failure, Failure::no_such_host);
  EXPECT_EQ(proxy.connections(), 0);

  settings.fetch.allow_addresses = {"::/0"};
  Client client(settings);
  EXPECT_FALSE(client.resolve("http://inside.test/").address);
  EXPECT_EQ(text_of(client.fetch("http://inside.test/")), "page");
  EXPECT_EQ(proxy.log().at(0).target, "inside.test:80");
}

TEST(ProxyFaults, ASilentOrConfusedProxyEndsAsANamedFailure) {
  const ScopedVariable no_proxy("no_proxy", "other.test");
  const std::vector<std::tuple<std::string, std::string, Failure>> cases = {
      {"http", "", Failure::connect_timeout},
      {"socks5", "", Failure::connect_timeout},
      {"http", "SSH-2.0-OpenSSH\r\n", Failure::proxy_down},
      {"socks5", "HTTP/1.1 400 Bad Request\r\n\r\n", Failure::proxy_down},
      {"http", "HTTP/1.1 200 OK\r\nA: " + std::string(20'000, 'a'), Failure::proxy_refused},
  };
  for (const auto& [scheme, bytes, failure] : cases) {
    const RawServer proxy(bytes);
    Settings settings = loopback_settings();
    settings.fetch.proxy = scheme + "://" + proxy.endpoint();
    if (bytes.empty()) settings.fetch.timeout = 500ms;
    EXPECT_EQ(Client(settings).fetch("http://" + proxy.endpoint() + "/").failure, failure)
        << scheme << bytes.substr(0, 20);
  }
}

}  // namespace
}  // namespace weft::test
