#include "tests/cluster/fixture.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <csignal>
#include <set>

#include "frontier/queue/peers.hpp"

namespace weft::test {
namespace {

constexpr unsigned domains = 12;

// Each row as text, less what timing decides.
Strings comparable(Rows rows, bool with_depths) {
  Strings lines;
  for (Row& row : rows) {
    for (const char* name : {"fetched_at", "elapsed_ms", "parent"}) row.erase(name);
    if (!with_depths) row.erase("depth");
    lines.push_back(serialize(row));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

ClusterFixture::ClusterFixture(Strings redis_options) : redis(std::move(redis_options)) {
  server.otherwise([this](Exchange& exchange) { exchange.reply(answer(exchange.request())); });
}

std::string ClusterFixture::domain_of(unsigned shard, unsigned nth) {
  for (unsigned number = 0;; ++number) {
    std::string name = fmt::format("d{}.test", number);
    if (shard_of(host_id(name), shards) == shard && nth-- == 0) return name;
  }
}

std::string ClusterFixture::page_url(unsigned number) const {
  return server.url(domain_of(number % shards, number % domains / shards), fmt::format("/page/{}", number));
}

Reply ClusterFixture::answer(const LoggedRequest& request) const {
  if (request.target == "/robots.txt") {
    // One domain keeps its rules with a host of another shard.
    return request.host == domain_of(1, 1) ? redirect(server.url(domain_of(2), "/robots.txt"))
                                           : plain("User-agent: *\nDisallow: /private\n");
  }
  if (request.target.starts_with("/moved/")) return redirect(page_url(std::stoi(request.target.substr(7))));
  if (!request.target.starts_with("/page/")) return failure(404);
  const unsigned number = std::stoi(request.target.substr(6));
  Strings links = {page_url(hash64(request.target) % web_pages),
                   server.url(domain_of(number % 2), "/private")};
  for (const unsigned child : {2 * number + 1, 2 * number + 2}) {
    if (child < web_pages)
      links.push_back(child % 16 == 0 ? fmt::format("/moved/{}", child) : page_url(child));
  }
  if (number == 5) links.push_back(server.url(domain_of(1), "/missing"));
  return html(fmt::format("<title>Page number{}</title>{}", number, page_linking(links).body));
}

Strings ClusterFixture::shard_command(unsigned shard, const Strings& more) const {
  Strings settings = {"scope.mode=any",
                      "politeness.delay=" + describe(delay),
                      "politeness.ip_delay=0",
                      "cluster.url=" + redis.url(),
                      "cluster.lease=2s",
                      fmt::format("cluster.shards={}", shards),
                      fmt::format("cluster.shard={}", shard)};
  settings.insert(settings.end(), more.begin(), more.end());
  Strings command = crawl_command(seeds, settings);
  std::ranges::replace(command, output(), directory_of(shard));
  return command;
}

void ClusterFixture::start_all(const Strings& more) {
  for (unsigned shard = 0; shard < shards; ++shard) start(shard, more);
}

void ClusterFixture::resume(unsigned shard, Strings arguments) {
  arguments.insert(arguments.begin(), {"resume", directory_of(shard)});
  running.at(shard).emplace(weft_command(std::move(arguments)));
}

void ClusterFixture::stop(unsigned shard, int signal) {
  running.at(shard)->signal(signal);
  const Finished finished = running.at(shard)->wait();
  EXPECT_EQ(finished.status, signal == SIGKILL ? -SIGKILL : 128 + signal) << finished;
}

void ClusterFixture::wait_for_requests(size_t count) const {
  ASSERT_TRUE(eventually([&] { return server.log().size() >= count; }));
}

void ClusterFixture::wait_for_all_to_fetch(size_t count) const {
  ASSERT_TRUE(eventually([&] {
    std::set<uint32_t> fetching;
    for (const LoggedRequest& request : server.log())
      fetching.insert(shard_of(host_id(request.host), shards));
    return fetching.size() == shards;
  }));
  wait_for_requests(count);
}

void ClusterFixture::wait_for_all() {
  for (std::optional<Process>& process : running) {
    const Finished finished = process->wait();
    EXPECT_EQ(finished.status, 0) << finished;
  }
}

Rows ClusterFixture::all_rows(const std::string& table) const {
  const Finished finished = weft({"export", directory_of(0), directory_of(1), directory_of(2), table});
  EXPECT_EQ(finished.status, 0) << finished;
  return parse_json_lines(finished.out);
}

void ClusterFixture::expect_the_crawl_of_one_process(const Strings& more) {
  wait_for_all();
  EXPECT_EQ(audit_politeness(server.log(), {.delay = delay}), "");

  Strings settings = {"scope.mode=any"};
  settings.insert(settings.end(), more.begin(), more.end());
  crawl(seeds, settings);
  const bool with_depths = std::ranges::any_of(
      more, [](const std::string& setting) { return setting.starts_with("scope.max_depth"); });
  for (const char* table : {"pages", "links", "skipped"})
    EXPECT_EQ(comparable(all_rows(table), with_depths), comparable(exported(output(), table), with_depths))
        << table;
}

}  // namespace weft::test
