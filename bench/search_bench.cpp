// search_bench DIR [PAGES] makes a crawl of synthetic text in DIR unless one is there, indexes it, and
// reports the CPU time of queries. It needs about 5 KB of disk a page.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <random>

#include "core/text.hpp"
#include "search/index.hpp"
#include "store/directory.hpp"
#include "tests/support/crawl_builder.hpp"

namespace weft {
namespace {

constexpr uint64_t vocabulary = 2'000'000;
constexpr uint64_t pages_per_host = 200;
constexpr int links_per_page = 25;
constexpr int query_count = 2000;

// Words follow Zipf's law, so the commonest is in nearly every page. No words are held back as stop words.
class Writer {
 public:
  explicit Writer(uint64_t seed) : random_(hash64("page", seed)) {}

  uint64_t below(uint64_t limit) { return random_() % limit; }
  uint64_t zipf(uint64_t limit) {
    return static_cast<uint64_t>(
               std::exp(std::uniform_real_distribution(0.0, std::log(limit + 1.0))(random_))) -
           1;
  }

  std::string words(uint64_t count) {
    std::string text;
    while (count-- > 0) {
      for (uint64_t rank = zipf(vocabulary) + 1; rank > 0; rank /= 80)
        text += {"bcdfghklmnprstvz"[rank % 16], "aeiou"[rank / 16 % 5]};
      if (count > 0) text += ' ';
    }
    return text;
  }

  // A median of 300 words and a mean of 410.
  std::string text() {
    return words(20 + static_cast<uint64_t>(std::lognormal_distribution(5.63, 0.8)(random_)));
  }

 private:
  std::mt19937_64 random_;
};

std::string host_of(uint64_t page) { return fmt::format("h{}.test", page / pages_per_host); }
std::string url_of(uint64_t page) { return fmt::format("https://{}/p/{}", host_of(page), page); }
std::string title_of(uint64_t page) { return Writer(~page).words(3 + page % 6); }

void make_crawl(const std::filesystem::path& directory, uint64_t pages) {
  test::CrawlBuilder builder(directory);
  for (uint64_t n = 0; n < pages; ++n) {
    Writer writer(n);
    std::deque<std::string> texts;
    const auto kept = [&](std::string text) -> std::string_view {
      return texts.emplace_back(std::move(text));
    };
    Page page{.url = kept(url_of(n)), .status = 200};
    page.content = {.title = kept(title_of(n)), .text = kept(writer.text())};
    page.content.description = kept(writer.words(15));
    page.content.images.push_back({kept(url_of(n) + ".jpg"), kept(writer.words(4))});
    for (int link = 0; link < links_per_page; ++link) {
      // Most links stay on their host, and popular pages are scattered through the crawl.
      const uint64_t target = link % 5 == 0 ? writer.zipf(pages) * 2654435761 % pages
                                            : n - n % pages_per_host + writer.zipf(pages_per_host);
      page.content.links.push_back(
          {kept(url_of(target)), kept(link % 8 == 0 ? writer.words(2) : title_of(target))});
    }
    builder.add(page);
  }
  builder.commit();
}

struct Trial {
  std::string kind;
  search::Request request;
};

// Queries are cut from pages, so their words are as common as words in text, and most have many matches.
Trial make_trial(int number, uint64_t pages) {
  Writer chooser(pages + number);
  const uint64_t page = chooser.below(pages);
  const std::string text = Writer(page).text();
  const auto run_of = [&](int words) {
    size_t end = 0;
    while (words-- > 0) end = text.find(' ', end + 1);
    return text.substr(0, end);
  };
  switch (number % 10) {
    case 0:
    case 1: return {"one word", {run_of(1)}};
    case 2:
    case 3: return {"two words", {run_of(2)}};
    case 4: return {"3 to 5 words", {run_of(3 + page % 3)}};
    case 5: return {"whole title", {title_of(page)}};
    case 6: return {"phrase", {'"' + run_of(2 + page % 2) + '"'}};
    case 7: return {"-word", {run_of(2) + " -" + chooser.words(1)}};
    case 8: return {"site:", {run_of(2) + " site:" + host_of(page)}};
    default: return {"images", {chooser.words(1 + page % 2), true}};
  }
}

void measure_queries(search::Index& index) {
  const uint64_t pages = index.coverage().pages;
  std::map<std::string, std::vector<double>> times;
  for (int number = 0; number < query_count; ++number) {
    const Trial trial = make_trial(number, pages);
    const Duration before = thread_cpu_time();
    const search::Results results = index.search(trial.request);
    const double ms = to_seconds(thread_cpu_time() - before) * 1000;
    times[trial.kind].push_back(ms);
    times["(all)"].push_back(ms);
    if (!results.total_is_exact) times["(over the scan limit)"].push_back(ms);
  }
  fmt::print("{:22} {:>7} {:>7} {:>7} {:>7} {:>7}\n", "CPU ms a query", "queries", "p50", "p95", "p99",
             "max");
  for (auto& [kind, ms] : times) {
    std::sort(ms.begin(), ms.end());
    fmt::print("{:22} {:7} {:7.1f} {:7.1f} {:7.1f} {:7.1f}\n", kind, ms.size(), ms[ms.size() / 2],
               ms[ms.size() * 95 / 100], ms[ms.size() * 99 / 100], ms.back());
  }
}

void run(const std::filesystem::path& directory, uint64_t pages) {
  if (!CrawlDirectory(directory).holds_crawl()) make_crawl(directory, pages);
  search::Index index({directory});
  const Duration before = thread_cpu_time();
  index.update();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{} pages: {} of CPU to update, {} MiB at the peak, {} MiB of index\n",
             with_commas(index.coverage().pages), describe(thread_cpu_time() - before), usage.ru_maxrss >> 10,
             std::filesystem::file_size(directory / "search/index.db") >> 20);
  measure_queries(index);
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw weft::UsageError("usage: search_bench DIR [PAGES]");
    weft::run(argv[1], argc > 2 ? std::stoull(argv[2]) : 50'000);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
