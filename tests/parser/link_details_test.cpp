#include "parser/malformed_link.hpp"
#include "tests/parser/parsed_page.hpp"

namespace weft::test {
namespace {

using Views = std::vector<std::string_view>;

constexpr std::string_view page_with_details = R"html(<link rel=alternate hreflang=" de " href=/de>
  <body id=body><a href="mailto:a@b.test#no">m</a><a href=" /x#caf&eacute; " name=old>x</a><a href="#">top</a>
  <a href="htp://typo.test/#no">typo</a><a href="#here">here</a><span id="a&amp;b"></span><input name=field>
  <svg><g id=shape></g></svg><template><p id=inert></p></template><img src="http://[" alt=Logo>
  <video src=v.mp4><source src=v.webm><track src=v.vtt></video><audio src=" a.ogg "></audio><audio src="blob:1"></audio>)html";

TEST(LinkDetails, AreFoundByBothEngines) {
  for (const ParserEngine engine : {ParserEngine::fast, ParserEngine::gumbo}) {
    const ParsedPage page(page_with_details,
                          {.engine = engine, .requisites = true, .media = true, .link_details = true});
    const LinkDetails& details = page.content.link_details;
    EXPECT_EQ(details.ids, (Views{"body", "old", "a&b", "shape"}));
    EXPECT_EQ(details.fragments, (std::vector<LinkNote>{{1, "café"}, {3, "here"}}));
    EXPECT_EQ(details.languages, (std::vector<LinkNote>{{0, "de"}}));
    Strings malformed;
    for (const MalformedLink& link : details.malformed)
      malformed.push_back(
          std::string(link.written).append(" ").append(link.tag).append(" ").append(link.text));
    EXPECT_EQ(malformed, (Strings{"htp://typo.test/#no a typo", "http://[ img Logo"}));
    EXPECT_EQ(page.content.media, (std::vector<Media>{{"http://a.test/x/v.mp4", MediaTag::video},
                                                      {"http://a.test/x/v.webm", MediaTag::source},
                                                      {"http://a.test/x/v.vtt", MediaTag::track},
                                                      {"http://a.test/x/a.ogg", MediaTag::audio}}));
  }
}

TEST(LinkDetails, AreOnlyFoundWhenAskedFor) {
  const ParsedPage page(page_with_details, {.requisites = true});
  EXPECT_EQ(page.content.link_details, LinkDetails());
  EXPECT_TRUE(page.content.media.empty());
}

TEST(MalformedLink, ASlipIsToldFromAnApplicationsScheme) {
  const Url base = Url::parse("http://a.test/").value();
  for (const char* slip :
       {"htp://a.test/", "HTPS://a.test/", "ttp://a.test", "hhttps://a.test", "httphttps://a.test", "http://",
        "//", "https://a b.test/", "http://a.test:99999/", "file:///home/me/a.html", "C:\\site\\a.html",
        "mialto:a@b.test", "localhost:3000/a", "www.a.test:8080"})
    EXPECT_NE(why_malformed(slip, base), "") << slip;
  for (const char* fine : {"",
                           "/",
                           "#",
                           "a b",
                           "?a:b",
                           "//b.test",
                           "http:page",
                           "mailto:a@b.test",
                           "tel:123",
                           "sms:1",
                           "ftp://a.test/",
                           "sftp://a.test",
                           "rtsp://a.test",
                           "ssh://a.test",
                           "javascript:void(0)",
                           "data:,",
                           "about:blank",
                           "whatsapp://send",
                           "com.example.app:/callback",
                           "vscode:extension/x"})
    EXPECT_EQ(why_malformed(fine, base), "") << fine;
}

}  // namespace
}  // namespace weft::test
