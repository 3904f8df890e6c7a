#include <gtest/gtest.h>

#include <atomic>

#include "core/version.hpp"
#include "tests/net/client.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

Settings with_timeout(Duration timeout) {
  Settings settings = loopback_settings();
  settings.fetch.timeout = timeout;
  return settings;
}

Handler writing(std::string bytes) {
  return [bytes = std::move(bytes)](Exchange& exchange) { exchange.write(bytes); };
}

Request declining(std::string url) {
  Request request = get(std::move(url));
  request.wants_body = [](const Response&) { return false; };
  return request;
}

TEST(Fetcher, FetchesPagesOfManySizesOnOneConnection) {
  HttpServer server;
  Client client;
  for (const size_t size : {0, 1, 65'000, 66'000, 1 << 20, 3'000'000}) {
    std::string body(size, 'x');
    for (size_t i = 0; i < size; i += 7) body[i] = static_cast<char>(i / 7);
    server.on("/", html(body));
    const Response response = client.fetch(server.url());
    EXPECT_TRUE(text_of(response) == body) << size << response.error;
    EXPECT_EQ(response.status, 200);
    EXPECT_EQ(response.content_type, "text/html");
    EXPECT_EQ(response.address, Address::parse("127.0.0.1"));
    EXPECT_EQ(response.wire_bytes, html(body).head().size() + size);
  }
  EXPECT_EQ(server.connections(), 1);
}

TEST(Fetcher, SaysWhoItIsAndWhatItAccepts) {
  HttpServer server;
  Settings settings = loopback_settings();
  settings.politeness.contact = "https://a.test/bot";
  Request request = get(server.url("/a?b=%2F"));
  request.if_none_match = "\"1\"";
  request.if_modified_since = "x\r\nInjected: 1";
  Client(settings).fetch(request);
  const LoggedRequest seen = server.log().at(0);
  EXPECT_EQ(seen.target, "/a?b=%2F");
  EXPECT_EQ(seen.header("User-Agent"), "weft/" + std::string(version()) + " (+https://a.test/bot)");
  EXPECT_EQ(seen.header("Accept-Encoding"), "gzip, deflate, br, zstd");
  EXPECT_EQ(seen.header("If-None-Match"), "\"1\"");
  EXPECT_FALSE(seen.header("Injected"));
}

TEST(Fetcher, AnInterimResponseDoesNotShiftAnswers) {
  HttpServer server;
  server.on("/a", [](Exchange& exchange) {
    exchange.write("HTTP/1.1 103 Early Hints\r\nLink: </s.css>\r\n\r\n");
    exchange.sleep(20ms);
    exchange.reply(html("a"));
  });
  server.on("/b", html("b"));
  Client client;
  EXPECT_EQ(text_of(client.fetch(server.url("/a"))), "a");
  EXPECT_EQ(text_of(client.fetch(server.url("/b"))), "b");
  EXPECT_EQ(server.connections(), 1);
}

