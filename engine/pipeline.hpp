#pragma once

#include <exception>

#include "core/mailbox.hpp"
#include "core/threads.hpp"
#include "frontier/address_gate.hpp"
#include "frontier/pause_file.hpp"
#include "frontier/queue/frontier.hpp"
#include "frontier/queue/look_ahead.hpp"
#include "frontier/rules/extraction_rules.hpp"
#include "frontier/schedule/host_context.hpp"
#include "store/warc/recorder.hpp"

namespace weft {

namespace render {
class Renderer;
}

// A parser thread's output: a block of records, with what the writer needs to know about each.
struct Parsed {
  Block block;
  std::vector<FetchResult> results;
  std::vector<warc::Capture> captures;
  LookAhead look_ahead;
};

// A thread that fails sends its exception, and the writer ends the crawl with it.
using ToWriter = std::variant<Parsed, std::vector<Notice>, std::exception_ptr>;

// What the threads of one run share. When the disk is slow, the writer's mailbox fills and the parsers wait;
// then theirs fills and the event loops start no more fetches. Hosts of low rank are held back before that.
struct Pipeline {
  const Settings& settings;
  const CrawlRules& rules;
  const KnownUrls& known;
  const SettledReader& settled;
  PageBudget& budget;
  PauseFile& pauses;
  Epoch epoch;
  uint32_t pass = 0;  // See Page::pass.
  NetworkHealth& network;
  AddressGate& gate;
  Backlog& backlog;
  const std::atomic<Instant>& fetch_until;  // See cluster::Role::fetch_until().
  const ExtractionRules extraction{settings, rules.scope()};
  // This holds a few milliseconds of work for each parser. Bodies that waited longer would leave the
  // processor's cache.
  Mailbox<std::vector<Fetched>> to_parse{threads_for(settings.parser.threads) << 20};
  Mailbox<ToWriter> to_write{48 << 20};
  render::Renderer* renderer = nullptr;  // It is null unless the crawl renders.

  // Sends the writer a capture that belongs to no record.
  void archive(warc::Capture capture) {
    const size_t bytes = capture.members.capacity();
    Parsed parsed;
    parsed.captures.push_back(std::move(capture));
    to_write.post(std::move(parsed), bytes);
  }
};

}  // namespace weft
