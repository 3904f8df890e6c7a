#include <gtest/gtest.h>
#include <openssl/ssl.h>

#include <set>

#include "tests/net/client.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/nginx.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

class Http2 : public testing::Test {
 protected:
  Http2() { settings_.fetch.ca_file = authority_.ca_file(); }

  Nginx& serve(const std::string& directives = "", bool http2 = true) {
    Nginx& nginx = nginx_.emplace(NginxOptions{
        .servers =
            "server { @LISTEN@ root @ROOT@; location /echo { return 200 $request_uri; } " + directives + " }",
        .certificate = authority_.issue({"127.0.0.1"}),
        .http2 = http2});
    write_file(nginx.root() / "large", large_);
    return nginx;
  }

  static void expect_echoes(Client& client, const Nginx& nginx, int count) {
    std::vector<Request> requests;
    requests.reserve(count);
    for (int i = 0; i < count; ++i) requests.push_back(get(nginx.url("/echo" + std::to_string(i))));
    const std::vector<Response> responses = client.fetch_all(requests);
    for (int i = 0; i < count; ++i) EXPECT_EQ(text_of(responses[i]), "/echo" + std::to_string(i));
  }

  // Stops the server, and checks that all requests used `version`.
  static size_t connections_used(Nginx& nginx, std::string_view version = "HTTP/2.0") {
    nginx.stop();
    std::set<uint64_t> connections;
    for (const LoggedRequest& request : nginx.log()) {
      EXPECT_EQ(request.version, version);
      connections.insert(request.connection);
    }
    return connections.size();
  }

  Authority authority_;
  Settings settings_ = loopback_settings();
  std::string large_ = std::string(3'000'000, 'x') + "end";
  std::optional<Nginx> nginx_;
};

TEST_F(Http2, ConcurrentRequestsShareOneConnection) {
  Nginx& nginx = serve();
  Client client(settings_);
  expect_echoes(client, nginx, 50);
  for (const Response& response : client.fetch_all(std::vector(8, get(nginx.url("/large"))))) {
    EXPECT_TRUE(text_of(response) == large_) << response.error;
  }
  EXPECT_EQ(connections_used(nginx), 1);
}

TEST_F(Http2, IsNotUsedUnlessBothSidesWantIt) {
  for (const bool ours : {true, false}) {
    settings_.fetch.http2 = ours;
    Nginx& nginx = serve("", !ours);
    Client client(settings_);
    expect_echoes(client, nginx, 5);
    EXPECT_GE(connections_used(nginx, "HTTP/1.1"), 1);
  }
}

TEST_F(Http2, RequestsCutOffByGoawayOrAStreamLimitAreSentAgain) {
  for (const char* limit :
       {"keepalive_requests 3;", "http2_max_concurrent_streams 2;", "keepalive_requests 1;"}) {
    Nginx& nginx = serve(limit);
    Client client(settings_);
    expect_echoes(client, nginx, 30);
    expect_echoes(client, nginx, 30);
    connections_used(nginx);
    EXPECT_EQ(nginx.log().size(), 60) << limit;
  }
}

TEST_F(Http2, SurvivesARestartOfTheServerBetweenRequests) {
  Nginx& nginx = serve();
  Client client(settings_);
  expect_echoes(client, nginx, 3);
  nginx.stop();
  nginx.start();
  expect_echoes(client, nginx, 3);
}

TEST_F(Http2, CapsDeclinesAndTimesOutOneStreamWithoutHarmToOthers) {
  Nginx& nginx = serve("location /slow { alias @ROOT@/large; limit_rate 20k; }");
  settings_.fetch.timeout = 5s;
  std::vector requests(3, get(nginx.url("/large")));
  requests[0].max_body_bytes = 1000;
  requests[1].wants_body = [](const Response& head) { return head.status != 200; };
  requests[2].url = nginx.url("/slow");
  Client client(settings_);
  const std::vector<Response> responses = client.fetch_all(requests);
  EXPECT_TRUE(responses[0].body_capped);
  EXPECT_EQ(text_of(responses[0]), large_.substr(0, 1000));
  EXPECT_TRUE(responses[1].body_declined);
  EXPECT_EQ(text_of(responses[1]), "");
  EXPECT_EQ(responses[2].failure, Failure::timeout);
  expect_echoes(client, nginx, 1);
  EXPECT_EQ(connections_used(nginx), 1);
}

TEST_F(Http2, DestroyingTheFetcherAbandonsOpenStreams) {
  Nginx& nginx = serve("location /slow { alias @ROOT@/large; limit_rate 20k; }");
  const auto token = std::make_shared<int>();
  {
    Client client(settings_);
    for (int i = 0; i < 3; ++i)
      client.fetcher().fetch(get(nginx.url("/slow")), [token](Response) { ADD_FAILURE(); });
    expect_echoes(client, nginx, 1);
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Http2, HeadersCookiesAndWireBytesAreAsInHttp1) {
  Nginx& nginx =
      serve("location = /go { add_header Set-Cookie a=1; add_header X-Robots-Tag none; return 302 /echo; }");
  Client client(settings_);
  Request request = get(nginx.url("/go"));
  request.keep_wire = true;
  const Response response = client.fetch(request);
  EXPECT_EQ(response.status, 302);
  EXPECT_EQ(response.location, nginx.url("/echo"));
  EXPECT_EQ(response.robots_tag, "none");
  EXPECT_TRUE(response.wire_request.starts_with("GET /go HTTP/1.1\r\nHost: 127.0.0.1:"));
  EXPECT_TRUE(response.wire_head.starts_with("HTTP/1.1 302 \r\n"));
  EXPECT_TRUE(response.wire_head.ends_with("\r\n\r\n"));

  Request conditional = get(nginx.url("/large"));
  conditional.if_none_match = client.fetch(conditional).etag;
  EXPECT_EQ(client.fetch(conditional).status, 304);
  nginx.stop();
  EXPECT_EQ(nginx.log().back().header("Cookie"), "a=1");
}

TEST_F(Http2, FallsBackWhenAResponseBreaksItsRules) {
  Nginx& nginx = serve("add_header Upgrade h2c;");  // RFC 9113 8.2.2 forbids it; some proxies pass it on.
  Client client(settings_);
  expect_echoes(client, nginx, 3);
  nginx.stop();
  EXPECT_EQ(nginx.log().back().version, "HTTP/1.1");
}

TEST_F(Http2, FallsBackWhenAServerChoosesItButSpeaksHttp1) {
  const auto choose_first = [](SSL*, const unsigned char** chosen, unsigned char* size,
                               const unsigned char* offered, unsigned, void*) {
    *size = offered[0];
    *chosen = offered + 1;
    return SSL_TLSEXT_ERR_OK;
  };
  HttpServer server({.certificate = authority_.issue({"127.0.0.1"}), .configure_tls = [&](SSL_CTX* context) {
                       SSL_CTX_set_alpn_select_cb(context, choose_first, nullptr);
                     }});
  server.on("/", html("page"));
  EXPECT_EQ(text_of(Client(settings_).fetch(server.url())), "page");
  EXPECT_EQ(server.connections(), 2);
}

}  // namespace
}  // namespace weft::test
