#include "engine/cluster/role.hpp"

#include "engine/cluster/shard.hpp"

namespace weft::cluster {
namespace {

// A crawl on one machine has nobody to tell and nobody to wait for.
class Standalone final : public Role {
 public:
  Peers* peers() override { return nullptr; }
  const std::atomic<Instant>& fetch_until() const override { return for_ever_; }

  bool join() override { return true; }
  void announce_new_work() override {}
  void share_seeds(std::span<const Seed>) override {}

  bool step(Frontier&, Instant) override { return false; }
  bool wants_early_commit() const override { return false; }
  void before_commit(const Frontier&, bool) override {}
  void after_commit() override {}
  void describe(Activity&) override {}

  bool finished(const Frontier& frontier) const override { return frontier.exhausted(); }
  bool any_fetched(bool fetched_here) const override { return fetched_here; }
  bool may_stop_at_page_limit() const override { return true; }

  void begin_leaving(Presence) override {}
  void finish_leaving() override {}

 private:
  const std::atomic<Instant> for_ever_{Instant::max()};
};

}  // namespace

void check_settings(const ClusterSettings& settings) {
  if (!settings.url.empty()) RedisAddress::parse(settings.url);
}

std::unique_ptr<Role> make_role(const Settings& settings, CrawlStore& store, const CrawlRules& rules,
                                PageBudget& budget) {
  if (settings.cluster.url.empty()) return std::make_unique<Standalone>();
  return std::make_unique<Shard>(settings, store, rules, budget);
}

}  // namespace weft::cluster
