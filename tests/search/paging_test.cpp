#include <fmt/core.h>

#include <deque>
#include <map>
#include <random>
#include <set>

#include "tests/search/searching.hpp"

namespace weft::test {
namespace {

class Paging : public Searching {
 protected:
  std::string_view kept(std::string text) { return texts_.emplace_back(std::move(text)); }
  std::string_view numbered(unsigned number) { return kept(fmt::format("http://a.test/{}", number)); }

 private:
  std::deque<std::string> texts_;
};

TEST_F(Paging, ARankingOutlastsBetterPagesThatComeLater) {
  std::vector<Page> pages;
  for (unsigned n = 0; n < 6; ++n)
    pages.push_back(page_at(numbered(n), {.text = kept(fmt::format("fox {}", n))}));
  add(pages);
  search::Index index({crawl});
  index.update();
  const Urls all = urls_of(index.search({"fox"}));
  const search::Results first = index.search({.query = "fox", .limit = 3});

  add({page_at(b, {.title = "fox"}), error_at(all[4], 404)});
  index.update();
  const search::Results second = index.search({"fox", false, 3, 3, first.ranking});
  EXPECT_EQ(urls_of(second), (Urls{all[3], all[5]}));
  EXPECT_EQ(second.ranking, first.ranking);
  EXPECT_EQ(urls_of(index.search({.query = "fox", .limit = 1})), Urls{b});
  EXPECT_EQ(urls_of(index.search({.query = "2", .ranking = first.ranking})), Urls{"http://a.test/2"});
}

TEST_F(Paging, AnImageOfAnEarlierRankingIsFoundAfterItsPageChanges) {
  add({page_at(a, {.images = {{"http://a.test/1.png", "otter"}, {"http://a.test/2.png", "otter"}}})});
  search::Index index({crawl});
  index.update();
  const uint64_t ranking = index.search({"otter", true}).ranking;
  add({page_at(a, {.images = {{"http://a.test/2.png", "otter"}}})});
  index.update();
  EXPECT_EQ(urls_of(index.search({"otter", true, 0, 10, ranking})), Urls{"http://a.test/2.png"});
}

TEST_F(Paging, LinksInAreNotCountedUntilTheyAreIndexed) {
  add({page_at(a, {.text = "home", .links = {{b}, {c}}}), page_at(b, {.text = "leaf"})});
  search::Index index({crawl});
  EXPECT_EQ(index.links_to(b).total, std::nullopt);
  index.update();
  EXPECT_EQ(index.links_to(a).total, 0U);
  add({page_at(d, {.text = "late", .links = {{a}}})});
  EXPECT_EQ(index.links_to(a).total, std::nullopt);
  EXPECT_EQ(index.links_to(c).total, 1U);
}

// URLs 0 to 3 are pages, 4 to 7 redirect, and 8 and 9 have no record.
TEST_F(Paging, EveryLinkInIsListedOnceWhetherOrNotItsTargetHasARecord) {
  const std::map<unsigned, unsigned> redirects = {{4, 0}, {5, 4}, {6, 8}, {7, 7}};
  const std::map<unsigned, unsigned> destinations = {{4, 0}, {5, 0}, {6, 8}};
  std::minstd_rand random(7);
  std::vector<Page> pages;
  pages.reserve(300);
  std::map<unsigned, std::set<std::string>> expected;
  for (const auto& [from, to] : redirects) pages.push_back(redirect_at(numbered(from), numbered(to)));
  for (unsigned source = 0; source < 300; source += source == 3 ? 7 : 1) {
    Page& page = pages.emplace_back(page_at(numbered(source), {.text = "text"}));
    for (int link = 0; link < 4; ++link) {
      const unsigned named = random() % 10;
      page.content.links.push_back({numbered(named)});
      for (const unsigned target : {named, destinations.contains(named) ? destinations.at(named) : named}) {
        if (target != source) expected[target].emplace(page.url);
      }
    }
  }
  add(pages);
  search::Index index({crawl});
  index.update();

  for (const auto& [target, sources] : expected) {
    ASSERT_GT(sources.size(), 50U);
    Urls listed;
    for (size_t offset = 0; offset < sources.size() + 30; offset += 30) {
      const search::Inlinks inlinks = index.links_to(numbered(target), offset, 30);
      EXPECT_EQ(inlinks.total, sources.size()) << target;
      for (const auto& source : inlinks.first) listed.push_back(source.url);
    }
    std::sort(listed.begin(), listed.end());
    EXPECT_EQ(listed, Urls(sources.begin(), sources.end())) << target;
  }
}

}  // namespace
}  // namespace weft::test