TEST(Fetcher, BytesAfterAResponseAreNeverTheNextAnswer) {
  HttpServer server;
  const std::string extra = html("wrong").head() + "wrong";
  const std::string large(200'000, 'x');
  std::atomic<bool> sent = false;
  server.on("/together", writing(html("a").head() + "a" + extra));
  server.on("/large", writing(html(large).head() + large + extra));
  server.on("/later", [&](Exchange& exchange) {
    exchange.reply(html("a"));
    exchange.sleep(30ms);
    exchange.write(extra);
    sent = true;
  });
  server.on("/next", html("right"));
  Client client;
  for (const char* target : {"/later", "/together", "/large"}) {
    EXPECT_EQ(client.fetch(server.url(target)).failure, Failure::none);
    ASSERT_TRUE(eventually([&] { return sent.load(); }));
    std::this_thread::sleep_for(5ms);
    EXPECT_EQ(text_of(client.fetch(server.url("/next"))), "right") << target;
  }
}

TEST(Fetcher, ResendsOnceWhenAKeptConnectionWasGivenUp) {
  const std::vector<Handler> partings = {
      [](Exchange& exchange) { exchange.close(); },
      [](Exchange& exchange) { exchange.reset(); },
      [](Exchange& exchange) { exchange.reply({.status = 408, .close = true}); },
      writing("the rest of an earlier body"),
  };
  for (const Handler& part : partings) {
    HttpServer server;
    server.on("/b", [&](Exchange& exchange) {
      if (server.hits("/b") == 1) return part(exchange);
      exchange.reply(html("b"));
    });
    Client client;
    client.fetch(server.url("/a"));
    Request request = get(server.url("/b"));
    request.book_resend = [] { return 50ms; };
    EXPECT_EQ(text_of(client.fetch(request)), "b");
    const RequestLog log = requests_for(server.log(), "/b");
    ASSERT_EQ(log.size(), 2);
    EXPECT_NE(log[0].connection, log[1].connection);
    EXPECT_GE(log[1].arrived - log[0].arrived, 50ms);
  }
}

TEST(Fetcher, DoesNotResendOnANewConnectionOrAfterPartOfAnAnswer) {
  HttpServer server;
  server.on("/silent", [](Exchange& exchange) { exchange.close(); });
  server.on("/cut", [](Exchange& exchange) {
    exchange.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc");
    exchange.close();
  });
  Client client;
  EXPECT_EQ(client.fetch(server.url("/silent")).failure, Failure::disconnected);
  client.fetch(server.url("/"));
  const Response cut = client.fetch(server.url("/cut"));
  EXPECT_EQ(cut.failure, Failure::disconnected);
  EXPECT_EQ(cut.body.view(), "abc");
  EXPECT_EQ(server.log().size(), 3);
}

TEST(Fetcher, TheDeadlineEndsSilenceAndEveryKindOfDrip) {
  HttpServer server;
  const auto forever = [](const std::string& first, const std::string& then) {
    return [=](Exchange& exchange) {
      exchange.write(first);
      while (exchange.write(then) && exchange.sleep(10ms)) {
      }
    };
  };
  server.on("/silent", [](Exchange& exchange) { exchange.hang(); });
  server.on("/head", forever("HTTP/1.1 200 OK\r\n", "A: b\r\n"));
  server.on("/interim", forever("", "HTTP/1.1 102 Processing\r\n\r\n"));
  server.on("/camera",
            forever("HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace\r\n\r\n", "frame"));
  std::vector<Request> requests;
  for (const char* target : {"/silent", "/head", "/interim", "/camera"})
    requests.push_back(get(server.url(target)));
  for (const Response& response : Client(with_timeout(3s)).fetch_all(requests)) {
    EXPECT_EQ(response.failure, Failure::timeout) << response.error;
    EXPECT_GE(response.elapsed, 3s);
  }
}

TEST(Fetcher, EachRequestOnAKeptConnectionHasItsOwnDeadline) {
  HttpServer server;
  server.on("/", html("a"));
  server.on("/silent", [](Exchange& exchange) { exchange.hang(); });
  Client client(with_timeout(2s));
  EXPECT_EQ(text_of(client.fetch(server.url())), "a");
  client.run_for(500ms);
  const Response response = client.fetch(server.url("/silent"));
  EXPECT_EQ(response.failure, Failure::timeout);
  EXPECT_GE(response.elapsed, 2s);
  EXPECT_EQ(server.connections(), 1);
}

TEST(Fetcher, AnEndlessBodyStopsAtTheCap) {
  HttpServer server;
  for (const std::string framing : {"", "Content-Length: 99999999999999\r\n"}) {
    server.on("/", [&](Exchange& exchange) {
      exchange.write("HTTP/1.1 200 OK\r\n" + framing + "\r\n");
      while (exchange.write(std::string(50'000, 'x'))) {
      }
    });
    const Response response = Client().fetch(server.url());
    EXPECT_EQ(response.failure, Failure::none);
    EXPECT_TRUE(response.body_capped);
    EXPECT_EQ(response.body.size(), 10 << 20);
    server.stop();
    server.start();
  }
}

TEST(Fetcher, ADeclinedBodyIsDrainedOnlyIfTiny) {
  HttpServer server;
  server.on("/tiny", writing(html("tiny").head() + "tiny"));
  server.on("/large", html(std::string(5 << 20, 'x')));
  server.on("/stalled", writing("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"));
  Client client;
  for (const char* target : {"/tiny", "/large", "/stalled", "/tiny"}) {
    const Response response = client.fetch(declining(server.url(target)));
    EXPECT_TRUE(response.body_declined);
    EXPECT_EQ(text_of(response), "");
    EXPECT_LT(response.wire_bytes, 100'000);
  }
  EXPECT_EQ(server.connections(), 3);
}

TEST(Fetcher, HoldingOffDelaysTheRequestButNotAgainstItsDeadline) {
  HttpServer server;
  server.on("/", html("a"));
  Request request = get(server.url());
  int asked = 0;
  request.hold_off = [&](const Address& address) -> Duration {
    EXPECT_EQ(address.str(), "127.0.0.1");
    return ++asked <= 2 ? 1600ms : 0ms;
  };
  const Instant start = Clock::now();
  EXPECT_EQ(text_of(Client(with_timeout(3s)).fetch(request)), "a");
  EXPECT_EQ(asked, 3);
  EXPECT_GE(server.log().at(0).arrived - start, 3200ms);
}

TEST(Fetcher, NamesARefusedConnection) {
  const ReservedPort port;
  const Response response = Client().fetch("http://127.0.0.1:" + std::to_string(port.number()) + "/");
  EXPECT_EQ(response.failure, Failure::refused);
  EXPECT_NE(response.error.find("127.0.0.1"), std::string::npos);
}

TEST(Fetcher, TheGuardHoldsEvenWhenATrustedConnectionIsIdle) {
  HttpServer server;
  server.on("/", html("a"));
  Settings settings = loopback_settings();
  settings.fetch.allow_addresses.clear();
  Client client(settings);
  for (const char* host : {"127.0.0.1", "localhost", "[::ffff:7f00:1]"}) {
    Request request = get(server.url(host, "/"));
    request.trusted = true;
    EXPECT_EQ(text_of(client.fetch(request)), "a");
    const Response refused = client.fetch(request.url);
    EXPECT_EQ(refused.failure, Failure::private_address);
    EXPECT_NE(refused.error.find("\"127.0.0.1/32\" to fetch.allow_addresses"), std::string::npos);
    EXPECT_EQ(client.resolve(request.url).address, Address::parse("127.0.0.1"));
  }
  EXPECT_EQ(server.log().size(), 3);
}

TEST(Fetcher, ClosesTheOldestIdleConnectionToStayWithinItsLimit) {
  std::array<HttpServer, 3> servers;
  Client client(loopback_settings(), 2);
  for (const int i : {0, 1, 2, 1, 0}) client.fetch(servers[i].url());
  EXPECT_EQ(servers[0].connections(), 2);
  EXPECT_EQ(servers[1].connections(), 1);
}

TEST(Fetcher, ACookieFromARedirectComesBack) {
  HttpServer server;
  server.on("/", redirect("/").with("Set-Cookie", "seen=1"));
  Client client;
  EXPECT_TRUE(client.fetch(server.url()).cookies_changed);
  EXPECT_FALSE(client.fetch(server.url()).cookies_changed);
  EXPECT_EQ(server.log().at(1).header("Cookie"), "seen=1");
}

TEST(Fetcher, ManyAtOnceEachGetTheirOwnBody) {
  HttpServer server;
  server.otherwise([](Exchange& exchange) { exchange.reply(plain(exchange.request().target)); });
  Client client;
  for (int round = 0; round < 2; ++round) {
    std::vector<Request> requests;
    requests.reserve(50);
    for (int i = 0; i < 50; ++i) requests.push_back(get(server.url("/" + std::to_string(i))));
    const std::vector<Response> responses = client.fetch_all(requests);
    for (int i = 0; i < 50; ++i) EXPECT_EQ(text_of(responses[i]), "/" + std::to_string(i));
  }
  EXPECT_LE(server.connections(), 50);
}

TEST(Fetcher, DestroyingItAbandonsWhatIsInFlight) {
  HttpServer server;
  server.on("/", [](Exchange& exchange) { exchange.hang(); });
  const auto token = std::make_shared<int>();
  {
    Client client;
    client.fetcher().fetch(get(server.url()), [token](Response) { ADD_FAILURE(); });
    while (server.hits("/") == 0) client.run_for(5ms);
    client.fetcher().fetch(get(server.url()), [token](Response) { ADD_FAILURE(); });
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST(Fetcher, NoCallbackRunsBeforeTheCallReturns) {
  Client client;
  bool returned = false;
  client.loop().post([&] {
    client.fetcher().resolve("http://localhost/", [&](const Resolution&) {
      EXPECT_TRUE(returned);
      client.loop().stop();
    });
    returned = true;
  });
  client.loop().run();
}

TEST(Fetcher, AnExceptionFromACallbackComesOutOfTheLoop) {
  Client client;
  client.fetcher().resolve("http://localhost/", [](const Resolution&) { throw std::range_error("x"); });
  EXPECT_THROW(client.loop().run(), std::range_error);
}

}  // namespace
}  // namespace weft::test
