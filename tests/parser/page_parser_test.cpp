#include "tests/parser/parsed_page.hpp"

namespace weft::test {
namespace {

using namespace std::string_view_literals;

class BothEngines : public testing::TestWithParam<ParserEngine> {
 protected:
  // The spaces bring short pages within reach of the tokenizer's index.
  static ParsedPage parse(std::string_view html, ParseOptions options = {}) {
    options.engine = GetParam();
    return ParsedPage(std::string(html) + std::string(64, ' '), options);
  }
};

INSTANTIATE_TEST_SUITE_P(Page, BothEngines, testing::Values(ParserEngine::fast, ParserEngine::gumbo),
                         [](const auto& engine) {
                           return engine.param == ParserEngine::fast ? "fast" : "gumbo";
                         });

TEST_P(BothEngines, ReadsTheHead) {
  const auto page = parse(R"(<?xml version="1.0"?><!DOCTYPE html><HTML LANG=en-GB><meta charset=utf-8>
    <title> Tom &amp;
      <b>Jerry </title><title>second</title>
    <meta NAME="Description" content=" A  cat&nbsp;"><meta name=description content=second>
    <meta name=keywords content="a, b"><meta property=og:type content=""><meta http-equiv=x-y>
    <link rel="Canonical" href="/c#top"><html lang=fr>)");
  EXPECT_EQ(page.content.title, "Tom & <b>Jerry");
  EXPECT_EQ(page.content.description, "A cat\u00A0");
  EXPECT_EQ(page.content.keywords, "a, b");
  EXPECT_EQ(page.content.lang, "en-GB");
  EXPECT_EQ(page.content.canonical, "http://a.test/c");
  EXPECT_EQ(page.content.text, "");
  EXPECT_EQ(page.meta(), (Strings{"charset|utf-8", "Description|A cat\u00A0", "description|second",
                                  "keywords|a, b", "og:type|", "x-y|-"}));
}

TEST_P(BothEngines, RecordsEachLinkElementInOrder) {
  const auto page = parse(R"html(<link rel=next href=2><meta http-equiv=Refresh content="0; URL='/r'">
    <a href="b#part" rel=" NoFollow  UGC" href=second> Some <b>bold</b>
      text </a><a href=b><img alt=x></a><a name=top>no link</a><a href="">self</a>
    <a href="javascript:go()">j</a><a href="mailto:a@a.test">m</a><a href="http://[bad">b</a>
    <a title="a > b" href='?a=1&amp;b=2&copy=3'>q</a><area href=//b.test alt=Map>
    <iframe src=i><a href=fallback></a></iframe><iframe src=""></iframe><frame src=stray>
    <svg><a xlink:href=s><text>in svg</text></a></svg>)html");
  EXPECT_EQ(page.links(), (Strings{"link|http://a.test/x/2||next", "meta|http://a.test/r||",
                                   "a|http://a.test/x/b|Some bold text|nofollow ugc", "a|http://a.test/x/b||",
                                   "a|http://a.test/x/y|self|", "a|http://a.test/x/y?a=1&b=2&copy=3|q|",
                                   "area|http://b.test/|Map|", "iframe|http://a.test/x/i||",
                                   "a|http://a.test/x/s|in svg|"}));
}

TEST_P(BothEngines, FindsLinksWhereABrowserDoes) {
  const std::pair<std::string_view, Strings> cases[] = {
      {"<a href=' http://b.test/'>", {"http://b.test/"}},
      {"<a href='\r\nhttp://b.\ntest/\n'>", {"http://b.test/"}},
      {"<a href=p.html></a><base target=x><base href=/docs/><base href=/no/>", {"http://a.test/docs/p.html"}},
      {"<base href=//cdn.test/><a href=p.html>", {"http://cdn.test/p.html"}},
      {"<base href='http://[bad'><a href=p>", {"http://a.test/x/p"}},
      {"<base href='javascript:x'><a href=p>", {"http://a.test/x/p"}},
      {"<base href=ftp://b.test/><a href=p></a><a href=http://c.test>", {"http://c.test/"}},
      {"<!-- <base href=//wrong.test> --><a href=p>", {"http://a.test/x/p"}},
      {"<script>'<a href=n>'<!--<script></script><a href=n>--></script><a href=p>", {"http://a.test/x/p"}},
      {"<textarea><a href=n></textarea><style><a href=n></STYLE ><a href=p>", {"http://a.test/x/p"}},
      {"<template><template></template><base href=/n/><a href=n></template><a href=p>",
       {"http://a.test/x/p"}},
      {"<head><noscript><a href=p></a></noscript>", {"http://a.test/x/p"}},
      {"<svg><style/><title/><![CDATA[ > <a href=n> ]]></svg><a href=p>", {"http://a.test/x/p"}},
      {"<svg><foreignObject><style><a href=n></style><a href=p></a></foreignObject></svg>",
       {"http://a.test/x/p"}},
      {"<svg><p><script><a href=n></script>", {}},
      {"<div><svg></div><script><a href=n></script>", {}},
      {"<frameset><frame src=p><noframes><a href=n></noframes></frameset><a href=n>", {"http://a.test/x/p"}},
      {"<p><a href=p>once<p>though<p>copied", {"http://a.test/x/p"}},
      {"<a href=cut", {}},
  };
  for (const auto& [html, urls] : cases) EXPECT_EQ(parse(html).urls(), urls) << html;
}

TEST_P(BothEngines, EndsAnUnclosedAnchorWhereABrowserDoes) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"<a href=p>one<a name=q>two", "one"},
      {"<p><a href=p>one<p>two</a>three", "one two"},
      {"<table><tr><td><a href=p>one<td>two</table>", "one"},
      {"<table><tr><td><a href=p>one</table>two", "one"},
      {"<a href=p><table><tr><td>one<td>two</table>three</a>four", "one two three"},
      {"<a href=p>one<svg><title>icon</title></svg><script>x</script></a>", "one"},
  };
  for (const auto& [html, text] : cases) EXPECT_EQ(parse(html).content.links.at(0).text, text) << html;
}

