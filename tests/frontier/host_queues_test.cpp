#include "frontier/queue/host_queues.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "frontier/queue/admission.hpp"
#include "frontier/rules/known_urls.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

constexpr HostId queued_host = 1;

class Queues : public testing::Test {
 protected:
  // Loses what was not committed.
  void reopen() {
    queues.reset();
    store.reset();
    queues.emplace(store.emplace(directory, directory.lock()));
  }

  std::set<ChunkPlace> waiting_chunks(HostId host, const std::set<ChunkPlace>& with_jobs = {}) {
    const auto has_jobs = [&](ChunkPlace place) { return with_jobs.contains(place); };
    std::set<ChunkPlace> found;
    for (auto place = queues->next(host, {}, has_jobs); place;
         place = queues->next(host, place->next(), has_jobs))
      found.insert(*place);
    return found;
  }

  const test::TempDir temp;
  const CrawlDirectory directory{temp.path()};
  std::optional<CrawlStore> store{std::in_place, directory, CrawlStore::create(directory)};
  std::optional<HostQueues> queues{std::in_place, *store};
};

TEST_F(Queues, AServedHostGivesItsChunksInOrderAndLosesNoneInACrash) {
  std::mt19937 random(1);
  std::set<ChunkPlace> waiting;
  std::set<ChunkPlace> with_jobs;
  const auto has_jobs = [&](ChunkPlace place) { return with_jobs.contains(place); };
  queues->begin_serving(queued_host);
  for (int step = 1; step <= 20'000; ++step) {
    const bool is_growing = step / 1000 % 3 == 0;
    const uint32_t choice = random() % 10;
    if (choice < (is_growing ? 6U : 2U)) {
      const Provenance provenance{.depth = static_cast<uint16_t>(random() % 4)};
      const auto tier = static_cast<Tier>(random() % tiers);
      waiting.insert({QueueChunk::priority_of(provenance, Visit::first, tier), store->queue_log().end()});
      queues->push(queued_host, provenance, Visit::first, tier, std::array{QueueEntry{"http://a.test/"}});
    } else if (choice % 2 == 0) {
      const ChunkPlace from{QueueChunk::lowest_priority(static_cast<Tier>(random() % tiers))};
      const auto place = queues->next(queued_host, from, has_jobs);
      const auto expected = waiting.lower_bound(from);
      ASSERT_TRUE(expected == waiting.end() ? !place : place == *expected) << "step " << step;
      if (!place) continue;
      with_jobs.insert(waiting.extract(expected));
      queues->note_jobs_out(queued_host, *place);
    } else if (!with_jobs.empty()) {
      const ChunkPlace place =
          with_jobs.extract(std::next(with_jobs.begin(), random() % with_jobs.size())).value();
      if (random() % 5 == 0) {
        waiting.insert(place);
        queues->put_back(queued_host, place);
      } else {
        queues->remove(queued_host, place);
      }
    }
    if (step % 2500 != 0) continue;

    const bool ends_turn = step % 5000 == 0;
    if (ends_turn) queues->end_serving(queued_host);
    store->commit();
    reopen();
    queues->begin_serving(queued_host);
    waiting.merge(with_jobs);
    const std::set<ChunkPlace> found = waiting_chunks(queued_host);
    ASSERT_TRUE(std::ranges::includes(found, waiting)) << "step " << step;
    EXPECT_LE(found.size() - waiting.size(), ends_turn ? 0U : 64U) << "too many used chunks have come back";
    waiting = found;
  }
}

TEST_F(Queues, AWithdrawnUrlThatIsQueuedAgainIsDueOnlyOnceAfterACrash) {
  const std::string url = "http://a.test/sitemap.xml";
  const HostId host = host_id("a.test");
  const Settings settings;
  const CrawlRules rules(settings);
  const Admission::Listener deaf{[](HostId) {}, [](std::string_view, const Provenance&) {},
                                 [](const Candidate&, const Provenance&) {}};
  {
    Admission admission(*store, rules, *queues, deaf);
    const auto offer = [&] {
      LinkBatch batch;
      rules.propose(url, Purpose::page, batch);
      admission.admit(std::move(batch));
    };
    queues->begin_serving(host);
    const std::set<ChunkPlace> at_first = waiting_chunks(host);
    ASSERT_TRUE(at_first.empty());
    offer();
    admission.withdraw({.url = url});
    queues->remove(host, *waiting_chunks(host).begin());
    offer();
    store->commit();
  }
  reopen();
  Admission admission(*store, rules, *queues, deaf);
  queues->begin_serving(host);
  std::vector<bool> are_due;
  for (const ChunkPlace place : waiting_chunks(host)) {
    const QueueChunk chunk = queues->read(place.position);
    std::optional<Provenance> nearer;
    are_due.push_back(admission.is_due(chunk.entries.at(0), chunk.provenance, nearer));
  }
  EXPECT_EQ(are_due, std::vector{true});
}

TEST(KnownUrls, KeepsMostUrlsAsItGrowsAndInventsNone) {
  const auto key = [](uint64_t number) { return hash128(wire::bytes_of(number)); };
  constexpr uint64_t count = 50'000;
  KnownUrls known;
  for (uint64_t number = 0; number < count; ++number) known.add(key(number), 3);
  uint64_t kept = 0;
  for (uint64_t number = 0; number < count; ++number) {
    kept += known.has(key(number), 3) ? 1 : 0;
    ASSERT_FALSE(known.has(key(number), 2));
    ASSERT_FALSE(known.has(key(number + count), 3));
  }
  EXPECT_GT(kept, count * 7 / 10);
}

}  // namespace
}  // namespace weft
