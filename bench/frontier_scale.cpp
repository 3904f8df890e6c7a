// Fills the real frontier, durably, and reports its rate, memory and disk writes by tenths.
//
//   frontier_scale [URLS [HOSTS [PERCENT_TO_OTHER_HOSTS]]]
//
// Each step is one page of a random host, with 20 new links. By default a tenth of them go to random other
// hosts. As in a crawl, a second thread applies the rules to the links, and the writer does the rest.

#include <fmt/core.h>

#include <fstream>
#include <random>
#include <thread>

#include "bench/scratch_crawl.hpp"
#include "core/mailbox.hpp"
#include "frontier/queue/frontier.hpp"

namespace weft {
namespace {

constexpr uint64_t links_per_page = 20;
constexpr uint64_t pages_per_parcel = 100;
constexpr uint64_t bytes_per_link = 200;

struct Shape {
  uint64_t urls = 100'000'000;
  uint64_t hosts = 1'000'000;
  uint64_t percent_elsewhere = 10;
};

// The number after `label` in a file under /proc/self.
double own_figure(const std::string& file, std::string_view label) {
  std::ifstream in("/proc/self/" + file);
  double value = 0;
  for (std::string word; in >> word;) {
    if (word == label) in >> value;
  }
  return value;
}

// A frontier over a scratch crawl, as a run sets one up.
struct Parts {
  Parts(CrawlStore& store, const Settings& settings)
      : rules(settings),
        frontier(store, settings, rules, budget, [](std::string_view, const Provenance&) {}) {}

  CrawlRules rules;
  PageBudget budget{std::nullopt};
  Frontier frontier;
};

LinkBatch next_page(const CrawlRules& rules, const Shape& shape, uint64_t first_url,
                    std::mt19937_64& random) {
  const auto url = [](uint64_t host, uint64_t number) {
    return fmt::format("https://www.site{}.test/articles/{}/{:x}-a-title.html", host, number % 97,
                       number * 2654435761);
  };
  const uint64_t home = random() % shape.hosts;
  LinkBatch batch{{.parent = url(home, first_url / 2), .depth = static_cast<uint16_t>(1 + random() % 5)}};
  for (uint64_t link = 0; link < links_per_page; ++link) {
    const bool elsewhere = link * 100 < shape.percent_elsewhere * links_per_page;
    rules.propose(url(elsewhere ? random() % shape.hosts : home, first_url + link), Purpose::page, batch);
  }
  return batch;
}

// Stands for the parser pool.
void find_links(const CrawlRules& rules, const Shape& shape, Mailbox<std::vector<LinkBatch>>& out) {
  std::mt19937_64 random(1);
  for (uint64_t made = 0; made < shape.urls; out.wait_for_room()) {
    std::vector<LinkBatch> parcel;
    for (; parcel.size() < pages_per_parcel && made < shape.urls; made += links_per_page)
      parcel.push_back(next_page(rules, shape, made, random));
    out.post(std::move(parcel), pages_per_parcel * links_per_page * bytes_per_link);
  }
}

void fill(CrawlStore& store, const Settings& settings, const Shape& shape) {
  Parts parts(store, settings);
  Mailbox<std::vector<LinkBatch>> found(32 << 20);
  std::thread finder(find_links, std::cref(parts.rules), std::cref(shape), std::ref(found));
  fmt::print("{:>12} {:>10} {:>14} {:>14} {:>16}\n", "URLs", "URLs/s", "URLs/CPU-s", "peak heap MiB",
             "bytes written/URL");
  double peak_kib = 0;
  for (uint64_t tenth = 1, done = 0; tenth <= 10; ++tenth) {
    const Instant start = Clock::now();
    const std::clock_t cpu = std::clock();
    const double written = own_figure("io", "write_bytes:");
    const uint64_t before = done;
    while (done < shape.urls / 10 * tenth) {
      std::vector<LinkBatch> parcel = found.take().value();
      done += parcel.size() * links_per_page;
      for (LinkBatch& batch : parcel) parts.frontier.admit(std::move(batch));
      if (!store.wants_commit()) continue;
      parts.frontier.commit();
      peak_kib = std::max(peak_kib, own_figure("status", "RssAnon:"));
    }
    parts.frontier.commit();
    const auto added = static_cast<double>(done - before);
    fmt::print("{:>12} {:>10.0f} {:>14.0f} {:>14.0f} {:>16.0f}\n", store.totals().queued,
               added / to_seconds(Clock::now() - start),
               added * CLOCKS_PER_SEC / static_cast<double>(std::clock() - cpu), peak_kib / 1024,
               (own_figure("io", "write_bytes:") - written) / added);
    std::fflush(stdout);
  }
  finder.join();
}

void measure(const Shape& shape) {
  const Settings settings{.scope = {.mode = ScopeMode::any}};
  ScratchCrawl crawl;
  fill(crawl.store(), settings, shape);

  for (const bool cached : {true, false}) {
    crawl.close();
    if (!cached) crawl.drop_from_page_cache();
    const Instant start = Clock::now();
    crawl.open();
    const Duration opening = Clock::now() - start;
    Parts parts(crawl.store(), settings);
    parts.frontier.commit();
    parts.frontier.serve(start);
    fmt::print("Reopened from the {} in {}, and had jobs for {} hosts after {}\n",
               cached ? "page cache" : "disk", describe(opening), parts.frontier.take_deliveries().size(),
               describe(Clock::now() - start));
  }
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    weft::Shape shape;
    if (argc > 1) shape.urls = std::stoull(argv[1]);
    if (argc > 2) shape.hosts = std::stoull(argv[2]);
    if (argc > 3) shape.percent_elsewhere = std::stoull(argv[3]);
    weft::measure(shape);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "frontier_scale: %s\n", error.what());
    return 1;
  }
}