TEST_P(BothEngines, KeepsVisibleTextWithWordsApart) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"<p>a</p><p>b<br>c</p><ul><li>d<li>e</ul><table><td>f<td>g</table>h", "a b c d e f g h"},
      {"un<b>believ</b><!-- -->able", "unbelievable"},
      {" a \r\n\t b\0c "sv, "a bc"},
      {"a<script>x</script><style>x</style><template><p>x</template><iframe>x</iframe>b", "ab"},
      {"a<noscript>b</noscript><textarea>&lt;<c></textarea>d", "ab <<c> d"},
      {"1 < 2 &amp &notit; &#x1F600; &#150; &am<b>p;", "1 < 2 & ¬it; 😀 – &amp;"},
      {"<svg><desc>x</desc><style>x</style><text>a<![CDATA[<b>]]></text></svg>c", "a<b> c"},
      {"<table>a<tr><td>b<table><b>c</b> <i>d</i></table></td></tr>e</table>f<table>g</table>",
       "a b c d e f g"},
      {"a\x01&amp;\U0001FFFE", "a\x01&\U0001FFFE"},
      {"&#11111111111;&#x0080000041;", "\uFFFD\uFFFD"},
      {"a<template>never closed", "a"},
  };
  for (const auto& [html, text] : cases) EXPECT_EQ(parse(html).content.text, text) << html;
}

TEST_P(BothEngines, LeavesOutTheTextButNotAnchorTextsWhenAsked) {
  const auto page = parse("some <a href=p>words</a>", {.text = false});
  EXPECT_EQ(page.content.text, "");
  EXPECT_EQ(page.links(), Strings{"a|http://a.test/x/p|words|"});
}

TEST_P(BothEngines, RecordsEachUrlOfAnImage) {
  const auto page = parse(R"(<meta property=og:image content=/og.png>
    <img src=/a alt=" A  b" title=T width=10px height="50%"><image src=/b alt><img src="">
    <img src="data:," data-src=/lazy>
    <img srcset="/i/w_1,h_2/a.jpg 1x, data:image/gif;base64,AAAA 2x, /b.jpg 3x" src=/b.jpg>
    <picture><source srcset="/p.webp, /q.webp 2x"><img src=/p.png alt=P height=7></picture>)");
  EXPECT_EQ(page.images(),
            (Strings{"http://a.test/og.png|-||-|-|meta", "http://a.test/a|A b|T|10|-",
                     "http://a.test/b|||-|-", "http://a.test/lazy|-||-|-", "http://a.test/b.jpg|-||-|-",
                     "http://a.test/i/w_1,h_2/a.jpg|-||-|-", "http://a.test/p.webp|P||-|7",
                     "http://a.test/q.webp|P||-|7", "http://a.test/p.png|P||-|7"}));
}

TEST_P(BothEngines, ReadsRefreshesAsTheStandardDoes) {
  const std::pair<std::string, Strings> cases[] = {{"5", {}},
                                                   {"url=/n", {}},
                                                   {"5;", {}},
                                                   {"0;/p", {"http://a.test/p"}},
                                                   {".5 , url = /p", {"http://a.test/p"}},
                                                   {"1 url='/p' x", {"http://a.test/p"}},
                                                   {"1; urls", {"http://a.test/x/urls"}}};
  for (const auto& [content, urls] : cases)
    EXPECT_EQ(parse("<meta http-equiv=refresh content=\"" + content + "\">").urls(), urls) << content;
}

