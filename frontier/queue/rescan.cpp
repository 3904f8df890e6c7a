#include "frontier/queue/rescan.hpp"

#include <fmt/format.h>

#include "core/block_list.hpp"
#include "core/text.hpp"
#include "frontier/queue/extraction_ledger.hpp"
#include "frontier/rules/login_pages.hpp"
#include "frontier/rules/revisit.hpp"
#include "frontier/rules/traps.hpp"
#include "parser/script_signs.hpp"
#include "store/db/record_index.hpp"
#include "store/io/tagged_fields.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

constexpr RecordId records_per_step = 256;
// A few hosts that are slow to give their sitemaps must not hold back every other host's pages.
constexpr std::chrono::minutes longest_wait_for_sitemaps{5};
// A skipped record has no time, so all of them are offered again together, about once a day.
constexpr std::chrono::hours skips_offered_every{20};

enum RescanTag : uint8_t {
  phase_tag = 1,
  older_than_tag,
  began_at_tag,
  skips_offered_at_tag,
  due_tag,
  due_by_lastmod_tag
};

// A hash of the settings that can keep a URL out, or leave its body unread. It is stored, so a change to it
// makes every crawl rescan once.
uint64_t digest_of(const Settings& settings) {
  const ScopeSettings& scope = settings.scope;
  uint64_t seed = (scope.skip_actions ? 0 : 1) + (settings.parser.pdf ? 2 : 0) +
                  (static_cast<uint64_t>(settings.render.mode) << 2) +
                  (scope.block_list ? hash64(scope.block_list->name) : 0);
  for (const std::string& pattern : scope.exclude_outside) seed = hash64(pattern, seed);
  return hash64(
      fmt::format("{} {} {} {} {} {} {} {} {} {}\n{}\n\n{}\n\n{}\n\n{}", static_cast<int>(scope.mode),
                  scope.cut_traps, scope.sitemaps, scope.check_links, scope.requisites,
                  scope.max_depth ? *scope.max_depth : -1, scope.max_pages_per_host,
                  scope.max_pages_per_domain, scope.max_hosts_per_domain, settings.politeness.robots,
                  fmt::join(scope.include, "\n"), fmt::join(scope.exclude, "\n"),
                  fmt::join(scope.block, "\n"), fmt::join(settings.fetch.allow_addresses, "\n")),
      seed);
}

}  // namespace

Rescan::Rescan(CrawlStore& store, const CrawlRules& rules, Admission& admission)
    : store_(store),
      rules_(rules),
      admission_(admission),
      due_pages_(store),
      state_(load()),
      took_part_in_due_(state_.pass_open && state_.phase != Phase::none) {}

Rescan::State Rescan::load() {
  const auto stored = store_.txn().get(Table::meta, meta_key::rescan);
  if (!stored) return {};
  wire::Reader in(*stored);
  State state{.goals = in.fixed<uint64_t>(),
              .next = in.fixed<uint64_t>(),
              .end = in.fixed<uint64_t>(),
              .fetched_before = WallTime(std::chrono::milliseconds(in.fixed<int64_t>())),
              .pass_open = in.fixed<uint64_t>() != 0};
  const wire::TaggedFields tail(in);
  if (tail.number(phase_tag) > static_cast<uint64_t>(Phase::pages)) throw wire::Malformed();
  state.phase = static_cast<Phase>(tail.number(phase_tag));
  state.older_than = std::chrono::milliseconds(tail.number(older_than_tag));
  state.began_at = WallTime(std::chrono::milliseconds(tail.number(began_at_tag)));
  state.skips_offered_at = WallTime(std::chrono::milliseconds(tail.number(skips_offered_at_tag)));
  state.due = tail.number(due_tag);
  state.due_by_lastmod = tail.number(due_by_lastmod_tag);
  return state;
}

void Rescan::save() {
  Buffer out;
  wire::put_fixed64(out, state_.goals, state_.next, state_.end,
                    static_cast<uint64_t>(state_.fetched_before.time_since_epoch().count()),
                    state_.pass_open);
  wire::TaggedWriter tail(out);
  tail.number(phase_tag, static_cast<uint64_t>(state_.phase));
  tail.number(older_than_tag, state_.older_than.count());
  tail.number(began_at_tag, state_.began_at.time_since_epoch().count());
  tail.number(skips_offered_at_tag, state_.skips_offered_at.time_since_epoch().count());
  tail.number(due_tag, state_.due);
  tail.number(due_by_lastmod_tag, state_.due_by_lastmod);
  store_.txn().put(Table::meta, meta_key::rescan, out.view());
}

void Rescan::start(Goal goal) {
  state_.goals = (at_end() ? 0 : state_.goals) | goal;
  state_.next = 1;
  state_.end = store_.next_record();
  save();
}

