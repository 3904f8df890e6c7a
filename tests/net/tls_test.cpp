#include <fmt/core.h>
#include <gtest/gtest.h>
#include <openssl/ssl.h>

#include <list>

#include "core/error.hpp"
#include "tests/net/client.hpp"
#include "tests/net/raw_server.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/nginx.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

class Tls : public testing::Test {
 protected:
  Tls() {
    dns_.add("*", "127.0.0.1");
    settings_.fetch.dns_servers = {dns_.endpoint()};
    settings_.fetch.ca_file = authority_.ca_file();
  }

  HttpServer& serve(const Certificate& certificate, std::function<void(SSL_CTX*)> configure = {}) {
    HttpServer& server = servers_.emplace_back(
        HttpServerOptions{.certificate = certificate, .configure_tls = std::move(configure)});
    server.on("/", Reply{.body = "page", .close = true});
    return server;
  }

  Response fetch(const std::string& url) { return Client(settings_).fetch(url); }

  Authority authority_;
  Certificate leaf_ = authority_.issue({"a.test", "*.b.test", "127.0.0.1"});
  DnsServer dns_;
  Settings settings_ = loopback_settings();
  std::list<HttpServer> servers_;
};

void only_tls_1_2(SSL_CTX* context) { SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION); }

TEST_F(Tls, SendsTheBareHostNameAndNoneForAnAddress) {
  HttpServer& server = serve(leaf_);
  for (const auto& [host, name] :
       Headers{{"a.test", "a.test"}, {"a.test.", "a.test"}, {"x.b.test", "x.b.test"}, {"127.0.0.1", ""}}) {
    EXPECT_EQ(text_of(fetch(server.url(host, "/"))), "page");
    EXPECT_EQ(server.log().back().server_name, name);
  }
}

TEST_F(Tls, ARememberedChainIsStillCheckedForItsName) {
  HttpServer& server = serve(leaf_);
  Client client(settings_);
  EXPECT_EQ(text_of(client.fetch(server.url("a.test", "/"))), "page");
  for (const char* host : {"c.test", "b.test", "x.y.b.test", "x.a.test"}) {
    const Response response = client.fetch(server.url(host, "/"));
    EXPECT_EQ(response.failure, Failure::tls_certificate) << host;
    EXPECT_NE(response.error.find("mismatch"), std::string::npos) << response.error;
  }
  EXPECT_EQ(server.log().size(), 1);
  EXPECT_GT(client.context().handshake_cpu_time(), 0s);
}

TEST_F(Tls, AWildcardStandsForAnyOneLabel) {
  HttpServer& server =
      serve(authority_.issue({"*.a.test", "*.my_zone.test", "x_y.c.test", "f*.d.test", "*.test"}));
  Client client(settings_);
  for (const char* host : {"foo_bar.a.test", "_x.a.test.", "-x-.a.test", "www.my_zone.test", "x_y.c.test"})
    EXPECT_EQ(text_of(client.fetch(server.url(host, "/"))), "page") << host;
  for (const char* host :
       {"x.foo_bar.a.test", "foo_bar.x.a.test", "x_z.c.test", "f_x.d.test", "a_b.test", "a_b"})
    EXPECT_EQ(client.fetch(server.url(host, "/")).failure, Failure::tls_certificate) << host;
}

TEST_F(Tls, ACommonNameCountsButNotAsAWildcard) {
  for (const std::string name : {"www.a.test", "*.a.test"}) {
    HttpServer& server = serve(authority_.root().issue_by_common_name(name));
    EXPECT_EQ(Client(settings_).fetch(server.url("www.a.test", "/")).failure,
              name[0] == '*' ? Failure::tls_certificate : Failure::none);
  }
}

