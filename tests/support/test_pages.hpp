#pragma once

#include "tests/support/crawl_builder.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {

inline Page page_at(std::string_view url, Content content) {
  return {.url = url, .status = 200, .content = std::move(content)};
}

inline Page redirect_at(std::string_view url, std::string_view to) {
  return {.url = url, .outcome = Outcome::redirect, .status = 301, .redirect_to = to};
}

inline Page error_at(std::string_view url, uint16_t status) {
  return {.url = url, .outcome = Outcome::http_error, .status = status};
}

// Makes the crawl or adds to it.
inline void add_pages(const std::filesystem::path& directory, const std::vector<Page>& pages) {
  CrawlBuilder builder(directory);
  for (const Page& page : pages) builder.add(page);
  builder.commit();
}

}  // namespace weft::test