bool Rescan::recrawl(WallTime now, const RecrawlOrder& order) {
  const bool is_new = !std::exchange(state_.pass_open, true);
  if (is_new) {
    ++store_.totals().pass;
    store_.totals().changes = {};
  }
  // A full recrawl that was interrupted is finished as one, and the next run from cron must not narrow it.
  if (order.due_only && !is_new && state_.phase == Phase::none) return false;
  state_.fetched_before = now - std::chrono::floor<std::chrono::milliseconds>(order.older_than);
  state_.phase = order.due_only ? Phase::sitemaps : Phase::none;
  took_part_in_due_ = order.due_only;
  if (order.due_only) begin_due(now, order.older_than, is_new);
  start(recrawling);
  return is_new;
}

void Rescan::begin_due(WallTime now, Duration older_than, bool is_new) {
  state_.older_than = std::chrono::floor<std::chrono::milliseconds>(older_than);
  if (store_.totals().sitemaps + store_.totals().faulty_sitemaps == 0) state_.phase = Phase::pages;
  if (!is_new) return;
  state_.began_at = now;
  state_.due = state_.due_by_lastmod = 0;
  if (std::chrono::abs(now - state_.skips_offered_at) >= skips_offered_every) state_.skips_offered_at = now;
}

bool Rescan::sitemaps_are_in() const {
  return admission_.queued_refetches() == 0 ||
         std::chrono::abs(wall_now() - state_.began_at) >= longest_wait_for_sitemaps;
}

RecordId Rescan::append_revisit(const Page& page, RecordKind kind, RecordId previous) {
  Page revisited = page;
  std::string history;
  if (previous != 0) {
    // If `page` borrows from this record, reading it again puts the same bytes in the same places.
    const Record& earlier = store_.read_previous(previous);
    if (earlier.kind != RecordKind::skipped)
      history = due_pages_.history_after(earlier.page, page, wall_now());
  }
  revisited.history = history;
  if (kind == RecordKind::sitemap && state_.phase != Phase::none && page.change == Change::unchanged)
    due_pages_.read_dates(page);
  return store_.append_revisit(revisited, kind, previous);
}

void Rescan::note_sitemap(RecordId id) {
  if (state_.phase == Phase::none) return;
  const Page& sitemap = store_.read(id, decoder_).page;
  if (sitemap.change != Change::unchanged) due_pages_.read_dates(sitemap);  // Or append_revisit() has.
}

std::optional<std::string> Rescan::summary() const {
  if (!took_part_in_due_) return std::nullopt;
  const bool is_whole = state_.phase == Phase::pages && at_end();
  return fmt::format("{} {} due{}, {} by a sitemap's lastmod.", with_commas(state_.due),
                     state_.due == 1 ? "page was" : "pages were", is_whole ? "" : " so far",
                     with_commas(state_.due_by_lastmod));
}

void Rescan::close_pass() {
  if (std::exchange(state_.pass_open, false)) save();
}

void Rescan::notice_settings(const Settings& settings) {
  reads_pdfs_ = settings.parser.pdf;
  render_mode_ = settings.render.mode;
  const uint64_t digest = digest_of(settings);
  if (store_.value<uint64_t>(meta_key::scope_digest) == digest) return;
  store_.set_value(meta_key::scope_digest, digest);
  start(reconsidering);
}

// The current record of the URL that record `id` is about. It returns nothing if the rescan will come to a
// later record of that URL, so that each URL is examined once.
std::optional<RecordId> Rescan::latest_of(RecordId id) const {
  while (const auto successor = record_index::replacement(store_.txn(), id)) {
    if (*successor < state_.end) return std::nullopt;
    id = *successor;
  }
  return id;
}

void Rescan::step() {
  if (done()) return;
  if (at_end()) {
    state_.phase = Phase::pages;
    start(recrawling);
  }
  const bool wants_only_sitemaps = state_.goals == recrawling && state_.phase == Phase::sitemaps;
  const RecordId stop = std::min(state_.end, state_.next + records_per_step);
  for (; state_.next < stop; ++state_.next) {
    const auto id = latest_of(state_.next);
    if (!id || (wants_only_sitemaps && kind_unless_lost(store_, *id, decoder_) != RecordKind::sitemap))
      continue;
    const Record* const found = read_unless_lost(store_, *id, decoder_);
    if (found == nullptr) continue;
    const Record& record = *found;
    if (record.kind == RecordKind::skipped) {
      examine(record.skipped);
    } else {
      examine(record.page, record.kind);
    }
  }
  save();
}