TEST_P(BothEngines, ObeysMetaRobotsForAllAndForOurAgent) {
  const auto page = parse("<meta name=ROBOTS content=NoIndex><meta name=otherbot content=nofollow>");
  EXPECT_TRUE(page.content.noindex);
  EXPECT_FALSE(page.content.nofollow);
  EXPECT_TRUE(parse("<p><meta name=OtherBot content=nofollow>", {.agent = "otherbot"}).content.nofollow);
}

TEST_P(BothEngines, KeepsHeadingsAndJsonLd) {
  const auto page =
      parse(R"(<script type="Application/LD+JSON"> {"a": "&amp;  <b>"} </script><script>{}</script>
    <h1>One <a href=p>link</a></h1><h2><div>Two</div>more</h3>text<div><h6>Unclosed</div>text<h3></h3>)");
  EXPECT_EQ(page.headings(), (Strings{"1|One link", "2|Two more", "6|Unclosed", "3|"}));
  EXPECT_EQ(page.content.json_ld, std::vector{R"({"a": "&amp;  <b>"})"sv});
}

Strings requisite_urls(const Content& content) {
  Strings urls;
  for (const Requisite& requisite : content.requisites) urls.emplace_back(requisite.url);
  return urls;
}

TEST_P(BothEngines, FindsRequisitesOnlyWhenAsked) {
  const std::string_view html =
      R"html(<link rel=stylesheet href=/1><link rel="shortcut icon" href=/2><link rel=next href=/n>
    <script src=/3></script><style>@import "/4"; p { background: url(/5) }</style><img src=/6 srcset="/7 2x">
    <video poster=/8 src=/n></video><span style="background: url(&quot;/9&quot;); mask: url(#n)"></span>
    <svg><image href="/10"/></svg><object data=/11></object><embed src=/12><input type=IMAGE src=/13>
    <input src=/n><table background=/14></table>)html";
  const auto page = parse(html, {.requisites = true});
  Strings expected;
  for (int number = 1; number <= 14; ++number) expected.push_back("http://a.test/" + std::to_string(number));
  EXPECT_EQ(requisite_urls(page.content), expected);
  EXPECT_TRUE(parse(html).content.requisites.empty());
}

TEST_P(BothEngines, FindsWhatScriptsImportMapsAndInlineFramesName) {
  const std::string_view html = R"html(<base href=/b/><link rel=manifest href=1>
    <link rel=preload as=image imagesrcset="2 1x, 3 2x"><svg><use href="4#icon"/><use href="#own"/>
    <filter><feImage href=5 /></filter></svg><iframe data-src=./6></iframe>
    <iframe srcdoc="<img src=7><iframe srcdoc='<video src=8></video>'></iframe><iframe src=9></iframe>"></iframe>
    <script type=module>import a from "lib/11"; import "unmapped"; import("./12")</script>
    <script type=importmap>{"imports": {"lib/": "./", "ten": "./10"}}</script>
    <script>load({"js": "http:\/\/a.test\/b\/13.js", a: "/no" + ".js", b: cdn + "/no.js", c: "//b.test/no.js"})</script>
    <script type=text/template>import "./no"</script>)html";
  Strings expected;
  for (int number = 1; number <= 12; ++number)
    expected.push_back("http://a.test/b/" + std::to_string(number));
  expected.emplace_back("http://a.test/b/13.js");
  const auto page = parse(html, {.requisites = true, .media = true, .whole_page = true});
  EXPECT_EQ(requisite_urls(page.content), expected);
  EXPECT_EQ(page.content.requisites.front().destination, Destination::manifest);
  EXPECT_EQ(page.content.requisites.at(11).destination, Destination::script);
  expected.resize(5);
  EXPECT_EQ(requisite_urls(parse(html, {.requisites = true}).content), expected);
}

TEST_P(BothEngines, KeepsNothingFromThePageBefore) {
  PageParser parser({.engine = GetParam(), .requisites = true});
  const Url url = Url::parse("http://a.test/").value();
  Content content;
  parser.parse("<title>t</title><meta name=robots content=none><h1><a href=p><img src=i>x<template>", url, "",
               content);
  parser.parse("", url, "", content);
  EXPECT_EQ(content, Content());
}

TEST(FastEngine, NamesWhyItNeedsATree) {
  EXPECT_EQ(ParsedPage("<frameset><frame src=p>").report.fallback, "a frameset");
  EXPECT_EQ(ParsedPage("<div><svg></div>").report.fallback, "misnested SVG or MathML");
  EXPECT_EQ(ParsedPage("<div><svg><path/></path><g></svg></div>").report.fallback, "");
}

TEST(FastEngine, TakesSelfClosingScriptsAsWholeInXhtml) {
  const std::string_view html = "<script src='s'/><a href='p'>x</a>";
  EXPECT_EQ(ParsedPage(html, {}, "application/xhtml+xml").urls(), Strings{"http://a.test/x/p"});
  EXPECT_EQ(ParsedPage(html, {}, "text/html").urls(), Strings{});
}

}  // namespace
}  // namespace weft::test
