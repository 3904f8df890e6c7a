#include "engine/reparse/reparse.hpp"

#include <future>

#include "core/route.hpp"
#include "core/threads.hpp"
#include "engine/crawl.hpp"
#include "engine/reparse/archived_response.hpp"
#include "engine/reparse/rereader.hpp"
#include "engine/stored_config.hpp"
#include "frontier/queue/extraction_ledger.hpp"
#include "frontier/queue/roots.hpp"
#include "frontier/rules/crawl_rules.hpp"
#include "store/log/record_codec.hpp"
#include "store/seen/url_state.hpp"
#include "store/writer_damage.hpp"

namespace weft::reparse {
namespace {

// Pages are read in batches, which bound the memory and the work that a crash loses.
constexpr size_t most_batch_pages = 256;
constexpr size_t most_batch_bytes = 16 << 20;
constexpr std::chrono::seconds time_between_commits{1};

// It is thrown out of a scan when the user asks to stop.
struct StopRequest {};

// Whether the crawl reads the body of such a record, if it has downloaded one.
bool has_readable_answer(const Record& record) {
  const Page& page = record.page;
  return record.kind == RecordKind::page && page.status / 100 == 2 && page.outcome != Outcome::decode_error &&
         page.purpose != Purpose::link_check && page.purpose != Purpose::sitemap;
}

uint64_t count_readable(const CrawlReader& crawl, const Hooks& hooks) {
  uint64_t pages = 0;
  crawl.scan([&](const Record& record) {
    if (hooks.should_stop()) throw StopRequest();
    hooks.progress("Counting pages", record.id, crawl.end() - 1);
    pages += has_readable_answer(record) ? 1 : 0;
  });
  return pages;
}

// `weft status` repeats the notes of the last run, so those on items and PDFs are brought up to date.
void replace_notes(const std::filesystem::path& root, const std::vector<std::string>& outdated,
                   const std::vector<std::string>& current) {
  Activity activity = read_activity(root);
  for (const std::string& note : outdated) std::erase(activity.notes, note);
  activity.notes.insert(activity.notes.end(), current.begin(), current.end());
  publish_activity(root, activity);
}

// Goes through the archive in order, and looks up the current record of each response.
class Reparser {
 public:
  Reparser(const Settings& settings, File lock, const Hooks& hooks, uint64_t readable_pages)
      : settings_(settings),
        hooks_(hooks),
        readable_pages_(readable_pages),
        store_(CrawlDirectory(settings.output), std::move(lock)),
        rules_(settings),
        extraction_(settings, rules_.scope()) {
    const Roots roots(store_.txn(), rules_.scope());
    for (size_t i = 0; i < threads_for(settings.parser.threads); ++i)
      rereaders_.emplace_back(settings, extraction_, hooks.should_stop);
  }

  // `earlier` are the settings of the crawl's last run.
  Summary run(const std::vector<warc::ArchiveFile>& files, const Settings& earlier) {
    const std::vector<std::string> outdated_notes = counts_.summary(earlier).notes;
    try {
      for (const warc::ArchiveFile& file : files)
        warc::scan_archive(file, std::bind_front(&Reparser::visit, this), process_damage_listener());
      finish_batch();
    } catch (const StopRequest&) {
      summary_.was_stopped = true;
    }
    commit();
    summary_.pages_without_body = readable_pages_ - std::min(readable_pages_, summary_.pages_read);
    ExtractionSummary extracted = counts_.summary(settings_);
    summary_.items = std::move(extracted.items);
    summary_.notes = std::move(extracted.notes);
    replace_notes(settings_.output, outdated_notes, summary_.notes);
    return summary_;
  }

 private:
  UrlState state_of(std::string_view url, Purpose purpose) {
    return UrlState::unpack(store_.find(rules_.key_of(UrlView(url), purpose)).value_or(0));
  }