// How a skipped URL is offered again, if one of the rescan's goals may have removed the reason for the skip.
// A scheduler's reasons come after the URL was queued, and Admission's come before.
std::optional<Offer> Rescan::offer_for(const Skipped& skipped) const {
  const auto only_if = [](bool wanted, Offer offer) { return wanted ? std::optional(offer) : std::nullopt; };
  const bool is_their_turn = state_.phase == Phase::none ||
                             (state_.phase == Phase::pages && state_.skips_offered_at == state_.began_at);
  const uint64_t recrawl = is_their_turn ? uint64_t{recrawling} : 0;
  switch (skipped.reason) {
    case SkipReason::robots: return only_if(is_for(recrawl | reconsidering), Offer::requeue);
    case SkipReason::robots_unavailable:
    case SkipReason::set_aside: return only_if(is_for(recrawl | retrying), Offer::requeue);
    case SkipReason::private_address:
      return only_if(is_for(recrawl | retrying | reconsidering), Offer::requeue);
    case SkipReason::https_unavailable: return std::nullopt;  // Its http twin has taken its place.
    case SkipReason::trap:
      // Most traps are known by the way that led to them. A record does not keep that, so they would pass
      // now.
      return only_if(is_for(reconsidering) && (!rules_.settings().cut_traps || skipped.depth > deepest_chain),
                     Offer::reconsider);
    case SkipReason::action:
      // The link's label may have been the reason, and a record does not keep that either.
      return only_if(is_for(reconsidering) && !rules_.settings().skip_actions, Offer::reconsider);
    case SkipReason::nofollow:
      return only_if(is_for(reconsidering) && !rules_.obeys_nofollow(), Offer::reconsider);
    case SkipReason::depth:
    case SkipReason::excluded:
    case SkipReason::host_budget:
    case SkipReason::domain_budget:
    case SkipReason::blocked:
      return only_if(is_for(reconsidering) || (is_for(widening) && skipped.purpose == Purpose::sitemap),
                     Offer::reconsider);
  }
  return std::nullopt;
}

void Rescan::examine(const Skipped& skipped) {
  const auto offer = offer_for(skipped);
  if (!offer) return;
  LinkBatch batch{{std::string(skipped.parent), skipped.depth}, *offer};
  rules_.propose(std::string(skipped.url), skipped.purpose, batch);
  admission_.admit(std::move(batch));
}

// A sitemap that works is fetched at every run, since it is what tells of changes and of new pages.
Due Rescan::judge(const Page& page, RecordKind kind) {
  const bool is_sitemap = kind == RecordKind::sitemap;
  if (is_sitemap != (state_.phase == Phase::sitemaps)) return Due::no;
  // Its old dates come first, so that a date that names today is only news if it is new.
  if (is_sitemap && !due_pages_.has_read_dates(page)) due_pages_.read_dates(page);
  if (is_sitemap && is_good(page.outcome)) {
    const auto failing_time = ChangeHistory::decode(page.history).failing_time;
    return std::chrono::abs(wall_now() - page.fetched_at) >= failing_time * 3 / 2 ? Due::by_history : Due::no;
  }
  return due_pages_.judge(page, wall_now(), state_.older_than);
}

bool Rescan::is_unread_pdf(const Page& page) {
  return reads_pdfs_ && page.purpose == Purpose::page && page.status / 100 == 2 &&
         body_kind(page.content_type, page.url) == BodyKind::pdf &&
         load_extraction(store_, page.url).rules == 0;
}

// A record does not show a page's scripts, so `auto` goes by its text. A recrawl looks at the other pages.
bool Rescan::is_unrendered(const Page& page) const {
  if (render_mode_ == RenderMode::never || page.rendered || page.purpose != Purpose::page ||
      !is_html_page(page))
    return false;
  return render_mode_ == RenderMode::always || page.content.text.size() < most_text_bytes_of_shell;
}

void Rescan::examine(const Page& page, RecordKind kind) {
  const bool awaits_visit = is_for(recrawling) && page.pass < store_.totals().pass;
  const Due due = awaits_visit && state_.phase != Phase::none ? judge(page, kind) : Due::no;
  const bool stale =
      state_.phase == Phase::none ? awaits_visit && page.fetched_at <= state_.fetched_before : due != Due::no;
  const bool failed = is_for(retrying) && (!is_good(page.outcome) || page.change == Change::unreachable ||
                                           redirects_to_login(page));
  const bool lacks_requisites = is_for(reconsidering) && rules_.settings().requisites &&
                                !page.requisites_sought && kind == RecordKind::page && page.content_hash;
  const uint64_t queued_before = admission_.queued_refetches();
  if (stale || failed || lacks_requisites ||
      (is_for(reconsidering) && (is_unread_pdf(page) || is_unrendered(page))))
    admission_.refetch(page);
  // A page that an interrupted run has queued was counted then.
  if (due != Due::no && kind == RecordKind::page && admission_.queued_refetches() > queued_before) {
    ++state_.due;
    state_.due_by_lastmod += due == Due::by_lastmod ? 1 : 0;
  }
  if (is_for(reconsidering | widening)) admission_.admit_stored_links(page, kind);
}

}  // namespace weft
