#include <gtest/gtest.h>
#include <openssl/ssl.h>

#include "tests/net/client.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

// A TLS 1.2 server that starts a new handshake once it has read a request.
class Renegotiation : public testing::Test {
 protected:
  Renegotiation() { settings_.fetch.ca_file = authority_.ca_file(); }

  static void configure(SSL_CTX* context) {
    SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION);
  }

  // Returns whether the client went through with it.
  static bool renegotiate(const Exchange& exchange) {
    SSL* tls = exchange.tls();
    if (SSL_renegotiate(tls) != 1 || SSL_do_handshake(tls) != 1) return false;
    SSL_clear_mode(tls, SSL_MODE_AUTO_RETRY);  // The read then returns when the handshake is over.
    char byte = 0;
    const bool done = SSL_get_error(tls, SSL_peek(tls, &byte, 1)) == SSL_ERROR_WANT_READ;
    SSL_set_mode(tls, SSL_MODE_AUTO_RETRY);
    return done && SSL_renegotiate_pending(tls) == 0;
  }

  // The server calls `prepare`, renegotiates, and sends a page if that worked.
  Response fetch_after(const std::function<void(SSL*)>& prepare) {
    server_.on("/", [prepare](Exchange& exchange) {
      prepare(exchange.tls());
      if (renegotiate(exchange)) exchange.reply(html("page"));
      exchange.drop();
    });
    return Client(settings_).fetch(server_.url());
  }

  Authority authority_;
  Settings settings_ = loopback_settings();
  HttpServer server_{{.certificate = authority_.issue({"127.0.0.1"}), .configure_tls = configure}};
};

TEST_F(Renegotiation, IsFollowedBeforeAndWithinAResponse) {
  server_.on("/", [](Exchange& exchange) {
    EXPECT_TRUE(renegotiate(exchange));
    exchange.write("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\npa");
    EXPECT_TRUE(renegotiate(exchange));
    exchange.write("ge");
  });
  Client client(settings_);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(text_of(client.fetch(server_.url())), "page");
  EXPECT_EQ(server_.connections(), 1);
}

TEST_F(Renegotiation, AServerThatDoesItForEveryRequestIsStillCrawled) {
  server_.on("/", [](Exchange& exchange) {
    if (!renegotiate(exchange)) return exchange.drop();
    exchange.reply(html("page"));
  });
  Client client(settings_);
  for (int i = 0; i < 12; ++i) EXPECT_EQ(text_of(client.fetch(server_.url())), "page");
}

TEST_F(Renegotiation, AnOptionalClientCertificateIsLeftOutAndARequiredOneIsNamed) {
  EXPECT_EQ(text_of(fetch_after([](SSL* tls) { SSL_set_verify(tls, SSL_VERIFY_PEER, nullptr); })), "page");
  const Response response = fetch_after(
      [](SSL* tls) { SSL_set_verify(tls, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr); });
  EXPECT_TRUE(response.error.starts_with("the TLS renegotiation failed: ")) << response.error;
}

TEST_F(Renegotiation, TheNewCertificateIsChecked) {
  const Certificate other = authority_.issue({"b.test"});
  EXPECT_EQ(text_of(fetch_after([other](SSL* tls) { other.present_on(tls); })),
            "failed: the certificate of 127.0.0.1 is not valid: IP address mismatch");
}

TEST_F(Renegotiation, AnEndlessSeriesIsCutOffAndNamed) {
  server_.on("/", [](Exchange& exchange) {
    while (renegotiate(exchange)) continue;
    exchange.drop();
  });
  EXPECT_EQ(text_of(Client(settings_).fetch(server_.url())),
            "failed: the server asked to renegotiate TLS too often");
}

}  // namespace
}  // namespace weft::test
