// report_crawl DIR PAGES [KIND] makes a crawl of synthetic text in DIR, on which to time `weft report`. Each
// page has 200 words, and needs under 1 KB of disk. KIND says how alike the pages are:
//
//   mixed      (the default) a quarter of the pages are of each kind below
//   distinct   no two are alike
//   pairs      each page is nearly a copy of one other, far from it in the crawl
//   copies     all are nearly copies of one page
//   template   all share three quarters of their text, which is just too little to be listed

#include <fmt/core.h>

#include <random>

#include "tests/support/crawl_builder.hpp"

namespace weft {
namespace {

std::string words(uint64_t seed, int count) {
  std::minstd_rand random(static_cast<uint32_t>(hash64("words", seed)));
  std::string text;
  while (count-- > 0) text += fmt::format("w{} ", random() % 5000);
  return text;
}

constexpr std::array<std::string_view, 4> kinds = {"distinct", "pairs", "copies", "template"};

std::string text_of(uint64_t page, uint64_t pages, std::string_view kind) {
  if (kind == "mixed") kind = kinds[page % kinds.size()];
  if (kind == "pairs") return words(pages + page % (pages / 8 * 4), 195) + words(page, 5);
  if (kind == "copies") return words(2 * pages, 195) + words(page, 5);
  if (kind == "template") return words(2 * pages + 1, 150) + words(page, 50);
  return words(page, 200);
}

// One sitemap lists each 10,000 pages. Each page links to three others, and one in twenty is missing. It
// has 20 ids, and one link names a part of its target, which one time in 21 is not there.
void make_crawl(const std::filesystem::path& directory, uint64_t pages, std::string_view kind) {
  const auto url_of = [](uint64_t page) {
    return fmt::format("https://h{}.test/articles/{}", page % 5000, page);
  };
  test::CrawlBuilder builder(directory);
  std::vector<std::string> listed;
  std::vector<std::string> ids;
  while (ids.size() < 21) ids.push_back(fmt::format("part-{}", ids.size()));
  for (uint64_t number = 0; number < pages; ++number) {
    const std::string text = text_of(number, pages, kind);
    const std::string title = words(~number, 6);
    const std::array targets = {url_of(hash64("a", number) % pages), url_of(hash64("b", number) % pages),
                                url_of(hash64("c", number) % pages)};
    const bool missing = hash64("missing", number) % 20 == 0;
    Page page{.url = listed.emplace_back(url_of(number)),
              .outcome = missing ? Outcome::http_error : Outcome::ok,
              .status = static_cast<uint16_t>(missing ? 404 : 200),
              .parent = targets[0],
              .content_type = "text/html",
              .bytes = text.size(),
              .content_hash = hash128(text),
              .content = {.title = title, .text = text}};
    for (const std::string& target : targets) page.content.links.push_back({.url = target});
    page.content.link_details = {
        .sought = true, .ids = {ids.begin() + 1, ids.end()}, .fragments = {{1, ids[number % ids.size()]}}};
    builder.add(page);
    if (listed.size() < 10'000) continue;
    const std::string name = fmt::format("https://h0.test/sitemap-{}.xml", number);
    Page sitemap{.url = name, .outcome = Outcome::ok, .status = 200};
    for (const std::string& url : listed) sitemap.content.links.push_back({.url = url});
    builder.add(sitemap, RecordKind::sitemap);
    listed.clear();
  }
  builder.commit();
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) try {
  const std::string_view kind = argc > 3 ? argv[3] : "mixed";
  if (argc < 3 || std::stoull(argv[2]) < 8 || (kind != "mixed" && std::ranges::count(weft::kinds, kind) == 0))
    throw std::runtime_error("usage: report_crawl DIR PAGES [mixed|distinct|pairs|copies|template]");
  weft::make_crawl(argv[1], std::stoull(argv[2]), kind);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
