#include "store/seen/seen_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <thread>

#include "core/mailbox.hpp"
#include "core/wire.hpp"
#include "store/crawl_store.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

Fingerprint key_number(uint64_t number) { return hash128(wire::bytes_of(number)); }

Fingerprint key_of_one_host(uint64_t number) {
  return {0xFFFFFFFF00000000 | key_number(number).high, key_number(number).low};
}

TEST(SeenSet, AgreesWithAMapThroughMergesAndCrashes) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  std::optional<CrawlStore> store(std::in_place, directory, CrawlStore::create(directory));
  std::mt19937_64 random(7);
  std::vector<uint64_t> committed(400'000);  // 0 stands for absent.
  for (int round = 0; round < 18; ++round) {
    std::vector<uint64_t> model = committed;
    for (int i = 0; i < 100'000; ++i) {
      const uint64_t number = random() % model.size();
      if (store->find(key_number(number)).value_or(0) != model[number]) FAIL() << "round " << round;
      store->put(key_number(number), model[number] = random());
    }
    if (round % 4 != 2) {
      store->commit();
      committed = model;
    }
    if (round % 2 == 0) {
      store.reset();
      store.emplace(directory, directory.lock());
    }
  }
  for (uint64_t number = 0; number < 20; ++number) {
    EXPECT_EQ(SeenSet::find_committed(store->txn(), key_number(number)).value_or(0), committed[number]);
  }
  EXPECT_FALSE(store->txn().get(Table::journal, wire::key(0))) << "the journal was never trimmed";
}

TEST(SeenSet, TheLatestValueWinsWhicheverLevelHoldsIt) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  std::optional<CrawlStore> store(std::in_place, directory, CrawlStore::create(directory));
  constexpr uint64_t step = 140'000;  // Enough for a merge at each commit.
  std::vector<uint64_t> model;
  std::mt19937_64 random(3);
  std::set<bool> had_young;
  for (int round = 0; round < 8; ++round) {
    for (int i = 0; round > 0 && i < 5000; ++i) {
      const uint64_t number = random() % model.size();
      store->put(key_of_one_host(number), model[number] = random());
    }
    for (uint64_t i = 0; i < step; ++i) {
      model.push_back(random());
      store->put(key_of_one_host(model.size() - 1), model.back());
    }
    store->commit();
    if (round > 2) had_young.insert(store->txn().last(Table::young).has_value());
    if (round % 3 == 0) {
      store.reset();
      store.emplace(directory, directory.lock());
    }
    for (uint64_t number = round; number < model.size(); number += 37)
      ASSERT_EQ(store->find(key_of_one_host(number)), model[number]) << "round " << round;
    EXPECT_EQ(SeenSet::find_committed(store->txn(), key_of_one_host(model.size() - 1)), model.back());
  }
  EXPECT_EQ(had_young.size(), 2U) << "one of the two kinds of merge was never made";
}

