#include "tests/formats/site.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"

namespace weft::test {
namespace {

constexpr const char* home_page = R"(<html lang="en"><title>Café Home</title>
<meta name="description" content="A sample"><meta name="keywords" content="one, two"><meta name="bare">
<meta property="og:image" content="/og.png"><link rel="canonical" href="/">
<script type="application/ld+json">{"@type": "WebSite"}</script>
<h1>Welcome</h1><h2>Looms</h2><p>The shuttle carries the weft.</p>
<img src="/loom.png" alt="A loom" title="Loom" width="40" height="30"><img src="/plain.png">)";

Reply page(std::string_view title, const Strings& links = {}) {
  return html(fmt::format("<title>{0}</title><p>All about {0}.</p>{1}", title, page_linking(links).body));
}

Reply main_reply(const std::string& target, int edition) {
  if (target == "/robots.txt")
    return plain("User-agent: *\nDisallow: /private\nSitemap: http://a.test/map.xml\n");
  if (target == "/map.xml")
    return {.body = "<urlset><url><loc>http://a.test/orphan</loc></url></urlset>",
            .content_type = "text/xml"};
  if (target == "/") {
    return html(home_page +
                page_linking({"/1", "/2", "/3", "/4", "/moved", "/missing", "/private", "/5", "/6", "/long",
                              "/a.pdf", fmt::format("http://{}/from-main", SampleSite::other_host)})
                    .body);
  }
  if (target == "/1") return edition < 2 ? page("warp") : page("new warp", {"/added"});
  if (target == "/2") return edition < 2 ? page("heddle") : failure(404);
  if (target == "/3") return edition < 2 ? page("treadle") : failure(500);
  if (target == "/4") return page(edition < 3 ? "bobbin" : "new bobbin").with("X-Robots-Tag", "noindex");
  if (target == "/5") return page("selvedge", {"/1", "/deep"});
  if (target == "/deep") return page("twill", {"/too-deep"});
  if (target == "/6" || target == "/orphan" || target == "/added") return page(target.substr(1));
  if (target == "/from-other") return page("satin");
  if (target == "/moved") return redirect("/1", 301);
  if (target == "/long") return html("<title>long</title><!--" + std::string(200'000, ' '));
  if (target == "/a.pdf") return {.body = "%PDF-1.4", .content_type = "application/pdf"};
  return failure(404);
}

Reply other_reply(const std::string& target) {
  if (target == "/") return page("tabby", {"http://a.test/from-other"});
  return target == "/from-main" ? page("damask") : failure(404);
}

Reply large_reply(const std::string& target) {
  if (target == "/robots.txt") return failure(404);
  std::string body = target == "/" ? "<title>shuttle</title><a href=/second></a>" : "";
  for (int i = 0; i < 4200; ++i) body += fmt::format("<a href=/x/{}></a>", i);
  return html(body);
}

}  // namespace

SampleSite::SampleSite() {
  dns_.add("*", "127.0.0.1");
  server_.otherwise([this](Exchange& exchange) { answer(exchange); });
}

Strings SampleSite::settings() const {
  return {"--set", "fetch.proxy=" + server_.url(""), "--set", "fetch.dns_servers=" + dns_.endpoint()};
}

void SampleSite::answer(Exchange& exchange) {
  const LoggedRequest& request = exchange.request();
  if (request.method == "CONNECT") {
    exchange.write("HTTP/1.1 200 OK\r\n\r\n");
    return;
  }
  if (stalling_ && request.target == "/5") {
    has_stalled_ = true;
    exchange.hang();
    return;
  }
  Reply reply = request.host == main_host    ? main_reply(request.target, edition_)
                : request.host == other_host ? other_reply(request.target)
                                             : large_reply(request.target);
  if (reply.status == 200) {
    const std::string etag = fmt::format("\"{:x}\"", hash64(reply.body));
    if (request.header("If-None-Match") == etag) reply = {.status = 304};
    reply = reply.with("ETag", etag).with("Last-Modified", "Tue, 01 Jan 2019 00:00:00 GMT");
  }
  exchange.reply(reply);
}

}  // namespace weft::test
