#pragma once

#include "frontier/queue/admission.hpp"
#include "frontier/queue/due_pages.hpp"

namespace weft {

// What a recrawl is asked to fetch.
struct RecrawlOrder {
  Duration older_than{};  // It leaves out the pages that were fetched less than this long ago.
  bool due_only = false;  // It leaves out the pages that are unlikely to have changed.
};

// Goes through a crawl's records and queues some of their URLs again. It takes a few records at a time, while
// the crawl fetches. Its position is committed with the rest, so an interrupted rescan goes on at the next
// resume. It runs on the writer's thread.
//
// A recrawl of what is due goes through the records twice. It queues the sitemaps, waits for them, and then
// queues the pages that DuePages picks.
class Rescan {
 public:
  Rescan(CrawlStore& store, const CrawlRules& rules, Admission& admission);

  // Each of these four starts again from the first record, and keeps the goals that were not yet reached.
  void retry_failed() { start(retrying); }
  // Starts a new pass, over the pages that `order` picks. If the last pass is still open, it
  // goes on with that one and returns false, because a new pass would count the pages that have changed so
  // far as unchanged.
  bool recrawl(WallTime now, const RecrawlOrder& order);
  // Looks for the stored links that a wider scope takes in.
  void widen() { start(widening); }
  // If the settings differ from the last run's, looks again at what those had kept out.
  void notice_settings(const Settings& settings);

  void close_pass();

  // Appends the record of a refetch, which is to replace record `previous` unless that is 0, with
  // the page's history brought up to date.
  RecordId append_revisit(const Page& page, RecordKind kind, RecordId previous);
  // A sitemap has been downloaded, and this is its record.
  void note_sitemap(RecordId id);
  // What a user should know of the recrawl, as a sentence.
  std::optional<std::string> summary() const;

  // Whether step() has nothing to do. That is also so while it waits for sitemaps, which are queued
  // meanwhile.
  bool done() const { return at_end() && !(state_.phase == Phase::sitemaps && sitemaps_are_in()); }
  void step();

 private:
  // What a rescan is for. It can have several goals at once. These numbers are stored.
  enum Goal : uint64_t { retrying = 1, recrawling = 2, reconsidering = 4, widening = 8 };

  // How far a recrawl of what is due has come. These numbers are stored.
  enum class Phase : uint8_t { none, sitemaps, pages };

  struct State {
    uint64_t goals = 0;
    RecordId next = 0;
    RecordId end = 0;  // Records from here on were written after the rescan began.
    WallTime fetched_before;
    bool pass_open = false;  // A recrawl has begun and not ended.

    // The rest is for a recrawl of what is due.
    Phase phase = Phase::none;
    std::chrono::milliseconds older_than{};
    WallTime began_at;
    WallTime skips_offered_at;  // When the last one began that offered the skipped URLs again.
    uint64_t due = 0;
    uint64_t due_by_lastmod = 0;
  };

  State load();
  void save();
  void start(Goal goal);
  bool at_end() const { return state_.next >= state_.end; }
  bool sitemaps_are_in() const;
  void begin_due(WallTime now, Duration older_than, bool is_new);
  Due judge(const Page& page, RecordKind kind);
  bool is_for(uint64_t goals) const { return (state_.goals & goals) != 0; }
  std::optional<RecordId> latest_of(RecordId id) const;
  std::optional<Offer> offer_for(const Skipped& skipped) const;
  void examine(const Skipped& skipped);
  bool is_unread_pdf(const Page& page);
  bool is_unrendered(const Page& page) const;
  void examine(const Page& page, RecordKind kind);

  CrawlStore& store_;
  const CrawlRules& rules_;
  Admission& admission_;
  BlockDecoder decoder_;
  DuePages due_pages_;
  State state_;
  bool reads_pdfs_ = false;
  RenderMode render_mode_ = RenderMode::never;
  bool took_part_in_due_ = false;  // This run has worked on a recrawl of what is due.
};

}  // namespace weft
