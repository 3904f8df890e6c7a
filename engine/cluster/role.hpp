#pragma once

#include <atomic>
#include <memory>

#include "engine/cluster/shard_reports.hpp"
#include "frontier/queue/frontier.hpp"
#include "store/status.hpp"

namespace weft::cluster {

// The cluster has refused a directory that has never been part of it.
class NotAdmitted : public UsageError {
 public:
  using UsageError::UsageError;
};

// All that differs between crawling alone and crawling as a shard of a cluster. The engine calls the same
// functions in both cases, in the order given here, on the writer's thread. This is the only header of the
// cluster that the engine includes.
class Role {
 public:
  Role() = default;
  Role(const Role&) = delete;
  virtual ~Role() = default;

  // The other shards, for the frontier. It is null for a crawl on one machine.
  virtual Peers* peers() = 0;
  // No request may start after this time, which is when the shard's lease ends. Any thread may read it.
  virtual const std::atomic<Instant>& fetch_until() const = 0;

  // Call this until it returns true, and commit nothing before. It throws UsageError if the shard is refused.
  virtual bool join() = 0;
  // Keeps the crawl from ending until every shard has run again, for a recrawl or a retry.
  virtual void announce_new_work() = 0;
  // Call this before the frontier gets the seeds.
  virtual void share_seeds(std::span<const Seed> seeds) = 0;

  // Gives the frontier what other shards have sent. Returns whether there is now something to commit.
  virtual bool step(Frontier& frontier, Instant now) = 0;
  // Whether another shard may be waiting for the next commit.
  virtual bool wants_early_commit() const = 0;
  // `fetched` says whether this directory has got anything from the web.
  virtual void before_commit(const Frontier& frontier, bool fetched) = 0;
  virtual void after_commit() = 0;
  // Adds the other shards, and any wait for them, to what `weft status` shows.
  virtual void describe(Activity& activity) = 0;

  // Whether the whole crawl has nothing left to do.
  virtual bool finished(const Frontier& frontier) const = 0;
  // Whether the whole crawl has got anything from the web.
  virtual bool any_fetched(bool fetched_here) const = 0;
  // A shard may only stop at the page limit once the others can see that it has been reached.
  virtual bool may_stop_at_page_limit() const = 0;

  // Call these before and after the run's last commit.
  virtual void begin_leaving(Presence why) = 0;
  virtual void finish_leaving() = 0;
};

// Throws UsageError if cluster.url is set and is not the URL of a Redis server.
void check_settings(const ClusterSettings& settings);

// The role that the settings ask for. A shard replaces `budget` with its own part of scope.max_pages.
std::unique_ptr<Role> make_role(const Settings& settings, CrawlStore& store, const CrawlRules& rules,
                                PageBudget& budget);

}  // namespace weft::cluster