TEST(SeenSet, OneHugeHostIsMergedOutOfTurn) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  CrawlStore store(directory, CrawlStore::create(directory));
  const auto key = key_of_one_host;
  for (uint64_t number = 0; number < 140'000; ++number) store.put(key(number), number);
  store.commit();
  EXPECT_EQ(seen_pages::find(store.txn(), Table::seen, key(12'345)), 12'345U);
  EXPECT_EQ(store.find(key(139'999)), 139'999U);
  EXPECT_FALSE(store.find(key(140'000)));
}

TEST(SettledReader, WhatItReadIsNotUsedOnceItIsOutOfDate) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  CrawlStore store(directory, CrawlStore::create(directory));
  const auto key = key_of_one_host;
  const auto settle_all_as = [&](uint64_t value) {
    for (uint64_t number = 0; number < 140'000; ++number) store.put(key(number), value);
    store.commit();
  };
  settle_all_as(1);
  const std::array keys{key(5), key(6), key(140'000)};
  EXPECT_TRUE(store.settled_reader().read(keys).entries.empty()) << "it is open between transactions";

  store.txn();
  SettledEntries read = store.settled_reader().read(keys);
  ASSERT_EQ(read.entries.size(), 2U);
  EXPECT_EQ(read.entries[0].value, 1U);
  read.entries[0].value = 7;  // This shows where find() has its answer from.
  store.put(key(6), 2);
  store.borrow(read);
  EXPECT_EQ(store.find(key(5)), 7U);
  EXPECT_EQ(store.find(key(6)), 2U);

  settle_all_as(3);
  EXPECT_EQ(store.find(key(5)), 3U);
  store.borrow(read);
  EXPECT_EQ(store.find(key(5)), 3U);
}

TEST(SettledReader, ReadsBesideAWriterThatMerges) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  CrawlStore store(directory, CrawlStore::create(directory));
  std::vector<Fingerprint> keys;
  for (uint64_t number = 0; number < 140'000; number += 1000) keys.push_back(key_of_one_host(number));
  Mailbox<SettledEntries> found(50);
  const std::jthread reader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      SettledEntries read = store.settled_reader().read(keys);
      if (!read.entries.empty() && !found.full()) found.post(std::move(read), 1);
    }
  });
  for (uint64_t round = 1; round <= 5; ++round) {
    for (uint64_t number = 0; number < 140'000; ++number) store.put(key_of_one_host(number), round);
    store.commit();
    store.txn();
    for (bool is_fresh = false; !is_fresh;) {
      const SettledEntries read = found.take().value();
      is_fresh = read.saves == round;
      store.borrow(read);
      for (const Fingerprint& key : keys) ASSERT_EQ(store.find(key), round);
    }
  }
}

TEST(Counters, AgreeWithAMapThroughEvictionsAndCrashes) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  std::optional<CrawlStore> store(std::in_place, directory, CrawlStore::create(directory));
  // A quarter of the counters crowd into a few of the cache's lines.
  const auto key = [](uint64_t number) {
    const Fingerprint own = key_number(number);
    return Fingerprint{own.high, number % 4 == 0 ? own.low & 0xF000'0000'FFFF'FFFF : own.low};
  };
  std::mt19937_64 random(5);
  std::vector<uint64_t> committed(4000);
  for (int round = 0; round < 12; ++round) {
    std::vector<uint64_t> model = committed;
    for (int i = 0; i < 10'000; ++i) {
      const uint64_t number = random() % model.size();
      ASSERT_EQ(store->counter(key(number)), model[number]) << "round " << round;
      if (random() % 2 == 0) store->set_counter(key(number), model[number] = random());
    }
    if (round % 6 != 2) {
      store->commit();
      committed = model;
    }
    if (round % 3 == 2) {
      store.reset();
      store.emplace(directory, directory.lock());
    }
  }
}

TEST(CounterCache, GrowsToHoldMost) {
  const test::TempDir temp;
  const CrawlDirectory directory(temp.path());
  CrawlStore store(directory, CrawlStore::create(directory));
  SeenSet seen(store.txn());
  CounterCache cache(seen);
  std::mt19937_64 random(5);
  int hits = 0;
  for (int i = 0; i < 200'000; ++i) {
    const Fingerprint key = key_number(random() % 20'000);
    hits += cache.find(key.low) ? 1 : 0;
    cache.put(key, 1);
  }
  EXPECT_GT(hits, 150'000);
}

TEST(BloomFilter, NeverForgetsAndSeldomInvents) {
  BloomFilter filter(50'000);
  for (uint64_t number = 0; number < 50'000; ++number) filter.add(key_number(number));
  int forgotten = 0;
  int invented = 0;
  for (uint64_t number = 0; number < 50'000; ++number) {
    forgotten += filter.may_contain(key_number(number)) ? 0 : 1;
    invented += filter.may_contain(key_number(number + 50'000)) ? 1 : 0;
  }
  EXPECT_EQ(forgotten, 0);
  EXPECT_LT(invented, 1000);
}

TEST(Fingerprint, MergesOnlyEquivalentSpellings) {
  const auto same = [](std::string_view a, std::string_view b) {
    return fingerprint(UrlView(a)) == fingerprint(UrlView(b));
  };
  EXPECT_TRUE(same("http://a.test/%7Ex%c3%a9", "http://a.test/~x%C3%A9"));
  EXPECT_FALSE(same("http://a.test/a%2Fb", "http://a.test/a/b"));
  EXPECT_FALSE(same("http://a.test/%%32f", "http://a.test/%2f"));
  EXPECT_FALSE(same("http://a.test/?a=1&b=2", "http://a.test/?b=2&a=1"));
  EXPECT_FALSE(same("http://a.test/A", "http://a.test/a"));
  EXPECT_FALSE(same("http://a.test/", "https://a.test/"));
}

}  // namespace
}  // namespace weft
