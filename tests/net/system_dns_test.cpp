#include <gtest/gtest.h>

#include <fstream>

#include "engine/net/dns/resolver.hpp"
#include "tests/net/client.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {
namespace {

// A resolver on a machine whose resolv.conf and hosts file the test writes. Its DNS server is at 127.0.0.1.
class SystemDnsFiles : public testing::Test {
 protected:
  SystemDnsFiles() {
    write_file(system_.resolv_conf, "nameserver 127.0.0.1\n");
    resolver_.emplace(net::executor_of(loop_), FetchSettings(), system_);
  }
  ~SystemDnsFiles() override { loop_.shut_down(); }

  // The addresses with a space after each, or else the error.
  std::string resolve(const std::string& host) { return wait_for(resolver_->resolve(host)); }
  std::string search(const std::string& host) { return wait_for(resolver_->search(host)); }

  std::string wait_for(net::Awaitable<net::HostAddresses> lookup) {
    std::string text;
    loop_.post([&] { net::spawn(net::executor_of(loop_), describe(std::move(lookup), text)); });
    loop_.run();
    return text;
  }

  net::Awaitable<> describe(net::Awaitable<net::HostAddresses> lookup, std::string& text) {
    const net::HostAddresses found = co_await std::move(lookup);
    text = found.fault.error;
    for (const Address& address : found.addresses) text += address.str() + " ";
    loop_.stop();
  }

  uint16_t port() const { return std::stoi(dns_.endpoint().substr(dns_.endpoint().find(':') + 1)); }

  TempDir directory_;
  DnsServer dns_;
  net::SystemDns system_{net::HostsFile(directory_ / "hosts"), directory_ / "resolv.conf", port()};
  EventLoop loop_;
  std::optional<net::Resolver> resolver_;
};

TEST_F(SystemDnsFiles, TheHostsFileIsReadAsPeopleWriteIt) {
  write_file(directory_ / "hosts",
             "# 127.0.0.9 a.test\n\n::2 a.test\r\n  127.0.0.2\tA.Test  alias # b.test\n"
             "nonsense b.test\n127.0.0.9\n127.0.0.2 a.test\n127.0.0.3 c.test. a.test");
  EXPECT_EQ(resolve("a.test"), "127.0.0.2 127.0.0.3 ::2 ");
  EXPECT_EQ(resolve("alias."), "127.0.0.2 ");
  EXPECT_EQ(resolve("c.test"), "127.0.0.3 ");
  EXPECT_TRUE(dns_.log().empty());
  EXPECT_EQ(resolve("b.test"), "b.test was not found in DNS");
}

TEST_F(SystemDnsFiles, AChangeToTheHostsFileBeatsTheCache) {
  dns_.add("a.test", "127.0.0.2");
  EXPECT_EQ(resolve("a.test"), "127.0.0.2 ");
  write_file(directory_ / "hosts", "127.0.0.3 a.test\n");
  EXPECT_EQ(resolve("a.test"), "127.0.0.3 ");
  write_file(directory_ / "new", "127.0.0.4 a.test\n");
  std::filesystem::rename(directory_ / "new", directory_ / "hosts");
  EXPECT_EQ(resolve("a.test"), "127.0.0.4 ");
  std::filesystem::remove(directory_ / "hosts");
  EXPECT_EQ(resolve("a.test"), "127.0.0.2 ");
}

TEST_F(SystemDnsFiles, ALongHostsFileIsReadOnce) {
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "127.0.0.2 " + std::to_string(i) + ".test\n";
  write_file(directory_ / "hosts", text);
  const auto bytes_read = [] {
    std::string label;
    size_t bytes = 0;
    std::ifstream("/proc/thread-self/io") >> label >> bytes;
    return bytes;
  };
  const size_t before = bytes_read();
  if (before == 0) GTEST_SKIP() << "this kernel does not count what a thread reads";
  for (int i = 0; i < 20'000; i += 1000) EXPECT_EQ(resolve(std::to_string(i) + ".test"), "127.0.0.2 ");
  EXPECT_EQ((bytes_read() - before) / text.size(), 1);
}

TEST_F(SystemDnsFiles, ANewResolvConfIsUsedAndEmptiesTheCache) {
  EXPECT_EQ(resolve("a.test"), "a.test was not found in DNS");
  dns_.add("a.test", "127.0.0.2");
  write_file(system_.resolv_conf, "nameserver 127.0.0.200\n");
  EXPECT_TRUE(resolve("a.test").ends_with("the DNS server answers nothing else either"));
  write_file(directory_ / "vpn.conf", "nameserver 127.0.0.1\n");
  std::filesystem::remove(system_.resolv_conf);
  std::filesystem::create_symlink("vpn.conf", system_.resolv_conf);
  EXPECT_EQ(resolve("a.test"), "127.0.0.2 ");
}

TEST_F(SystemDnsFiles, AnOpenQueryMovesToTheNewServer) {
  const synthetic::Descriptor silent_server = synthetic::bind_socket(SOCK_DGRAM, "127.0.0.200", port());
  dns_.add("a.test", "127.0.0.2");
  write_file(system_.resolv_conf, "nameserver 127.0.0.200\n");
  std::jthread network_manager([&] {
    char byte = 0;
    recv(silent_server.get(), &byte, 1, 0);
    write_file(system_.resolv_conf, "nameserver 127.0.0.1\n");
  });
  EXPECT_EQ(resolve("a.test"), "127.0.0.2 ");
}

TEST_F(SystemDnsFiles, OnlyANameOfTheUsersIsCompletedByTheSearchDomains) {
  dns_.add("proxy.corp.test", "127.0.0.2");
  dns_.add("proxy.egress.corp.test", "127.0.0.3");
  dns_.add("gateway", "127.0.0.4");
  write_file(system_.resolv_conf, "nameserver 127.0.0.1\nsearch other.test corp.test .\n");
  EXPECT_EQ(search("proxy"), "127.0.0.2 ");
  EXPECT_EQ(resolve("proxy"), "proxy was not found in DNS");
  EXPECT_EQ(search("proxy"), "127.0.0.2 ");
  EXPECT_EQ(search("proxy.egress"), "127.0.0.3 ");
  EXPECT_EQ(search("gateway"), "127.0.0.4 ");
}

}  // namespace
}  // namespace weft::test
