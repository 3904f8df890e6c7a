#pragma once

#include <variant>

#include "core/rendering.hpp"
#include "core/response.hpp"
#include "frontier/fetch_job.hpp"
#include "frontier/health/reference.hpp"
#include "frontier/precedence.hpp"
#include "frontier/resource_job.hpp"
#include "frontier/rules/link_batch.hpp"

// The messages between the frontier, on the writer's thread, and the scheduler of each event loop.
namespace weft {

struct CachedRobots {
  std::string origin;
  std::string rules;  // As RobotsRules::compact() gives them.
  WallTime fetched_at;
};

// A time in which a host must not be visited, because it answered 429 or 503 or sent Retry-After. The start
// is kept so that the wait grows no longer if the clock is set back.
struct Rest {
  WallTime from;
  WallTime until;
};

// What a host has asked of the crawl, and what has worked there. It is stored, so it outlives the host's
// queue and the process.
struct HostMemory {
  Rest rest;
  std::vector<CachedRobots> robots;   // One for each origin, with the latest last.
  std::vector<Reference> references;  // The same.
  std::string login_ended_at;         // See notice::LoginLost.
};

// One step of a redirected robots.txt. It goes through the writer to the scheduler of the host that it points
// to, and waits its turn there like any request.
struct RobotsHop {
  std::string url;
  std::string for_origin;  // The origin whose robots.txt began the chain, and to which the rules will apply.
  uint8_t hops = 0;
  bool trusted = false;  // See FetchJob.
};

// How one request for a robots.txt ended.
struct RobotsReply {
  enum class Kind { file, redirect, unavailable, failure };

  Kind kind = Kind::file;
  std::string text;  // The file, the URL redirected to, or the error in words.
  Failure failure = Failure::none;
};

// The reply to a RobotsHop, on its way back to the scheduler of `hop.for_origin`.
struct RobotsHopResult {
  RobotsHop hop;
  RobotsReply reply;
};

// A robots.txt whose origin has answered before. Asking for it again shows whether the network works.
struct ProbeTarget {
  std::string url;
  bool trusted = false;  // See FetchJob.
};

// Some URLs from the head of one host's queue.
struct JobBatch {
  std::vector<FetchJob> jobs;
  uint64_t queued = 0;             // How many URLs the host has left, these included.
  Precedence precedence = 0;       // It goes by the rank of the host's domain.
  bool from_crowded_line = false;  // The host has just waited on disk for its turn at a crowded address.
};

// A message from the writer to the scheduler that owns `host`.
struct Delivery {
  using Body = std::variant<JobBatch, RobotsHop, RobotsHopResult, ProbeTarget, ResourceJob>;

  std::string host;
  HostMemory memory;  // The scheduler uses this if it does not have the host in memory.
  Body body;
};

namespace notice {

// A job has ended without a request.
struct Skip {
  FetchJob job;
  Veto veto;
};

// An origin's robots.txt has been read.
struct Robots {
  CachedRobots cached;
  std::vector<std::string> sitemaps;  // As the file spells them, so they may be relative or invalid.
  std::optional<Duration> crawl_delay;
};

// A host has asked for a rest.
struct Pause {
  HostId host = 0;
  Rest rest;
};

// The network has been down for longer than fetch.max_outage.
struct Outage {
  std::string error;
};

// Jobs that have been put back to wait have given up their units of the page budget.
struct Refund {
  uint64_t pages = 0;
};

// More hosts wait at this address than it can serve soon. One of them gives back its jobs, to wait on disk.
struct Crowded {
  Address address;
  std::vector<FetchJob> jobs;
};

// A login that had worked at a host no longer does, so the crawl should stop.
struct LoginLost {
  std::string host;
  std::string evidence;
  // The first URL that was answered as if to a stranger, which may be a link for logging out that gave no
  // sign of it. It is empty if the login has not worked in this run.
  std::string ended_at;
};

// What is known of a login that has not been seen to work. See LoginTally.
struct LoginSuspect {
  std::string host;
  bool is_unconfirmed = false;  // If this is false, the login has been seen to work after all.
  std::string evidence;         // Why it seems to have failed, or empty if nothing shows either way.
};

}  // namespace notice

// A message from a scheduler to the writer. Only a ResourceJob comes from the renderer.
using Notice =
    std::variant<notice::Skip, notice::Robots, notice::Pause, notice::Outage, notice::Refund, notice::Crowded,
                 notice::LoginLost, notice::LoginSuspect, Reference, RobotsHop, RobotsHopResult, ResourceJob>;

// A job and the response to its last attempt, which the parser pool turns into a record.
struct Fetched {
  FetchJob job;
  Response response;
  std::unique_ptr<Rendering> rendering;  // It is set once the page has been to the renderer.
};

}  // namespace weft
