#include "frontier/queue/pattern_yield.hpp"

#include <bit>
#include <bitset>

#include "frontier/queue/marks.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

// The first sample of an exhausted pattern. Each later one comes at twice the count of the one before.
constexpr uint16_t first_sample = 16;
// A lone parameter usually says which page to show, so one value says less about the next.
constexpr uint16_t first_sample_of_lone_parameter = 4;
// A pattern that has given something gets this many barren pages in a row, and two more for each it has
// given.
constexpr uint32_t trial_after_yield = 20;

// How many barren pages in a row exhaust a pattern that has given nothing. A query is cheap for a site to
// multiply, and so gets a short trial. Cutting a series loses all that lies behind it, so it gets a long one.
uint32_t first_trial(UrlPattern::Kind kind) {
  using enum UrlPattern::Kind;
  switch (kind) {
    case value_in_form:
    case token_series: return 5;
    case name_on_path:
    case value_anywhere:
    case name_anywhere: return 8;
    case form:
    case folder:
    case leaf: return 20;
    case series: break;
  }
  return 50;
}

bool is_series(UrlPattern::Kind kind) {
  return kind == UrlPattern::Kind::series || kind == UrlPattern::Kind::token_series;
}

uint32_t trial_length(UrlPattern::Kind kind, uint32_t worthwhile) {
  // Every listing ends somewhere, however long it was.
  if (worthwhile == 0 || is_series(kind)) return first_trial(kind);
  return std::max(first_trial(kind), trial_after_yield + 2 * worthwhile);
}

bool spans_forms(UrlPattern::Kind kind) {
  using enum UrlPattern::Kind;
  return kind == name_on_path || kind == value_anywhere || kind == name_anywhere;
}

bool has_several_parameters(UrlView url) { return std::ranges::any_of(url.query(), may_end_parameter); }

void increase(uint16_t& count) { count += count < UINT16_MAX ? 1 : 0; }

}  // namespace

bool PatternYield::applies_to(const FetchJob& job) const {
  return rules_.settings().cut_traps && job.purpose == Purpose::page && job.visit == Visit::first &&
         !rules_.walking();
}

PatternYield::AllTracked PatternYield::load(UrlView url, UrlPatterns patterns) {
  const HostId host = host_id(url.host());
  AllTracked all;
  all.reserve(patterns.list.size());
  for (UrlPattern& pattern : patterns.list) {
    const Fingerprint key = mark_key(host, Mark::pattern, pattern.name);
    const uint64_t bits = store_.counter(key);
    const auto field = [&](int index) { return static_cast<uint16_t>(bits >> 16 * index); };
    all.push_back({std::move(pattern), key, {field(0), field(1), field(2), field(3)}});
  }
  return all;
}

void PatternYield::save(const Tracked& tracked) {
  const auto [worthwhile, barren_streak, others, put_aside] = tracked.counts;
  store_.set_counter(tracked.key, worthwhile | uint64_t{barren_streak} << 16 | uint64_t{others} << 32 |
                                      uint64_t{put_aside} << 48);
}

PatternYield::Ruling PatternYield::judge(FetchJob& job, bool may_sample) {
  const Provenance& provenance = *job.provenance;
  // A seed was asked for, and a redirect's target stands for a URL that has been judged.
  if (!applies_to(job) || provenance.parent.empty() || !provenance.redirects.empty()) return {};
  const UrlView url(job.url);
  AllTracked all = load(url, patterns_of(url, provenance.parent, provenance.parent_is_barren));
  const auto trial_left = [](const Tracked& tracked) {
    const Counts& counts = tracked.counts;
    return static_cast<int64_t>(trial_length(tracked.pattern.kind, counts.worthwhile)) - counts.barren_streak;
  };
  // A form that yields speaks for its URLs, whatever the same parameters have done in other forms.
  const bool has_good_form = !all.empty() && all[0].pattern.kind == UrlPattern::Kind::form &&
                             all[0].counts.worthwhile > 0 && trial_left(all[0]) > 0;
  const auto is_passed_over = [&](const Tracked& tracked) {
    return tracked.pattern.kind == UrlPattern::Kind::form ||
           (has_good_form && spans_forms(tracked.pattern.kind));
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_passed_over), all.end());

  Ruling ruling;
  if (const auto spent = std::ranges::find_if(all, [&](const Tracked& one) { return trial_left(one) <= 0; });
      spent != all.end()) {
    if (may_sample) {
      increase(spent->counts.put_aside);
      save(*spent);
    }
    const uint16_t count = spent->counts.put_aside;
    const bool is_lone = !url.query().empty() && !has_several_parameters(url) && !job.is_nofollow &&
                         !is_series(spent->pattern.kind);
    if (!may_sample || count < (is_lone ? first_sample_of_lone_parameter : first_sample) ||
        !std::has_single_bit(count))
      return {
          Standing::exhausted,
          std::string(url.host()) + (spent->pattern.name.starts_with('*') ? "/" : "") + spent->pattern.name};
    ruling.standing = Standing::doubtful;
  } else {
    for (const Tracked& tracked : all) {
      // A pattern of errors or redirects never ends its trial, so those results widen it instead.
      const auto out = jobs_out_.find(tracked.key.low);
      const int64_t widening = tracked.counts.barren_streak == 0 ? tracked.counts.others : 0;
      if (out != jobs_out_.end() && out->second >= trial_left(tracked) + widening) {
        if (tracked.pattern.kind != UrlPattern::Kind::folder) return {Standing::on_trial};
        const std::string& name = tracked.pattern.name;  // It ends in a star.
        return {Standing::on_trial, {}, std::string(url.origin()).append(name, 0, name.size() - 1)};
      }
      if (tracked.counts.worthwhile == 0 && tracked.counts.barren_streak > 1)
        ruling.standing = Standing::doubtful;
    }
  }
  job.patterns.reserve(all.size());
  for (const Tracked& tracked : all) ++jobs_out_[job.patterns.emplace_back(tracked.key.low)];
  return ruling;
}

