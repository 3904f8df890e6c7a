#include <sstream>

#include "tests/extract/fixture.hpp"

namespace weft::test {
namespace {

using Cat = Extracting;

TEST_F(Cat, GivesTheDecodedBodyThatTheRecordDescribes) {
  const std::string bytes = random_bytes(5000);
  server.on("/", page_linking({"/chunked", "/kept", "/edited", "/down"}));
  server.on("/chunked", [packed = gzipped(bytes)](Exchange& exchange) {
    std::ostringstream wire;
    wire << "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n"
         << packed.substr(0, 3) << "\r\n"
         << std::hex << packed.size() - 3 << "\r\n"
         << packed.substr(3) << "\r\n0\r\n\r\n";
    exchange.write(wire.str());
  });
  serve_validated("/kept", html("kept"));
  server.in_turn("/edited", {html("before"), html("after")});
  server.in_turn("/down", {html("up"), failure(501)});
  crawl({a(), "--warc"});
  on_crawl("recrawl");
  EXPECT_TRUE(on_crawl("cat", {a("/chunked")}).out == bytes);
  EXPECT_EQ(on_crawl("cat", {a("/kept")}).out, "kept");
  EXPECT_EQ(on_crawl("cat", {a("/edited")}).out, "after");
  EXPECT_EQ(on_crawl("cat", {a("/down")}).out, "up");
}

TEST_F(Cat, TakesUrlsAsUsersTypeThem) {
  server.on("/", page_linking({"/old", "/caf%C3%A9", "/CAF%C3%A9", "/missing"}));
  server.on("/old", redirect("/caf%C3%A9"));
  server.on("/caf%C3%A9", html("lower"));
  server.on("/CAF%C3%A9", html("upper"));
  server.on("/sitemap.xml", plain(a("/old")));
  crawl({a(), "--warc"});
  const std::string bare = "A.test:" + std::to_string(server.port());
  for (const std::string& url : {bare + "/café#top", a("/caf%c3%a9"), a("/café?utm_source=x"), a("/old")})
    EXPECT_EQ(on_crawl("cat", {url}).out, "lower") << url;
  EXPECT_EQ(on_crawl("cat", {a("/sitemap.xml")}).out, a("/old"));
  EXPECT_TRUE(mentions(on_crawl("cat", {a("/missing")}).err, "answered 404"));
}

TEST_F(Cat, FindsEachUrlInALargeIndex) {
  serve_anything();
  Strings targets;
  for (int i = 100; i < 500; ++i) targets.push_back("/" + std::to_string(i) + std::string(3000, 'x'));
  server.on("/", page_linking(targets));
  server.otherwise([](Exchange& exchange) { exchange.reply(plain(exchange.request().target.substr(0, 4))); });
  crawl({a(), "--warc"}, {"scope.cut_traps=false"});
  for (size_t i = 0; i < targets.size(); i += 57)
    EXPECT_EQ(on_crawl("cat", {a(targets[i])}).out, targets[i].substr(0, 4));
}

TEST_F(Cat, SaysWhyThereIsNoBody) {
  server.on("/", page_linking({"/later", "/logout"}));
  crawl({a(), "--max-pages", "1"});
  EXPECT_TRUE(mentions(on_crawl("cat", {a()}, 2).err, "--warc"));
  on_crawl("resume", {"--set", "store.warc=true", "--max-pages", "9"});
  EXPECT_TRUE(mentions(on_crawl("cat", {a()}, 1).err, "without store.warc"));
  EXPECT_TRUE(mentions(on_crawl("cat", {a("/logout")}, 1).err, "skipped as `action`"));
  EXPECT_TRUE(mentions(on_crawl("cat", {a("/unknown")}, 1).err, "has not fetched it"));
  std::filesystem::rename(output() + "/warc", directory / "moved");
  EXPECT_TRUE(mentions(on_crawl("cat", {a("/later")}, 2).err, "moved away"));
}

TEST_F(Cat, SparesATerminal) {
  server.on("/", html("<a href=binary></a>\x1B[2J\tcleared\n"));
  server.on("/binary", typed("image/png", random_bytes(500)));
  crawl({a(), "--warc"});
  const auto on_terminal = [&](const std::string& url) {
    return run({"script", "-qec", weft_command({}).front() + " cat " + output() + " " + url, "/dev/null"});
  };
  const std::string shown = on_terminal(a()).out;
  EXPECT_TRUE(mentions(shown, "\tcleared"));
  EXPECT_FALSE(mentions(shown, "\x1B"));
  EXPECT_TRUE(mentions(on_terminal(a("/binary")).out, "is binary"));
}

}  // namespace
}  // namespace weft::test
