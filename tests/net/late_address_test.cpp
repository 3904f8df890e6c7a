#include <gtest/gtest.h>

#include "core/error.hpp"
#include "tests/net/client.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

// a.test has the addresses 127.0.0.1 and ::1, and only the second serves it. The AAAA answer comes well after
// the resolver has gone ahead without it.
class LateAddress : public testing::Test {
 protected:
  void SetUp() override {
    try {
      server_.emplace(HttpServerOptions{.address = "::1", .port = refusing_.number()});
    } catch (const Error&) {
      GTEST_SKIP() << "this machine has no IPv6 loopback";
    }
    server_->on("/", html("page"));
    url_ = server_->url("a.test", "/");
    settings_.fetch.dns_servers = {dns_.endpoint()};
    answer_late("::1");
  }

  void answer_late(const std::string& ipv6) {
    dns_.on("a.test", [ipv6](const DnsQuery& query) {
      if (query.type == DnsType::aaaa) std::this_thread::sleep_for(150ms);
      const auto address = Address::parse(query.type == DnsType::a ? "127.0.0.1" : ipv6);
      return address ? dns_answer(query, {address_record(query.name, *address)}) : dns_answer(query, {});
    });
  }

  ReservedPort refusing_;
  std::optional<HttpServer> server_;
  std::string url_;
  DnsServer dns_;
  Settings settings_ = loopback_settings();
};

TEST_F(LateAddress, IsWaitedForWhenTheOthersHaveFailed) {
  EXPECT_EQ(text_of(Client(settings_).fetch(url_)), "page");
}

TEST_F(LateAddress, IsWaitedForWhenTheOthersComeFromTheCache) {
  Client client(settings_);
  EXPECT_EQ(client.resolve(url_).address, Address::parse("127.0.0.1"));
  EXPECT_EQ(text_of(client.fetch(url_)), "page");
}

TEST_F(LateAddress, JoinsAnAttemptThatHangs) {
  // A listener whose backlog is full drops connection attempts.
  const synthetic::Descriptor hole = synthetic::bind_socket(SOCK_STREAM, "127.0.0.1", refusing_.number());
  listen(hole.get(), 0);
  ASSERT_TRUE(synthetic::is_listening("127.0.0.1", refusing_.number()));
  EXPECT_EQ(text_of(Client(settings_).fetch(url_)), "page");
}

TEST_F(LateAddress, IsOfferedToAProxyThatCannotReachTheOthers) {
  HttpServer proxy;
  proxy.otherwise([](Exchange& exchange) { exchange.reply(failure(503)); });
  settings_.fetch.proxy = proxy.url("");
  const ScopedVariable no_exceptions("no_proxy", "other.test");
  EXPECT_EQ(Client(settings_).fetch("https://a.test/").failure, Failure::proxy_refused);
  EXPECT_EQ(proxy.hits("127.0.0.1:443"), 1);
  EXPECT_EQ(proxy.hits("[::1]:443"), 1);
}

TEST_F(LateAddress, IsJudgedByTheGuard) {
  settings_.fetch.allow_addresses = {"127.0.0.1"};
  EXPECT_EQ(Client(settings_).fetch(url_).failure, Failure::refused);
  EXPECT_EQ(server_->connections(), 0);
  settings_.fetch.allow_addresses = {"::1"};
  EXPECT_EQ(text_of(Client(settings_).fetch(url_)), "page");
}

TEST_F(LateAddress, IsJudgedBeforeAProxyIsGivenTheName) {
  HttpServer proxy;
  proxy.otherwise([](Exchange& exchange) { exchange.reply(failure(403)); });
  settings_.fetch.proxy = proxy.url("");
  settings_.fetch.allow_addresses = {"127.0.0.1"};
  const ScopedVariable no_exceptions("no_proxy", "other.test");
  EXPECT_EQ(Client(settings_).fetch("http://a.test/").failure, Failure::private_address);
  EXPECT_EQ(targets(proxy.log()), Strings{"127.0.0.1:80"});
}

TEST_F(LateAddress, AnEmptyAnswerLeavesTheFirstFailure) {
  answer_late("");
  EXPECT_EQ(Client(settings_).fetch(url_).failure, Failure::refused);
}

}  // namespace
}  // namespace weft::test