void PatternYield::job_ended(const FetchJob& job) {
  for (const uint64_t pattern : job.patterns) {
    if (--jobs_out_.at(pattern) == 0) jobs_out_.erase(pattern);
  }
}

// Returns whether any of the page's sampled items is new to the host.
bool PatternYield::note_new_items(HostId host, const PageValue& value) {
  bool has_new = false;
  for (const uint64_t item : value.items) {
    if (item == 0) continue;
    const Fingerprint key = mark_key(host, Mark::item, wire::bytes_of(item));
    if (store_.find(key)) continue;
    store_.put(key, 1);
    has_new = true;
  }
  return has_new;
}

// A faulty template names one URL as the canonical one on many different pages. Their titles give it away.
bool PatternYield::canonical_is_wrong(HostId host, const PageValue& value) {
  if (value.canonical == 0) return false;
  const Fingerprint key = mark_key(host, Mark::canonical, wire::bytes_of(value.canonical));
  const std::optional<uint64_t> last_title = store_.find(key);
  store_.put(key, value.title);
  return last_title && *last_title != value.title;
}

PatternYield::Worth PatternYield::weigh(UrlView url, const PageValue& value, bool is_next_page) {
  using Kind = PageValue::Kind;
  if (value.kind == Kind::unknown) return Worth::unknown;
  if (value.kind == Kind::file) return Worth::worthwhile;
  const HostId host = host_id(url.host());

  // The mark of some content holds hashes of the path and the parameter names that first gave it.
  const Fingerprint content = content_key(host, value.digest);
  const uint64_t source = hash64(url.path()) << 32 | (hash64(parameter_names(url)) & UINT32_MAX);
  const std::optional<uint64_t> first_source = store_.find(content);

  const Fingerprint indexable = indexable_key(host);
  if (value.kind == Kind::page && store_.counter(indexable) == 0) store_.set_counter(indexable, 1);
  // A test site or a members' area hides all its pages from search engines, and they are still what is
  // wanted.
  const auto hides_all = [&] {
    return store_.counter(indexable) == 0 || (url.query().empty() && rules_.has_login_at(url.host()));
  };
  const bool disowned = value.kind == Kind::variant || (value.kind == Kind::noindex && !hides_all());
  // A disowned copy must not make the real page look like a repeat when that comes later.
  if (!first_source && (!disowned || is_next_page)) store_.put(content, source);

  // The user has asked for these, whatever the site tells search engines about their page.
  if (note_new_items(host, value)) return Worth::worthwhile;
  // Filters can have titles of their own too, but they come in combinations.
  if (!is_next_page && !has_several_parameters(url) && canonical_is_wrong(host, value)) return Worth::unknown;
  // A listing is often noindex, and goes on for as long as its pages differ.
  if (disowned) return is_next_page && !first_source ? Worth::unknown : Worth::disowned;
  if (!first_source) return Worth::worthwhile;
  const bool has_idle_parameters =
      !url.query().empty() && *first_source >> 32 == source >> 32 && *first_source != source;
  return has_idle_parameters ? Worth::disowned : Worth::repeated;
}

void PatternYield::count(AllTracked& all, Worth worth, bool is_plain_path, bool is_nofollow) {
  std::bitset<UrlPattern::none> was_untried;
  for (size_t i = 0; i < all.size(); ++i) was_untried[i] = all[i].counts.is_untried();
  const auto is_new_to = [&](const UrlPattern& pattern) {
    return std::ranges::all_of(
        pattern.narrower, [&](uint8_t index) { return index == UrlPattern::none || was_untried[index]; });
  };
  for (Tracked& tracked : all) {
    Counts& counts = tracked.counts;
    // Numbered paths may be real pages that look alike, such as scans, so they are left to the limit on
    // chains.
    const bool ends_series = is_series(tracked.pattern.kind) && !is_plain_path;
    // Nofollow links come last, so a pattern that has given nothing by then has no better part left to try.
    const bool answers_for_it = is_new_to(tracked.pattern) || (is_nofollow && counts.worthwhile == 0);
    if (worth == Worth::worthwhile) {
      increase(counts.worthwhile);
      counts.barren_streak = 0;
    } else if ((worth == Worth::disowned && answers_for_it) || (worth == Worth::repeated && ends_series)) {
      increase(counts.barren_streak);
    } else {
      increase(counts.others);
    }
    save(tracked);
  }
}

bool PatternYield::learn(const FetchJob& job, const PageValue& value) {
  if (!applies_to(job)) return false;
  const UrlView url(job.url);
  const Provenance& provenance = *job.provenance;
  UrlPatterns patterns = patterns_of(url, provenance.parent, provenance.parent_is_barren);
  const bool is_next_page = patterns.is_next_page;
  const Worth worth = weigh(url, value, is_next_page);
  AllTracked all = load(url, std::move(patterns));
  count(all, worth, url.query().empty() && !is_next_page, job.is_nofollow);
  return worth != Worth::worthwhile;
}

void PatternYield::await_lead(UrlView url) {
  store_.put(mark_key(host_id(url.host()), Mark::lead, url.str()), 1);
}

bool PatternYield::credit_lead(UrlView url, const std::function<std::string()>& parent) {
  const Fingerprint lead = mark_key(host_id(url.host()), Mark::lead, url.str());
  if (store_.find(lead).value_or(0) == 0) return false;
  store_.put(lead, 0);
  AllTracked all = load(url, patterns_of(url, parent(), true));
  count(all, Worth::worthwhile, false);
  return true;
}

}  // namespace weft
