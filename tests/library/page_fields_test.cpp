// The library's page must have every field of the exports, with the same value.

#include <gtest/gtest.h>

#include <boost/json/serialize.hpp>

#include "tests/support/http_server.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/weft.hpp"
#include "weft/weft.hpp"

namespace weft {
namespace {

namespace json = boost::json;

json::value text_value(std::string_view text) { return text.empty() ? json::value() : json::value(text); }
json::value number_value(std::optional<uint64_t> number) {
  return number ? json::value(*number) : json::value();
}

json::object page_row(const CrawledPage& page) {
  json::array headings;
  for (const CrawledPage::Heading& heading : page.headings)
    headings.push_back({{"level", heading.level}, {"text", heading.text}});
  json::object row = {
      {"status", page.status},
      {"elapsed_ms", page.elapsed_ms},
      {"depth", page.depth},
      {"fetched_at", to_rfc3339(std::chrono::floor<std::chrono::milliseconds>(page.fetched_at))},
      {"bytes", number_value(page.bytes)},
      {"truncated", page.truncated},
      {"noindex", page.noindex},
      {"rendered", page.rendered},
      {"headings", headings},
      {"json_ld", json::array(page.json_ld.begin(), page.json_ld.end())}};
  const std::pair<const char*, std::string_view> texts[] = {{"url", page.url},
                                                            {"outcome", page.outcome},
                                                            {"parent", page.parent},
                                                            {"content_type", page.content_type},
                                                            {"redirect_to", page.redirect_to},
                                                            {"title", page.title},
                                                            {"description", page.description},
                                                            {"keywords", page.keywords},
                                                            {"lang", page.lang},
                                                            {"canonical", page.canonical},
                                                            {"text", page.text},
                                                            {"content_hash", page.content_hash},
                                                            {"error", page.error},
                                                            {"truncation", page.truncation},
                                                            {"change", page.change},
                                                            {"author", page.author()},
                                                            {"published", page.published()},
                                                            {"main_text", page.main_text()},
                                                            {"markdown", page.markdown()}};
  for (const auto& [name, text] : texts) row[name] = text_value(text);
  return row;
}

json::object item_row(const CrawledPage& page, const CrawledPage::Item& item) {
  json::object row = {{"page", page.url}, {"item", item.rule}};
  for (const CrawledPage::Item::Field& field : item.fields) {
    const json::array values(field.values.begin(), field.values.end());
    row[field.name] = field.is_list ? json::value(values) : values.empty() ? json::value() : values.front();
  }
  return row;
}

json::value as_json(const test::Rows& rows) { return json::array(rows.begin(), rows.end()); }

using Tables = std::map<std::string, test::Rows>;

void add_rows(const CrawledPage& page, Tables& tables) {
  tables["pages"].push_back(page_row(page));
  for (const CrawledPage::Link& link : page.links)
    tables["links"].push_back({{"page", page.url},
                               {"url", link.url},
                               {"tag", link.tag},
                               {"text", text_value(link.text)},
                               {"rel", text_value(link.rel)}});
  for (const CrawledPage::Meta& meta : page.meta)
    tables["meta"].push_back({{"page", page.url}, {"name", meta.name}, {"content", meta.content}});
  for (const CrawledPage::Image& image : page.images) {
    tables["images"].push_back({{"page", page.url},
                                {"url", image.url},
                                {"alt", image.alt},
                                {"title", image.title},
                                {"width", number_value(image.width)},
                                {"height", number_value(image.height)}});
  }
  for (const CrawledPage::Item& item : page.items) tables["items"].push_back(item_row(page, item));
}

// `weft parse` prints every field of a page, also those that an export gives only on request.
std::string every_page_field() {
  const test::Rows parsed =
      test::parse_json_lines(test::weft({"parse", "-", "--url", "http://a.test/"}, {.input = "<p>A"}).out);
  std::string names;
  for (const auto& field : parsed.at(0).at("page").as_object()) names.append(field.key()) += ',';
  return names;
}

TEST(LibraryPage, HasEveryExportedField) {
  const test::TempDir dir;
  test::HttpServer server;
  server.on(
      "/",
      test::html(
          R"(<html lang=en><title>Looms</title><link rel=canonical href=/><meta name=author content="Ada King">
      <meta name=description content=D><meta name=keywords content=K>
      <script type=application/ld+json>{"@type": "Article", "datePublished": "2020-01-02"}</script>
      <main><h1>Looms</h1><p>The <b>shuttle</b> carries the weft. <a href=/moved rel=next>Read on</a>
      <img src=i.png alt=I title=T width=3></main>)"));
  server.on("/moved", test::redirect("/long"));
  server.on("/long", test::html("<a href=/missing rel=next>On</a><p>" + std::string(5000, 'a')));
  test::write_file(dir / "rules.toml",
                   "[[items]]\nname = 'loom'\nfields = { name = 'h1', bold = ['b'], none = 'table' }\n");
  Crawler crawler({.seeds = {server.url()},
                   .directory = dir / "crawl",
                   .config_file = dir / "rules.toml",
                   .settings = {"politeness.delay=0", "fetch.proxy=", "fetch.max_body=4096"}});
  Tables delivered;
  crawler.on_page([&](const CrawledPage& page) { add_rows(page, delivered); });
  crawler.run();
  Tables read;
  Crawler::read(dir / "crawl", [&](const CrawledPage& page) { add_rows(page, read); });

  Tables exported;
  for (const char* table : {"links", "meta", "images", "items"})
    exported[table] = test::exported(dir / "crawl", table);
  exported["pages"] = test::parse_json_lines(
      test::weft({"export", dir / "crawl", "pages", "--fields", every_page_field()}).out);
  for (const auto& [table, rows] : exported) {
    EXPECT_FALSE(rows.empty()) << table;
    EXPECT_EQ(as_json(read[table]), as_json(rows));
    EXPECT_EQ(as_json(delivered[table]), as_json(rows));
  }
}

TEST(LibraryPage, OneThatAProgramMakesItselfHasNoMainContent) {
  const CrawledPage page{.url = "http://a.test/", .text = "Words"};
  EXPECT_EQ(page.markdown(), "");
  EXPECT_EQ(page.author(), "");
}

}  // namespace
}  // namespace weft
