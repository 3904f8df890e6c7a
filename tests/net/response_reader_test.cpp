#include "engine/net/http/response_reader.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/net/read_in_pieces.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

const std::string ok = "HTTP/1.1 200 OK\r\n";
const std::string chunked = ok + "Transfer-Encoding: chunked\r\n\r\n";
const std::string sized = "Content-Length: 4\r\n\r\npage";

Request keeping_wire(size_t max_body_bytes = 1 << 20) {
  return {.max_body_bytes = max_body_bytes, .keep_wire = true};
}

// Reads `bytes` and then the end of the connection, and checks that splitting them changes nothing.
Reading read(const std::string& bytes, const Request& request = keeping_wire()) {
  Reading whole = read_in_pieces(bytes, request, [&] { return bytes.size(); });
  for (const size_t size : {1, 2, 7, 40'000}) {
    EXPECT_TRUE(read_in_pieces(bytes, request, [size] { return size; }) == whole)
        << size << ": " << bytes.substr(0, 200);
  }
  return whole;
}

Response read_head(const std::string& fields) { return read(ok + fields + "\r\n\r\n").response; }

struct Sloppy {
  std::string bytes;
  bool reusable;
};

TEST(ResponseReader, TakesWhatBrowsersTake) {
  const std::vector<Sloppy> cases = {
      {ok + sized, true},
      {"HTTP/1.1 200 OK\nContent-Length: 4\n\npage", true},
      {"HTTP/1.1 200 OK\nContent-Length: 4\r\n\npage", true},
      {"HTTP/1.1 200 OK\r\r\nContent-Length: 4\n\r\npage", true},
      {"HTTP/1.1 200\r\n" + sized, true},
      {"HTTP/1.1   200\t\xC4\x01\r\n" + sized, true},
      {"HTTP/1.1 200OK\r\n" + sized, true},
      {"HTTP/1.1 OK\r\n" + sized, true},
      {"http/1.1 200 ok\r\n" + sized, true},
      {"HTTP/2 200\r\n" + sized, true},
      {"\r\n\r\n\r\n" + ok + sized, true},
      {"\xEF\xBB\xBF" + ok + sized, true},
      {"HTTP/1.0 200 OK\r\n" + sized, false},
      {"HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n" + sized, true},
      {ok + "Connection: keep-alive; x=\", Close\r\n" + sized, false},
      {ok + "Proxy-Connection: ;;\r\n" + sized, true},
      {ok + "Content-Length : 4 \r\n\r\npage", true},
      {ok + " Leading: space\r\nno colon\r\n: no name\r\nA b: c\r\n\xFF: d\r\nEmpty:\r\n" + sized, true},
      {ok + "A: b\r\n " + std::string(9000, 'c') + "\r\n\td\r\n" + sized, true},
      {ok + "A: b\0\x7F\rc\r\n"s + sized, true},
      {ok + "Content-Length: 4\r\nContent-Length: +4, 004\r\n\r\npage", true},
      {ok + "Content-Length: four\r\n\r\npage", false},
      {ok + "Content-Length: -1\r\n\r\npage", false},
      {ok + "Content-Length:\r\n\r\npage", false},
      {ok + "Transfer-Encoding: identity\r\n" + sized, true},
      {ok + "\r\npage", false},
      {ok + "Policy: " + std::string(250'000, 'p') + "\r\n" + sized, true},
      {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103\nLocation: /x\nContent-Length: 9\n\n" + ok + sized, true},
      {ok + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n", false},
      {ok + "Transfer-Encoding: chunked\r\nContent-Length: 1, 2\r\n\r\n4\r\npage\r\n0\r\n\r\n", false},
      {ok + "Transfer-Encoding: Chunked\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n", true},
      {"HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n", false},
      {chunked + "1\np\n3\nage\n0\n\n", true},
      {chunked + "\r\n 00000000000000000004 \t;a=\"b;c\"\r\npage\r\n\r\n000;x\r\nTrailer: 1\r\nodd\r\n\r\n",
       true},
      {chunked + "4\r\npage\r\n0\r\n", false},

  };
  for (const Sloppy& each : cases) {
    SCOPED_TRACE(each.bytes.substr(0, 200));
    const Reading reading = read(each.bytes);
    EXPECT_EQ(reading.response.error, "");
    EXPECT_EQ(reading.response.status, 200);
    EXPECT_EQ(reading.response.location, "");
    EXPECT_EQ(reading.response.body.view(), "page");
    EXPECT_EQ(reading.reusable, each.reusable);
  }
}

TEST(ResponseReader, NamesWhatItCannotTakeAndKeepsWhatCame) {
  std::string interims;
  while (interims.size() < 300'000) interims += "HTTP/1.1 100 Continue\r\n\r\n";
  const std::vector<std::tuple<std::string, Failure, std::string>> cases = {
      {"", Failure::disconnected, ""},
      {ok + "A: b\r\n", Failure::disconnected, ""},
      {ok + "Content-Length: 5\r\n\r\npage", Failure::disconnected, "page"},
      {ok + "Content-Length: 99999999999999999999999\r\n\r\npage", Failure::disconnected, "page"},
      {chunked + "4\r\npage\r\n", Failure::disconnected, "page"},
      {chunked + "4\r\npage\r\n0", Failure::disconnected, "page"},  // It may have been "0a".
      {chunked + "9\r\npage", Failure::disconnected, "page"},
      {"<html>page</html>", Failure::protocol, ""},
      {"ICY 200 OK\r\n\r\n", Failure::protocol, ""},
      {std::string(100, '\n'), Failure::protocol, ""},
      {"HTTP/1.1 2000 OK\r\n" + sized, Failure::protocol, ""},
      {"HTTP/1.1 099 OK\r\n" + sized, Failure::protocol, ""},
      {"HTTP/1.1 101 Switching\r\n\r\n", Failure::protocol, ""},
      {ok + "Content-Length: 3\r\n" + sized, Failure::protocol, ""},
      {ok + "A: " + std::string(300'000, 'a'), Failure::protocol, ""},
      {interims, Failure::protocol, ""},
      {chunked + "<html>", Failure::protocol, ""},
      {chunked + "2\r\npaab\r\n0\r\n\r\n", Failure::protocol, "pa"},
      {chunked + "10000000000000004\r\npage\r\n0\r\n\r\n", Failure::protocol, ""},
      {chunked + "4\r\npage\r\n1;" + std::string(300'000, 'x'), Failure::protocol, "page"},
  };
  for (const auto& [bytes, failure, body] : cases) {
    const Reading reading = read(bytes);
    EXPECT_EQ(reading.response.failure, failure) << bytes.substr(0, 200);
    EXPECT_EQ(reading.response.body.view(), body) << bytes.substr(0, 200);
    EXPECT_FALSE(reading.reusable);
  }
}

TEST(ResponseReader, ExpectsNoBodyAfter204Or304) {
  EXPECT_TRUE(read("HTTP/1.1 304 Not Modified\r\nContent-Length: 500\r\n\r\n").reusable);
  EXPECT_TRUE(read("HTTP/1.1 204 No Content\r\n\r\n").reusable);
  const Reading announced = read("HTTP/1.1 204 No Content\r\nContent-Length: 5\r\n\r\n");
  EXPECT_EQ(announced.response.failure, Failure::none);
  EXPECT_FALSE(announced.reusable);
}

TEST(ResponseReader, CapsOnlyABodyThatGoesOnPastTheLimit) {
  for (const std::string& bytes :
       {ok + sized, ok + "\r\npage", chunked + "3\r\npag\r\n1\r\ne\r\n0\r\n\r\n"}) {
    for (const size_t limit : {2, 3, 4, 5}) {
      for (const Request& request : {keeping_wire(limit), Request{.max_body_bytes = limit}}) {
        const Response response = read(bytes, request).response;
        EXPECT_EQ(response.failure, Failure::none);
        EXPECT_EQ(response.body.view(), "page"s.substr(0, limit));
        EXPECT_EQ(response.body_capped, limit < 4);
      }
    }
  }
}

TEST(ResponseReader, DoesNotAllocateOnTheWordOfContentLength) {
  EXPECT_LE(read(ok + "Content-Length: 9000000\r\n\r\npage", keeping_wire(10 << 20)).response.body.capacity(),
            1 << 20);
}

TEST(ResponseReader, KeepsTheFinalHeadAsItCame) {
  const std::string head = "HTTP/1.1 200\nTransfer-Encoding : chunked\n\n";
  const std::string body = "4;x\r\npage\r\n0\r\nA: b\r\n\r\n";
  const Response response = read("HTTP/1.1 103 Hints\r\n\r\n" + head + body).response;
  EXPECT_EQ(response.wire_head, head);
  EXPECT_EQ(response.body.view(), "page");
}

TEST(ResponseReader, CollectsTheFieldsThatACrawlNeeds) {
  const Response response = read_head(
      "content-type: text/plain\r\nContent-Type: text/html;\r\n name=\xCF\xF0\r\nContent-Type: text/html\r\n"
      "Content-Encoding: gzip\r\nContent-Encoding: br\r\nTransfer-Encoding: gzip\r\nLocation: /a "
      "b\r\nLocation: /c\r\n"
      "X-Robots-Tag: noindex\r\nx-robots-tag: weft: nofollow\r\nRefresh: 0; url=/d\r\nETag: "
      "W/\"1\"\r\nLast-Modified: then");
  EXPECT_EQ(response.content_type, "text/html; name=\xCF\xF0");
  EXPECT_EQ(response.content_encoding, "gzip,br,gzip");
  EXPECT_EQ(response.location, "/a b");
  EXPECT_EQ(response.robots_tag, "noindex\nweft: nofollow");
  EXPECT_EQ(response.refresh, "0; url=/d");
  EXPECT_EQ(response.etag, "W/\"1\"");
  EXPECT_EQ(response.last_modified, "then");
}

TEST(ResponseReader, ReadsRetryAfterInEveryForm) {
  const std::vector<std::pair<std::string, std::optional<Duration>>> cases = {
      {"5", 5s},
      {"0", 0s},
      {"1.5", 2s},
      {"2.0", 2s},
      {"99999999999999999999999", 365 * 24h},
      {"Sun, 06 Nov 1994 08:49:37 GMT", 37s},
      {"Sunday, 06-Nov-94 08:49:37 GMT", 37s},
      {"Sun Nov  6 08:49:37 1994", 37s},
      {"Sun, 06 Nov 1994 08:00:00 GMT", 0s},
      {"Fri, 31 Dec 9999 23:59:59 GMT", 365 * 24h},
      {"Wed, 31 Nov 1994 08:49:37 GMT", std::nullopt},
      {"-5", std::nullopt},
      {"soon", std::nullopt},
  };
  for (const auto& [value, wait] : cases) {
    EXPECT_EQ(read_head("Retry-After: " + value + "\r\nDate: Sun, 06 Nov 1994 08:49:00 GMT").retry_after,
              wait)
        << value;
  }
  EXPECT_EQ(read_head("Retry-After: Sun, 06 Nov 1994 08:49:37 GMT").retry_after, 0s);
}

TEST(ResponseReader, DamagedResponsesReadTheSameHoweverTheyAreSplit) {
  const std::vector<std::string> samples = {
      ok + "A: b\r\n c\r\n" + sized,
      "HTTP/1.1 100 C\n\n" + chunked + "2;x\r\npa\r\n2\r\nge\r\n0\r\nT: 1\r\n\r\n"};
  const std::string alphabet = "\r\n\r\n \t:;,019aH/\0\xFF"s;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = samples[seed % 2];
    for (unsigned edits = random() % 4; edits > 0; --edits) {
      const size_t at = random() % bytes.size();
      const size_t removed = random() % 2;
      bytes.replace(at, removed, 1, alphabet[random() % alphabet.size()]);
    }
    const Request request{.max_body_bytes = 1 + random() % 6, .keep_wire = random() % 2 == 0};
    const Reading whole = read_in_pieces(bytes, request, [&] { return bytes.size(); });
    ASSERT_TRUE(read_in_pieces(bytes, request, [&] { return 1 + random() % 9; }) == whole) << "seed " << seed;
    ASSERT_FALSE(whole.response.error.starts_with("the head is malformed")) << "Beast refused seed " << seed;
  }
}

}  // namespace
}  // namespace weft::test
