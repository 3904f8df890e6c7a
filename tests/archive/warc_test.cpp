#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <csignal>
#include <sstream>

#include "tests/archive/awkward_replies.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

class Warc : public testing::Test {
 protected:
  Strings crawl_arguments(const Strings& settings) {
    Strings arguments = {"crawl", server.url(), "-o", directory, "--delay", "0", "--warc"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return arguments;
  }

  void crawl(const Strings& settings = {}) {
    const Finished finished = weft(crawl_arguments(settings));
    ASSERT_EQ(finished.status, 0) << finished;
  }

  Strings files(std::string_view suffix) {
    Strings found;
    for (const auto& entry : std::filesystem::directory_iterator(directory / "warc")) {
      if (entry.path().string().ends_with(suffix)) found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  // Read by warcio, without those of robots.txt. Every record's block digest is checked on the way.
  Rows records(std::string_view type) {
    Strings command = files(".warc.gz");
    command.insert(command.begin(), {"node", source_dir() / "tests/archive/read_warc.js"});
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 0) << finished;
    EXPECT_EQ(finished.err, "");
    Rows rows = parse_json_lines(finished.out);
    for (const Row& row : rows) {
      EXPECT_EQ(field(row, "version"), "WARC/1.1");
      EXPECT_EQ(field(row, "warc-block-digest"), field(row, "block_digest"));
    }
    std::erase_if(rows, [&](const Row& row) {
      return field(row, "warc-type") != type || field(row, "url").ends_with("/robots.txt");
    });
    return rows;
  }

  void expect_index_of(const Rows& responses) {
    size_t entries = 0;
    for (const std::string& file : files(".cdxj")) {
      std::istringstream lines(read_file(file));
      for (std::string line, last; std::getline(lines, line); last = line) {
        EXPECT_LE(last, line);
        const Row entry = boost::json::parse(line.substr(line.find(" {"))).as_object();
        if (field(entry, "url").ends_with("/robots.txt")) continue;
        ++entries;
        const Row record = row_for(responses, field(entry, "url"));
        for (const char* name : {"filename", "offset", "status"})
          EXPECT_EQ(field(entry, name), field(record, name));
        EXPECT_EQ(field(entry, "digest"), field(record, "warc-payload-digest"));
      }
    }
    EXPECT_EQ(entries, responses.size());
  }

  HttpServer server;
  TempDir temp;
  std::filesystem::path directory = temp / "crawl";
};

TEST_F(Warc, AnotherReaderGetsBackEveryPayload) {
  const std::string binary("\r\n\r\n\0\xFF\x1F\x8B", 8);
  const std::string text = "<p>The same body, cut in different places";
  server.on("/", page_linking({"/binary", "/small", "/large", "/zipped", "/moved", "/missing"}));
  server.on("/binary", Reply{.body = binary, .content_type = "application/octet-stream"});
  server.on("/small", chunked(text, 3));
  server.on("/large", chunked(text, 17));
  server.on("/zipped", chunked(gzipped(text), 5, "Content-Encoding: gzip\r\n"));
  server.on("/moved", redirect("/small"));
  crawl();

  const Rows responses = records("response");
  EXPECT_EQ(column(responses, "url"), column(exported(directory), "url"));
  const auto response = [&](const char* target, const char* name) {
    return field(row_for(responses, server.url(target)), name);
  };
  EXPECT_EQ(response("/binary", "text"), std::string("\r\n\r\n\0", 5) + "\u00FF\x1F\xC2\x8B");
  EXPECT_EQ(response("/binary", "warc-payload-digest"), response("/binary", "content_digest"));
  EXPECT_EQ(response("/small", "warc-payload-digest"), response("/small", "content_digest"));
  EXPECT_EQ(response("/small", "warc-payload-digest"), response("/large", "warc-payload-digest"));
  EXPECT_EQ(response("/zipped", "text"), text);
  EXPECT_NE(response("/zipped", "warc-payload-digest"), response("/small", "warc-payload-digest"));
  EXPECT_EQ(response("/missing", "status"), "404");
  EXPECT_EQ(column(records("request"), "warc-concurrent-to"), column(responses, "warc-record-id"));
  expect_index_of(responses);
}

TEST_F(Warc, TruncatedRecordsSayWhy) {
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 500\r\n\r\npart";
  server.on("/", page_linking({"/long", "/cut", "/slow"}));
  server.on("/long", html(std::string(5000, 'x')));
  server.on("/cut", [=](Exchange& exchange) { exchange.write(head), exchange.close(); });
  server.on("/slow", [=](Exchange& exchange) { exchange.write(head), exchange.hang(); });
  crawl({"fetch.max_body=1000", "fetch.retries=0", "fetch.timeout=5s"});
  const Rows responses = records("response");
  EXPECT_EQ(field(row_for(responses, server.url("/long")), "warc-truncated"), "length");
  EXPECT_EQ(field(row_for(responses, server.url("/cut")), "warc-truncated"), "disconnect");
  EXPECT_EQ(field(row_for(responses, server.url("/slow")), "warc-truncated"), "time");
  EXPECT_FALSE(row_for(responses, server.url()).contains("warc-truncated"));
}

TEST_F(Warc, RotatedFilesHoldEachPageOnceAfterAKill) {
  server.otherwise([](Exchange& exchange) {
    const int number = std::atoi(exchange.request().target.c_str() + 1);
    Reply reply = page_linking({"/" + std::to_string(std::min(number + 1, 40))});
    reply.wait = 40ms;
    exchange.reply(reply);
  });
  {
    Process crawler(weft_command(crawl_arguments({"store.warc_size=4KiB"})));
    ASSERT_TRUE(eventually([&] { return server.hits("/35") > 0; }));
    crawler.signal(SIGKILL);
    crawler.wait();
  }
  ASSERT_EQ(weft({"resume", directory}).status, 0);
  const Rows responses = records("response");
  EXPECT_EQ(responses.size(), 41U);
  EXPECT_GT(files(".warc.gz").size(), 5U);
  EXPECT_EQ(column(records("warcinfo"), "offset"), Strings(files(".warc.gz").size(), "0"));
  expect_index_of(responses);
}

TEST_F(Warc, ARecrawlWritesRevisitsThatPointToTheFirstCapture) {
  server.on("/", page_linking({"/tagged", "/changing"}));
  server.on("/tagged", [](Exchange& exchange) {
    exchange.reply(exchange.request().header("If-None-Match") ? Reply{.status = 304}
                                                              : html("a").with("ETag", "\"1\""));
  });
  server.in_turn("/changing", {html("1"), html("2"), html("3")});
  crawl();
  const Rows first = records("response");
  for (int pass = 0; pass < 2; ++pass) ASSERT_EQ(weft({"recrawl", directory}).status, 0);

  EXPECT_EQ(records("response").size(), 5U);
  const Rows revisits = records("revisit");
  ASSERT_EQ(revisits.size(), 4U);
  for (const Row& revisit : revisits) {
    const Row original = row_for(first, field(revisit, "warc-refers-to-target-uri"));
    EXPECT_EQ(field(revisit, "warc-refers-to-date"), field(original, "warc-date"));
    EXPECT_EQ(field(revisit, "warc-payload-digest"), field(original, "warc-payload-digest"));
    const bool was_304 = field(revisit, "url") == server.url("/tagged");
    EXPECT_EQ(field(revisit, "warc-profile"),
              std::string("http://netpreserve.org/warc/1.1/revisit/") +
                  (was_304 ? "server-not-modified" : "identical-payload-digest"));
    EXPECT_EQ(field(revisit, "content-length"), "0");
    EXPECT_EQ(revisit.contains("warc-truncated"), !was_304);
  }
}

TEST_F(Warc, RobotsTxtIsArchivedWithEachHop) {
  server.on("/robots.txt", redirect("/rules"));
  server.on("/rules", plain("User-agent: *\nDisallow: /private\n"));
  server.on("/", html("Home"));
  crawl();
  EXPECT_EQ(weft({"cat", directory, server.url("/robots.txt")}).out, "User-agent: *\nDisallow: /private\n");
  EXPECT_EQ(column(exported(directory), "url"), Strings{server.url()});
}

TEST_F(Warc, RequisitesAreFetchedPastTheDepthLimit) {
  server.on("/",
            html("<link rel=stylesheet href=a.css><script src=s.js></script><img src=i.png><a href=no>"));
  server.on("/a.css", Reply{.body = "@import 'b.css';", .content_type = "text/css"});
  server.on("/b.css", Reply{.body = "p { background: url(deep.png) }", .content_type = "text/css"});
  crawl({"scope.max_depth=0"});
  EXPECT_EQ(column(records("response"), "url"),
            (Strings{server.url(), server.url("/a.css"), server.url("/b.css"), server.url("/deep.png"),
                     server.url("/i.png"), server.url("/s.js")}));
}

}  // namespace
}  // namespace weft::test