TEST_F(Tls, NamesAnErrorThatComesAfterTheHandshake) {
  HttpServer& server = serve(leaf_);
  server.on("/", [](Exchange& exchange) {
    // These bytes go past TLS, so they are a record that cannot be decrypted.
    const std::string record = std::string("\x17\3\3\0\x20", 5) + std::string(32, 'x');
    send(SSL_get_fd(exchange.tls()), record.data(), record.size(), MSG_NOSIGNAL);
  });
  const Response response = fetch(server.url());
  EXPECT_TRUE(response.error.starts_with("the TLS connection failed: ")) << response.error;
}

TEST_F(Tls, RefusesBadCertificatesEveryTime) {
  const Certificate expired_issuer = authority_.root().issue_intermediate("old", {-20h, -10h});
  const std::vector<std::pair<Certificate, std::string>> cases = {
      {authority_.issue_expired({"127.0.0.1"}), "expired"},
      {expired_issuer.issue_leaf({"127.0.0.1"}), "expired"},
      {authority_.issue({"127.0.0.2"}), "mismatch"},
      {Certificate::root("stranger").issue_leaf({"127.0.0.1"}), "unknown issuer"},
      {leaf_.issue_leaf({"127.0.0.1"}), "certificate"},
      {leaf_.without_chain(), "intermediate"},
  };
  Client client(settings_);
  for (const auto& [certificate, words] : cases) {
    HttpServer& server = serve(certificate);
    for (int i = 0; i < 2; ++i) {
      const Response response = client.fetch(server.url());
      EXPECT_EQ(response.failure, Failure::tls_certificate) << words;
      EXPECT_NE(response.error.find(words), std::string::npos) << response.error;
    }
    EXPECT_TRUE(server.log().empty());
  }
}

TEST_F(Tls, TheCaFileCanSupplyAMissingIntermediate) {
  const TempDir directory;
  settings_.fetch.ca_file = directory / "extra.pem";
  EXPECT_THROW(Client{settings_}, UsageError);
  write_file(settings_.fetch.ca_file, "no certificate");
  EXPECT_THROW(Client{settings_}, UsageError);
  write_file(settings_.fetch.ca_file, "\xEF\xBB\xBF" + authority_.intermediate().pem());
  EXPECT_EQ(text_of(fetch(serve(leaf_.without_chain()).url())), "page");
}

TEST_F(Tls, FindsSystemRootsInTheHashedDirectoryOrTheBundle) {
  settings_.fetch.ca_file.clear();
  HttpServer& server = serve(leaf_);
  EXPECT_EQ(fetch(server.url()).failure, Failure::tls_certificate);
  {
    const ScopedVariable bundle("SSL_CERT_FILE", authority_.ca_file());
    EXPECT_EQ(text_of(fetch(server.url())), "page");
  }
  const std::filesystem::path directory = authority_.ca_file().parent_path();
  ASSERT_EQ(run({"openssl", "rehash", directory}).status, 0);
  const ScopedVariable hashed("SSL_CERT_DIR", directory);
  EXPECT_EQ(text_of(fetch(server.url())), "page");
}

TEST_F(Tls, TakesEveryCommonKindOfKeyAndCipher) {
  const std::vector<std::pair<Strings, std::string>> cases = {
      {{"rsa:2048"}, "ssl_protocols TLSv1.3; ssl_ecdh_curve secp384r1;"},
      {{"rsa:2048"}, "ssl_protocols TLSv1.2; ssl_ciphers ECDHE-RSA-AES128-SHA;"},
      {{"rsa:2048"}, "ssl_protocols TLSv1.2; ssl_ciphers AES256-GCM-SHA384;"},
      {{"rsa-pss", "-pkeyopt", "rsa_keygen_bits:2048"}, "ssl_protocols TLSv1.3;"},
      {{"ec", "-pkeyopt", "ec_paramgen_curve:P-384"},
       "ssl_protocols TLSv1.2; ssl_ciphers ECDHE-ECDSA-CHACHA20-POLY1305;"},
      {{"ed25519"}, "ssl_protocols TLSv1.3; ssl_ecdh_curve prime256v1;"},
  };
  const TempDir directory;
  const std::string file = settings_.fetch.ca_file = directory / "self-signed.pem";
  for (const auto& [key, directives] : cases) {
    Strings command = {"openssl", "req", "-x509",   "-nodes",      "-subj",  "/CN=a.test",
                       "-out",    file,  "-keyout", file + ".key", "-newkey"};
    command.insert(command.end(), key.begin(), key.end());
    ASSERT_EQ(run(command).status, 0);
    const Nginx nginx({.servers = fmt::format("server {{ listen 127.0.0.1:@PORT@ ssl; ssl_certificate {0}; "
                                              "ssl_certificate_key {0}.key; {1} return 200 page; }}",
                                              file, directives)});
    EXPECT_EQ(text_of(fetch(fmt::format("https://a.test:{}/", nginx.port()))), "page")
        << key[0] << " " << directives;
  }
}

