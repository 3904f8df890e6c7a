#include <fmt/core.h>

#include "tests/support/certificates.hpp"
#include "tests/support/crawl_fixture.hpp"
#include "tests/web/served.hpp"

namespace weft::test {
namespace {

using Images = CrawlFixture;

// Makes the crawl that images.js expects: 150 herons from an HTTPS host, and 3 storks from a server that has
// since gone offline.
TEST_F(Images, ComeFromAnHttpsHostOrKeepTheirCaptions) {
  const Authority authority;
  HttpServer secure({.certificate = authority.issue({"pictures.test"})});
  std::string herons = "<title>Birds</title>";
  for (int n = 1; n <= 150; ++n) {
    herons += fmt::format("<img src=/{0}.svg alt='Heron number {0}'>", n);
    secure.on(fmt::format("/{}.svg", n),
              {.body = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="320" height="200">)"
                                   R"svg(<circle cx="160" cy="100" r="80" fill="hsl({} 50% 50%)"/></svg>)svg",
                                   37 * n),
               .content_type = "image/svg+xml"});
  }
  secure.on("/", html(herons));
  const std::string gallery = "/%D0%90%D0%B8%D1%81%D1%82%D1%8B";
  server.on(gallery, html("<meta charset=utf-8><title>Offline</title><img src=1.png alt='A white stork'>"
                          "<img src=2.png alt='A black stork'><img src=3.png alt='لقلق أبيض (stork)'>"));
  crawl({secure.url("pictures.test", "/"), server.url("pictures.test", gallery)},
        {"fetch.ca_file=" + authority.ca_file().string()});
  server.stop();

  const Served served(output());
  ASSERT_TRUE(served.comes_to_index(2));
  const Finished script = served.browse("images.js").wait(2 * patience);
  EXPECT_EQ(script.status, 0) << script;
  // Only the site's own page, which the script visits, sends a referrer.
  for (const LoggedRequest& request : secure.log())
    EXPECT_FALSE(contains(request.header("Referer").value_or(""), "127.0.0.1")) << request.target;
}

}  // namespace
}  // namespace weft::test
