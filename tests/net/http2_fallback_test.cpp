#include <gtest/gtest.h>
#include <openssl/ssl.h>

#include "tests/net/client.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

// A server whose HTTP/1.1 works, and which plays a script when a client has chosen HTTP/2.
class BrokenHttp2 : public testing::Test {
 protected:
  // RFC 9113 7
  enum Code : char {
    no_error = 0,
    internal_error = 2,
    refused_stream = 7,
    cancel = 8,
    enhance_your_calm = 11
  };

  BrokenHttp2() {
    settings_.fetch.ca_file = authority_.ca_file();
    server_.on("/", html("page"));
  }

  static void configure(SSL_CTX* context) {
    SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    const auto choose_first = [](SSL*, const unsigned char** chosen, unsigned char* size,
                                 const unsigned char* offered, unsigned, void*) {
      *size = offered[0];
      *chosen = offered + 1;
      return SSL_TLSEXT_ERR_OK;
    };
    SSL_CTX_set_alpn_select_cb(context, choose_first, nullptr);
  }

  static std::string frame(char type, char flags, char stream, const std::string& payload) {
    return std::string{0, 0, static_cast<char>(payload.size()), type, flags, 0, 0, 0, stream} + payload;
  }
  static std::string head(const std::string& status) { return frame(1, 4, 1, "\x08\x03" + status); }
  static std::string data(const std::string& bytes) { return frame(0, 0, 1, bytes); }
  static std::string reset(Code code) { return frame(3, 0, 1, {0, 0, 0, code}); }
  static std::string goaway(char last, Code code) { return frame(7, 0, 0, {0, 0, 0, last, 0, 0, 0, code}); }

  // HTTP/2's preface reads as a request for "*", so the log has one entry for each such connection.
  void play(const std::string& frames, void (Exchange::*end)() = &Exchange::hang) {
    server_.on("*", [frames, end](Exchange& exchange) {
      exchange.write(frame(4, 0, 0, "") + frames);
      (exchange.*end)();
      exchange.hang();
    });
  }

  Authority authority_;
  Settings settings_ = loopback_settings();
  HttpServer server_{{.certificate = authority_.issue({"127.0.0.1"}), .configure_tls = configure}};
};

TEST_F(BrokenHttp2, AnyResetOrErrorMovesTheOriginToHttp1) {
  for (const std::string& frames :
       {reset(internal_error), reset(cancel), reset(no_error), head("200") + reset(internal_error),
        head("200") + data("pa") + reset(internal_error), goaway(1, internal_error),
        goaway(0, internal_error)}) {
    play(frames);
    const size_t earlier = server_.hits("*");
    Client client(settings_);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(text_of(client.fetch(server_.url())), "page");
    EXPECT_EQ(server_.hits("*"), earlier + 1);
  }
}

TEST_F(BrokenHttp2, SoDoEndlessRefusals) {
  for (const std::string& frames : {reset(refused_stream) + goaway(1, no_error), goaway(0, no_error)}) {
    play(frames);
    EXPECT_EQ(text_of(Client(settings_).fetch(server_.url())), "page");
  }
}

TEST_F(BrokenHttp2, SoDoesACloseInPlaceOfTheFirstAnswer) {
  play("", &Exchange::close);
  EXPECT_EQ(text_of(Client(settings_).fetch(server_.url())), "page");
}

TEST_F(BrokenHttp2, SoDoesARenegotiation) {
  server_.on("*", [](Exchange& exchange) {
    SSL_renegotiate(exchange.tls());
    SSL_do_handshake(exchange.tls());
    exchange.hang();
  });
  EXPECT_EQ(text_of(Client(settings_).fetch(server_.url())), "page");
}

TEST_F(BrokenHttp2, TheSecondRequestWaitsForTheHostsDelayAndItsAddress) {
  play(reset(internal_error));
  int turns = 0;
  Request request = get(server_.url());
  request.book_resend = [] { return 100ms; };
  request.hold_off = [&](const Address&) {
    ++turns;
    return Duration();
  };
  EXPECT_EQ(text_of(Client(settings_).fetch(request)), "page");
  const RequestLog log = server_.log();
  ASSERT_EQ(log.size(), 2);
  EXPECT_GE(log[1].arrived - log[0].arrived, 100ms);
  EXPECT_EQ(turns, 2);
}

TEST_F(BrokenHttp2, ThereIsNoSecondRequestWhileTheHostRests) {
  play(reset(internal_error));
  Request request = get(server_.url());
  request.book_resend = [] { return std::nullopt; };
  Client client(settings_);
  EXPECT_EQ(text_of(client.fetch(request)), "failed: the HTTP/2 stream ended with INTERNAL_ERROR");
  EXPECT_EQ(server_.log().size(), 1);
  EXPECT_EQ(text_of(client.fetch(request)), "page");
}

TEST_F(BrokenHttp2, AfterSilenceOrACallForCalmOnlyTheSchedulersRetryUsesHttp1) {
  for (const std::string& frames : {reset(enhance_your_calm), goaway(1, enhance_your_calm),
                                    head("429") + reset(internal_error), std::string()}) {
    play(frames);
    if (frames.empty()) settings_.fetch.timeout = 1s;
    const size_t earlier = server_.log().size();
    Client client(settings_);
    EXPECT_NE(client.fetch(server_.url()).failure, Failure::none);
    EXPECT_EQ(server_.log().size(), earlier + 1);
    EXPECT_EQ(text_of(client.fetch(server_.url())), "page");
  }
}

}  // namespace
}  // namespace weft::test