  void visit(const warc::Member& member) {
    if (hooks_.should_stop()) throw StopRequest();
    const bool has_source = member.type() == "response" || member.type() == "conversion";
    const auto url = has_source ? parse_with_route(member.url()) : std::nullopt;
    if (!url) return;
    RecordId id = state_of(*url, Purpose::page).record;
    if (id == 0 && rules_.walking()) id = state_of(*url, Purpose::domain_root).record;
    const Record* const record = id == 0 ? nullptr : read_unless_lost(store_, id, decoder_);
    if (record == nullptr || !has_readable_answer(*record) || !holds_source_of(member, record->page)) return;
    batch_.push_back({id, std::string(record->stored), std::string(member.block)});
    batch_bytes_ += record->stored.size() + member.block.size();
    if (batch_.size() >= most_batch_pages || batch_bytes_ >= most_batch_bytes) finish_batch();
  }

  void reread_batch() {
    std::atomic<size_t> next = 0;
    const auto work = [&](Rereader& rereader) {
      for (size_t i = next++; i < batch_.size() && !hooks_.should_stop(); i = next++)
        rereader.reread(batch_[i]);
    };
    std::vector<std::future<void>> threads;
    for (Rereader& rereader : rereaders_)
      threads.push_back(std::async(std::launch::async, work, std::ref(rereader)));
    for (std::future<void>& thread : threads) thread.get();
  }

  void finish_batch() {
    reread_batch();
    for (const PageTask& task : batch_) {
      if (task.result == PageTask::Result::same || task.result == PageTask::Result::changed) keep(task);
    }
    batch_.clear();
    batch_bytes_ = 0;
    if (hooks_.should_stop()) throw StopRequest();
    if (store_.wants_commit() || Clock::now() >= next_commit_) commit();
    hooks_.progress("Reading pages", summary_.pages_read, readable_pages_);
  }

  void keep(const PageTask& task) {
    decode_record(task.record, old_, old_urls_);
    const Page& old = old_.page;
    UrlState state = state_of(old.url, old.purpose);
    if (state.record != task.id) return;  // A copy of a WARC file has given the page twice.
    ++summary_.pages_read;
    if (load_extraction(store_, old.url) != task.extraction)
      save_extraction(store_, old.url, task.extraction);
    if (task.result == PageTask::Result::same) return;

    decode_record(task.new_record.view(), new_, new_urls_);
    const Page& page = new_.page;
    state.record = store_.append(page, RecordKind::page);
    store_.make_current(state.record, Tally::of(page, RecordKind::page), task.id);
    store_.put(rules_.key_of(UrlView(page.url), page.purpose), state.pack());
    counts_.remove(old);
    counts_.add(tally_extraction(page));
    ++summary_.pages_changed;
    summary_.found_links |= page.content.links.size() > old.content.links.size();
  }

  void commit() {
    // This has the next run look through the stored links again.
    if (summary_.found_links) store_.set_value<uint8_t>(meta_key::scope_grew, 1);
    counts_.save();
    store_.commit();
    next_commit_ = Clock::now() + time_between_commits;
  }

  const Settings& settings_;
  const Hooks& hooks_;
  const uint64_t readable_pages_;
  CrawlStore store_;
  CrawlRules rules_;
  ExtractionRules extraction_;
  ExtractionCounts counts_{store_};
  std::deque<Rereader> rereaders_;
  BlockDecoder decoder_;
  std::vector<PageTask> batch_;
  size_t batch_bytes_ = 0;
  Instant next_commit_;  // The first batch is committed at once.
  Summary summary_;

  // keep() reuses these.
  Record old_;
  Record new_;
  Buffer old_urls_;
  Buffer new_urls_;
};

}  // namespace

Summary run(const std::filesystem::path& root, const std::vector<std::string>& overrides,
            const Hooks& hooks) {
  const CrawlDirectory directory(root);
  directory.check_format();
  File lock = directory.lock();
  Config config = load_stored_config(directory, overrides, hooks.warn);
  if (config.settings.parser.pdf) documents::require_pdftotext();
  std::vector<warc::ArchiveFile> files;
  uint64_t readable_pages = 0;
  try {
    const CrawlReader crawl(root);
    files = require_archive(crawl);
    readable_pages = count_readable(crawl, hooks);
  } catch (const StopRequest&) {
    return {.was_stopped = true};
  }
  const Settings earlier = stored_settings(root);
  if (!overrides.empty()) store_changed_config(directory, config, config.settings.scope);
  return Reparser(config.settings, std::move(lock), hooks, readable_pages).run(files, earlier);
}

}  // namespace weft::reparse
