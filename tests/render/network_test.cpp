// What servers see of a crawl that renders.

#include <poll.h>

#include "tests/render/render_fixture.hpp"
#include "tests/support/nginx.hpp"

namespace weft::test {
namespace {

using RenderNetwork = RenderFixture;

Strings sorted_targets(const RequestLog& log, std::string_view host = {}) {
  Strings all = targets(log, host);
  std::ranges::sort(all);
  return all;
}

TEST_F(RenderNetwork, FramesAndWorkersGoThroughTheFetcherAtTheHostsPace) {
  server.on("/", scripted("new Worker('/worker.js').onmessage = (event) => show(event.data); onmessage = "
                          "(event) => show(event.data)",
                          "<script src=/a.js></script><link rel=stylesheet href=/a.css><iframe src=" +
                              b("/frame") + "></iframe>"));
  server.on("/worker.js", javascript("fetch('/for-worker').then(r => r.text()).then(postMessage)"));
  server.on("/frame",
            scripted("fetch('/for-frame').then(r => r.text()).then(text => parent.postMessage(text, '*'))"));
  server.on("/for-worker", plain("worked"));
  server.on("/for-frame", plain("framed"));
  render({a()}, {"politeness.delay=100ms"});
  EXPECT_TRUE(mentions(text_of(a()), "worked"));
  EXPECT_TRUE(mentions(text_of(a()), "framed"));
  EXPECT_EQ(audit_politeness(server.log(), {.delay = 100ms}), "");
  for (const LoggedRequest& request : server.log())
    EXPECT_TRUE(request.header("User-Agent")->starts_with("weft/"));
}

TEST_F(RenderNetwork, WaitsForPolitenessDoNotCountAgainstThePage) {
  server.on("/",
            scripted("fetch('/data', {signal: AbortSignal.timeout(1000)}).then(r => r.text()).then(show)"));
  server.in_turn("/data", {failure(429).with("Retry-After", "4"), plain("patient")});
  render({a()}, {"render.timeout=3500ms"});
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_EQ(text_of(a()), "patient");
}

TEST_F(RenderNetwork, RobotsTheBlockListExclusionsActionsAndTheGuardAllHold) {
  HttpServer guarded({.address = "127.0.0.2"});
  serve_anything();
  server.on("a.test/robots.txt", plain("User-agent: *\nDisallow: /secret"));
  server.on("/hop", redirect("/secret/after-hop"));
  server.on(
      "/",
      scripted("for (const url of ['/secret/data', '/hop', '/excluded', '/logout', '/cart?add-to-cart=1', '" +
               b("/blocked") + "', '" + guarded.url() +
               "']) fetch(url, {mode: 'no-cors'}).then(() => show('got'), () => show('no'))"));
  render({a()}, {"scope.block=b.test", "scope.exclude=excluded", R"(fetch.allow_addresses=["127.0.0.1"])"});
  EXPECT_EQ(text_of(a()), "no no no no no no no");
  EXPECT_EQ(sorted_targets(server.log()), (Strings{"/", "/hop", "/robots.txt"}));
  EXPECT_EQ(guarded.connections(), 0);
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_TRUE(mentions(field(page(a()), "error"), "the page did not get"));
}

TEST_F(RenderNetwork, EveryOtherWayOutLeadsNowhere) {
  HttpServer trap;
  const synthetic::Descriptor datagrams = synthetic::bind_socket(SOCK_DGRAM, "127.0.0.1", 0);
  const std::string stun = "127.0.0.1:" + std::to_string(synthetic::local_port(datagrams));
  const std::string authority = "127.0.0.1:" + std::to_string(trap.port());
  write_file(directory / "secret.js", "show('local secret')");
  serve_anything();
  server.on("/", scripted("const trap = '" + authority + "', stun = '" + stun + "', file = 'file://" +
                              (directory / "secret.js").string() + R"(';
      const ways = [
        () => new WebSocket(`ws://${trap}/`),
        () => new WebTransport(`https://${stun}/`),
        () => {
          const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${stun}`},
              {urls: `turn:${trap}?transport=tcp`, username: 'u', credential: 'c'}]});
          peer.createDataChannel('d');
          peer.setLocalDescription();
        },
        () => navigator.sendBeacon('/beacon', 'x'),
        () => navigator.serviceWorker.register('/service.js'),
        () => new EventSource('/events'),
        () => open('/popup'),
        () => fetch(file).then(r => r.text()).then(show),
        () => document.head.appendChild(document.createElement('script')).src = file,
        () => addEventListener('pagehide', () => fetch('/leaving', {keepalive: true})),
        () => new Worker(URL.createObjectURL(new Blob([`new WebSocket('ws://${trap}/')`]))),
      ];
      for (const way of ways) { try { way(); } finally { continue; } }
      show(isSecureContext);)",
                          "<link rel=prefetch href=/prefetch><link rel=preconnect href=//" + authority +
                              R"(><link rel=manifest href=/manifest><script type=speculationrules>
                              {"prefetch": [{"urls": ["/guess"]}], "prerender": [{"urls": ["/guess"]}]}</script>
                              <img src=/image><video src=/video autoplay></video><a href=/second></a>)"));
  render({server.url()});
  EXPECT_EQ(text_of(server.url()), "true");
  EXPECT_EQ(sorted_targets(server.log()), (Strings{"/", "/robots.txt", "/second"}));
  EXPECT_EQ(trap.connections(), 0);
  pollfd arrived{datagrams.get(), POLLIN, 0};
  EXPECT_EQ(poll(&arrived, 1, 0), 0);
}

TEST_F(RenderNetwork, APagesOwnPostWorksButNothingIsSubmittedOrDeleted) {
  serve_anything();
  server.on("/graphql", [](Exchange& exchange) {
    const LoggedRequest& request = exchange.request();
    exchange.reply(plain(request.method + " " + request.body + " " + request.header("X-Token").value_or("")));
  });
  server.on("/",
            scripted(R"(
      fetch('/graphql', {method: 'POST', body: 'é?', headers: {'X-Token': document.cookie}}).then(r => r.text()).then(show);
      for (const method of ['PUT', 'PATCH', 'DELETE']) fetch('/thing', {method});
      [...document.forms].forEach((form, index) => setTimeout(() => form.submit(), 500 * (index + 1)));
      setTimeout(() => confirm('Sure?') && fetch('/confirmed'), 10);)",
                     "<iframe name=f></iframe><form action=/get></form><form action=/post method=post></form>"
                     "<form action=/framed target=f></form><form></form>")
                .with("Set-Cookie", "csrf=7")
                .with("Set-Cookie", "session=8; HttpOnly"));
  render({a()});
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_EQ(text_of(a()), "POST é? csrf=7");
  EXPECT_EQ(sorted_targets(server.log()), (Strings{"/", "/graphql", "/robots.txt"}));
  EXPECT_EQ(requests_for(server.log(), "/graphql").at(0).header("Cookie"), "csrf=7; session=8");
}

TEST_F(RenderNetwork, APostGoesOverHttp2) {
  const auto authority = synthetic::Certificate::root("Test root");
  write_file(directory / "ca.pem", authority.pem());
  server.on("/echo", [](Exchange& exchange) {
    exchange.reply(plain(std::to_string(exchange.request().body.size())));
  });
  Nginx nginx(
      {.servers = "server { @LISTEN@ root @ROOT@; client_body_buffer_size 1m; location /echo { proxy_pass " +
                  server.url("") + "; } }",
       .certificate = authority.issue_leaf({"a.test"}),
       .http2 = true});
  write_file(
      nginx.root() / "index.html",
      scripted("fetch('/echo', {method: 'POST', body: 'x'.repeat(200000)}).then(r => r.text()).then(show)")
          .body);
  render({nginx.url("a.test", "/")}, {"fetch.ca_file=" + (directory / "ca.pem").string()});
  EXPECT_EQ(text_of(nginx.url("a.test", "/")), "200000");
  nginx.stop();
  EXPECT_EQ(requests_for(nginx.log(), "/echo").at(0).version, "HTTP/2.0");
}

TEST_F(RenderNetwork, CredentialsGoToTheirSiteAndOnlyForItsOwnPages) {
  serve_anything();
  server.on("a.test/", scripted("fetch('/own'); fetch('" + b("/from-a") + "')",
                                "<iframe src=" + b("/frame") + "></iframe>"));
  server.on("/frame", scripted("fetch('" + a("/from-frame") + "', {credentials: 'include'})"));
  server.on("b.test/", scripted("fetch('" + a("/from-b") + "', {credentials: 'include'})"));
  render({a(), b()}, {R"(access=[{hosts=["a.test"], bearer="token"}])"});
  const auto sent_with = [&](std::string_view target) {
    return requests_for(server.log(), target).at(0).header("Authorization");
  };
  EXPECT_EQ(sent_with("/own"), "Bearer token");
  for (const char* target : {"/from-a", "/from-frame", "/from-b"})
    EXPECT_EQ(sent_with(target), std::nullopt) << target;
}

TEST_F(RenderNetwork, AFoldersPagesMayLoadItsFilesAndPagesOnTheWebMayNot) {
  const std::string script = "<script src=http://site.folder.invalid/own.js></script>";
  write_file(directory / "site/index.html", "<body>" + script);
  write_file(directory / "site/own.js", "document.body.append('local')");
  server.on("/", html("<body>web " + script));
  render({directory / "site", a()});
  EXPECT_EQ(column(exported(output()), "text"), (Strings{"local", "web"}));
}

TEST_F(RenderNetwork, SitesShareNoStorage) {
  const std::string tracker = server.url("c.test", "/tracker");
  server.on("/", scripted("show('name:' + name); name = 'marked'; onmessage = (event) => show(event.data)",
                          "<iframe src=" + tracker + "></iframe>"));
  server.on("/tracker", scripted("parent.postMessage('id:' + localStorage.id + document.cookie, '*'); "
                                 "localStorage.id = 1; document.cookie = 'js=1'")
                            .with("Set-Cookie", "id=1"));
  render({a(), b()});
  EXPECT_EQ(column(exported(output()), "text"), Strings(2, "name: id:undefined"));
  ASSERT_EQ(server.hits("/tracker"), 2);
  for (const LoggedRequest& request : requests_for(server.log(), "/tracker"))
    EXPECT_EQ(request.header("Cookie"), std::nullopt);
}

TEST_F(RenderNetwork, APageThatPollsOrNamesDeadHostsCostsLittle) {
  const ReservedPort closed;
  server.on("/poll", plain("same"));
  server.on("/", scripted("setInterval(() => fetch('/poll'), 100)",
                          long_text() + "<script src=http://dead.test:" + std::to_string(closed.number()) +
                              "/a.js></script>"));
  render({a()}, {"fetch.retry_delay=1h"});
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_EQ(server.hits("/poll"), 3);
}

TEST_F(RenderNetwork, RequestsGoThroughTheProxy) {
  HttpServer proxy;
  proxy.otherwise([](Exchange& exchange) {
    const std::string& target = exchange.request().target;
    exchange.reply(target.ends_with("/")       ? scripted("fetch('/data').then(r => r.text()).then(show)")
                   : target.ends_with("/data") ? plain("proxied")
                                               : failure(404));
  });
  render({a()}, {"fetch.proxy=" + proxy.url("")});
  EXPECT_EQ(text_of(a()), "proxied");
  EXPECT_EQ(server.connections(), 0);
}

}  // namespace
}  // namespace weft::test
