#include "store/seen/seen_progress.hpp"

#include <gtest/gtest.h>

#include "store/crawl_store.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

// The sample crawls can't show a mistake here: they are so small that their journals still hold every entry.
TEST(SeenProgress, IsStoredAsInFormatVersion1) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  CrawlStore store(directory, CrawlStore::create(directory));
  SeenProgress{.next_to_merge = 1, .old = {2}, .young = {3}, .merged_before = {4}}.save(store.txn());

  std::string expected(8 + 3 * 2048, '\0');
  expected[0] = 1;
  expected[8] = 2;
  expected[8 + 2048] = 3;
  expected[8 + 2 * 2048] = 4;
  EXPECT_TRUE(store.txn().require(Table::meta, meta_key::seen_set) == expected);
}

}  // namespace
}  // namespace weft