TEST_F(Tls, ResumesSessionsWithTheSameOriginOnly) {
  for (HttpServer* server : {&serve(leaf_), &serve(leaf_, only_tls_1_2)}) {
    Client client(settings_);
    for (const char* host : {"a.test", "a.test", "a.test", "x.b.test"}) {
      EXPECT_EQ(text_of(client.fetch(server->url(host, "/"))), "page");
    }
    std::vector<bool> resumed;
    for (const LoggedRequest& request : server->log()) resumed.push_back(request.tls_resumed);
    EXPECT_EQ(resumed, std::vector({false, true, true, false}));
  }
}

TEST_F(Tls, FlagsOnlyAnUnframedBodyThatEndsWithoutCloseNotify) {
  struct Case {
    std::string rest;
    void (Exchange::*end)();
    bool unclean;
  };
  HttpServer& server = serve(leaf_);
  for (const Case& each : std::vector<Case>{
           {"\r\npage", &Exchange::drop, true},
           {"\r\npage", &Exchange::close, false},
           {"Content-Length: 4\r\n\r\npage", &Exchange::drop, false},
           {"Transfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n", &Exchange::drop, false},
           {"Connection: close\r\nContent-Length: 4\r\n\r\npage", &Exchange::hang, false},
       }) {
    server.on("/", [each](Exchange& exchange) {
      exchange.write("HTTP/1.1 200 OK\r\n" + each.rest);
      (exchange.*each.end)();
    });
    const Response response = fetch(server.url());
    EXPECT_EQ(text_of(response), "page") << each.rest;
    EXPECT_EQ(response.unclean_close, each.unclean) << each.rest;
  }
}

TEST_F(Tls, KeepsAConnectionAcrossLargeBodiesAndRests) {
  HttpServer& server = serve(leaf_);
  std::string body;
  for (int i = 0; body.size() < 3'000'000; ++i) body += std::to_string(i);
  server.on("/", html(body));
  Client client(settings_);
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(text_of(client.fetch(server.url())) == body);
    client.run_for(10ms);
  }
  EXPECT_EQ(server.connections(), 1);
}

// OpenSSL's server always supports RFC 5746, so this one is played from a script: its ServerHello has no
// extensions. A client that insists on them sends an alert at once; ours goes on, and waits for the rest.
TEST_F(Tls, GoesOnWithAServerThatLacksSecureRenegotiation) {
  using namespace std::string_literals;
  const RawServer server("\x16\3\3\0\x2A\2\0\0\x26\3\3"s + std::string(32, 'r') + "\0\xC0\x2F\0"s);
  settings_.fetch.timeout = 3s;
  EXPECT_EQ(text_of(fetch("https://" + server.endpoint() + "/")), "failed: the TLS handshake timed out");
}

TEST_F(Tls, NamesAServerThatDoesNotSpeakIt) {
  const RawServer server("HTTP/1.1 400 Bad Request\r\n\r\n");
  EXPECT_EQ(fetch("https://" + server.endpoint() + "/").failure, Failure::tls_handshake);
}

}  // namespace
}  // namespace weft::test
