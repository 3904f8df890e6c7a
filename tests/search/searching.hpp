#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "search/index.hpp"
#include "tests/support/test_pages.hpp"

namespace weft::test {

using Urls = std::vector<std::string>;

inline Urls urls_of(const search::Results& results) {
  Urls urls;
  for (const search::Hit& hit : results.hits) urls.push_back(hit.url);
  return urls;
}

class Searching : public testing::Test {
 protected:
  void add(const std::vector<Page>& pages) { add_pages(crawl, pages); }

  search::Results results(const std::string& query, bool images = false) {
    return search::search_crawls({crawl}, {query, images, 0, 1000});
  }
  Urls ranked(const std::string& query) { return urls_of(results(query)); }
  Urls found(const std::string& query, bool images = false) {
    Urls urls = urls_of(results(query, images));
    std::sort(urls.begin(), urls.end());
    return urls;
  }

  TempDir temp;
  const std::filesystem::path crawl = temp / "crawl";
  const std::string a = "http://a.test/";
  const std::string b = "http://b.test/";
  const std::string c = "http://c.test/";
  const std::string d = "http://d.test/";
};

}  // namespace weft::test
