#include "frontier/queue/findings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "frontier/rules/url_patterns.hpp"

namespace weft {
namespace {

constexpr size_t names_kept = 16;
constexpr size_t names_shown = 3;
constexpr size_t longest_name_shown = 100;
// A name is only offered to the list at every so many counts, since that means reading all the list's counts.
constexpr uint64_t counts_between_offers = 16;
// In a smaller crawl, nobody wonders where the requests went.
// In a broad crawl no outline stands out, and then none is named.
constexpr uint64_t most_pages_per_named_request = 20;
constexpr uint64_t least_pages_for_outlines = 100;
constexpr uint64_t least_lead = 10;

std::string list_names(const TopNames& names) {
  std::vector<std::string> items;
  for (const auto& [count, name] : names.top()) {
    if (items.size() == names_shown) break;
    const char* const rest = name.size() > longest_name_shown ? "..." : "";
    items.push_back(fmt::format("{}{} ({})", name.substr(0, longest_name_shown), rest, with_commas(count)));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

}  // namespace

TopNames::TopNames(CrawlStore& store, Mark mark, std::string_view meta_key)
    : store_(store), mark_(mark), meta_key_(meta_key) {
  for (wire::Reader in(store.txn().get(Table::meta, meta_key).value_or("")); !in.done();)
    names_.emplace_back(in.text());
}

// A name starts with its host.
Fingerprint TopNames::key_of(std::string_view name) const {
  return mark_key(host_id(name.substr(0, name.find('/'))), mark_, name);
}

void TopNames::count(std::string_view name) {
  const Fingerprint key = key_of(name);
  const uint64_t count = store_.counter(key) + 1;
  store_.set_counter(key, count);
  const bool is_full = names_.size() == names_kept;
  if ((is_full && count % counts_between_offers != 0) || std::ranges::count(names_, name) > 0) return;
  if (is_full) {
    const auto [lowest, lowest_name] = top().back();
    if (lowest >= count) return;
    std::erase(names_, lowest_name);
  }
  names_.emplace_back(name);
}

std::vector<std::pair<uint64_t, std::string>> TopNames::top() const {
  std::vector<std::pair<uint64_t, std::string>> counted;
  counted.reserve(names_.size());
  for (const std::string& name : names_) counted.emplace_back(store_.counter(key_of(name)), name);
  std::sort(counted.rbegin(), counted.rend());
  return counted;
}

void TopNames::save() const {
  Buffer out;
  for (const std::string& name : names_) wire::put_text(out, name);
  store_.txn().put(Table::meta, meta_key_, out.view());
}

void MajorityAnswer::vote(uint64_t answer, std::string_view url) {
  ++votes;
  if (lead == 0) {
    digest = answer;
    example = url;
  }
  lead = answer == digest ? lead + 1 : lead - 1;
}

bool MajorityAnswer::is_clear() const { return lead >= least_lead && lead * 3 > votes; }

Findings::Findings(CrawlStore& store)
    : store_(store),
      requested_(store, Mark::outline, meta_key::busiest_patterns),
      cut_(store, Mark::cut, meta_key::cut_patterns) {}

void Findings::note_request(UrlView url) {
  requested_.count(name_.assign(url.host()).append(outline_of(url)));
}

void Findings::note_shell(std::string_view url) {
  if (shells_++ == 0) first_shell_ = url;
}

void Findings::note_redirect(UrlView target) {
  const std::string place = fmt::format("{}{}", target.origin(), target.path());
  same_redirect_.vote(hash64(place), place);
}

void Findings::save() const {
  requested_.save();
  cut_.save();
}

std::vector<std::string> Findings::sentences(const Roots& roots, const Settings& settings) const {
  const Totals& totals = store_.totals();
  const auto skipped = [&](SkipReason reason) { return totals.skip_reasons[static_cast<size_t>(reason)]; };
  const auto links = [](uint64_t count) {
    return with_commas(count) + (count == 1 ? " link was" : " links were");
  };
  std::vector<std::string> found;

  if (const Roots::Moves& moves = roots.moves(); moves.count > 0) {
    std::string text = moves.first_is_partial
                           ? fmt::format(
                                 "A seed redirects to {}, so that part of its site joined the scope. For the "
                                 "whole site, add its home page as a seed.",
                                 moves.first)
                           : fmt::format("A seed redirects to {}, so that site joined the scope.",
                                         UrlView(moves.first).host());
    if (moves.count > 1) text += fmt::format(" The scope moved {} times in all.", with_commas(moves.count));
    found.push_back(std::move(text));
  }
  if (shells_ > 0) {
    found.push_back(fmt::format(
        "{} for JavaScript to fill{} {}. To run the scripts in a browser, crawl or resume with "
        "--render {}.",
        shells_ == 1 ? "1 page looks like an empty shell"
                     : with_commas(shells_) + " pages look like empty shells",
        shells_ == 1 ? ":" : ", such as", first_shell_, settings.render.is_on() ? "always" : "auto"));
  }
  // Where patterns were cut, the repeats are most likely those of an endless listing.
  if (same_page_.is_clear() && cut_.top().empty() && shells_ < same_page_.lead) {
    found.push_back(
        fmt::format("Most URLs gave the same page, as {} did. The site may be turning the crawler away, or "
                    "may need JavaScript.",
                    same_page_.example));
  }
  if (same_redirect_.is_clear() && same_redirect_.lead > same_page_.votes) {
    found.push_back(
        fmt::format("Most URLs redirected to {}. If that page turns the crawler away, recrawl later.",
                    same_redirect_.example));
  }
  // Many sites have a few nofollow pages. It is only news if they hold back a good part of the crawl.
  if (const uint64_t count = skipped(SkipReason::nofollow);
      count > 0 && (count >= totals.pages || totals.pages < 10)) {
    found.push_back(
        fmt::format("{} not followed, because the site's pages say nofollow to robots. On a site of your "
                    "own, resume with --set politeness.robots=false.",
                    links(count)));
  }
  if (const uint64_t count = skipped(SkipReason::action); count > 0)
    found.push_back(
        fmt::format("{} skipped for looking like an action, such as logout or delete.", links(count)));
  if (totals.pages >= least_pages_for_outlines && requested_.top().size() > 1 &&
      requested_.top().front().first >= totals.pages / most_pages_per_named_request)
    found.push_back(fmt::format("Most requests went to {}.", list_names(requested_)));
  if (settings.scope.cut_traps && !cut_.top().empty()) {
    found.push_back(
        fmt::format("These URL patterns gave nothing new, and were cut: {}. To fetch them too, resume with "
                    "--set scope.cut_traps=false.",
                    list_names(cut_)));
  }
  return found;
}

}  // namespace weft
