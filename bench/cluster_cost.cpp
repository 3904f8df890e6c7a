// What sharing a crawl costs: the synthetic web is crawled by one process and by three shards, in turn.
//
//   cluster_cost [PAGES [ROUNDS]]
//
// 15% of links lead to another host, so a tenth lead to another shard. It starts its own redis-server.

#include <fmt/core.h>

#include <list>

#include "frontier/queue/peers.hpp"
#include "store/crawl_reader.hpp"
#include "synthetic/web.hpp"
#include "tests/support/redis_server.hpp"

namespace weft {
namespace {

constexpr uint32_t cluster_shards = 3;

struct Cost {
  double cpu_seconds = 0;
  uint64_t pages = 0;
  uint64_t links = 0;
  uint64_t crossing_links = 0;
  double redis_cpu_seconds = 0;
  double redis_commands = 0;
  double redis_bytes_in = 0;
  double redis_peak_bytes = 0;
};

void count_records(const std::filesystem::path& directory, uint32_t shard, uint32_t shards, Cost& cost) {
  CrawlReader(directory).scan([&](const Record& record) {
    if (record.kind != RecordKind::page || record.page.outcome != Outcome::ok) return;
    ++cost.pages;
    cost.links += record.page.content.links.size();
    for (const Link& link : record.page.content.links)
      cost.crossing_links += shard_of(UrlView(link.url), shards) != shard ? 1 : 0;
  });
}

Cost crawl(const synthetic::Web& web, uint32_t shards) {
  const test::TempDir scratch;
  const test::RedisServer redis;
  std::string seeds;
  for (const Seed& seed : web.front_pages()) seeds += seed.url + '\n';
  test::write_file(scratch / "seeds.txt", seeds);
  std::string config = fmt::format(R"(seeds_file = "seeds.txt"
scope.mode = "any"
politeness.delay = 0
fetch.dns_servers = ["{}"]
fetch.allow_addresses = ["127.0.0.0/8"]
)",
                                   web.dns_server());
  if (shards > 1) config += fmt::format("[cluster]\nurl = \"{}\"\nshards = {}\n", redis.url(), shards);
  test::write_file(scratch / "crawl.toml", config);

  std::list<test::Process> processes;
  for (uint32_t shard = 0; shard < shards; ++shard) {
    processes.emplace_back(test::Strings{test::binary_dir() / "weft", "crawl", "-c", scratch / "crawl.toml",
                                         "-o", scratch / std::to_string(shard), "--set",
                                         fmt::format("cluster.shard={}", shard)});
  }
  Cost cost;
  for (test::Process& process : processes) {
    const test::Finished finished = process.wait(std::chrono::hours(1));
    if (finished.status != 0) throw std::runtime_error(finished.err);
    cost.cpu_seconds += finished.cpu_seconds;
  }
  cost.redis_cpu_seconds = redis.info("used_cpu_sys") + redis.info("used_cpu_user");
  cost.redis_commands = redis.info("total_commands_processed");
  cost.redis_bytes_in = redis.info("total_net_input_bytes");
  cost.redis_peak_bytes = redis.info("used_memory_peak");
  for (uint32_t shard = 0; shard < shards; ++shard)
    count_records(scratch / std::to_string(shard), shard, shards, cost);
  if (cost.pages != web.layout().pages)
    throw std::runtime_error(fmt::format("{} pages were crawled", cost.pages));
  return cost;
}

void measure(uint64_t pages, unsigned rounds) {
  const synthetic::Web web(
      {.hosts = 2000, .pages = pages, .style = {.cross_host_percent = 15, .gzip = true}});
  std::vector<double> ratios;
  Cost shared;
  for (unsigned round = 0; round < rounds; ++round) {
    const Cost alone = crawl(web, 1);
    shared = crawl(web, cluster_shards);
    ratios.push_back(shared.cpu_seconds / alone.cpu_seconds);
    const double per_page = 1e6 / static_cast<double>(pages);
    fmt::print("CPU a page: {:.0f} µs alone, {:.0f} µs in {} shards\n", alone.cpu_seconds * per_page,
               shared.cpu_seconds * per_page, cluster_shards);
  }
  std::ranges::sort(ratios);
  const auto crossing = static_cast<double>(shared.crossing_links);
  fmt::print("Median extra cost: {:.1f}%, with {:.1f}% of links crossing shards, {:.1f} a page\n",
             100 * (ratios.at(ratios.size() / 2) - 1), 100 * crossing / static_cast<double>(shared.links),
             crossing / static_cast<double>(pages));
  fmt::print("Redis, for each million that cross: {:.3f} CPU seconds, {:.0f} commands, {:.1f} MB received\n",
             shared.redis_cpu_seconds * 1e6 / crossing, shared.redis_commands * 1e6 / crossing,
             shared.redis_bytes_in / crossing);
  fmt::print("Redis's peak memory: {:.1f} MB\n", shared.redis_peak_bytes / 1e6);
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    weft::measure(argc > 1 ? std::stoull(argv[1]) : 200'000, argc > 2 ? std::stoul(argv[2]) : 3);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cluster_cost: %s\n", error.what());
    return 1;
  }
}
