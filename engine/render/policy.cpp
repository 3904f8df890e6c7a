#include "engine/render/policy.hpp"

#include "core/link_kinds.hpp"

namespace weft::render {
namespace {

using Kind = ScriptSigns::Kind;

// A date or a counter that a script fills in does not make a page that has text of its own.
constexpr size_t least_new_bytes_of_full_page = 20;

constexpr uint32_t long_pages_looked_at = 100;
constexpr size_t least_text_bytes_of_long_page = 1000;

// How many renderings in a row must add nothing before such pages are skipped. To skip a shell loses all of
// it.
constexpr uint32_t trials_of_page = 3;
constexpr uint32_t trials_of_shell = 5;
constexpr uint32_t trials_after_success = 30;
// The scripts may differ on every page, so the host as a whole has a limit too.
constexpr uint32_t trials_of_host = 20;
constexpr uint32_t pages_without_data_per_trial = 4;
constexpr size_t most_tallies_per_host = 32;
constexpr uint32_t skips_between_samples = 50;

// Calls `visit` with each word, and each link or value, and says which of the two it is.
template <typename Visitor>
void for_each_part_of(const Content& content, Visitor visit) {
  for (std::string_view text : {content.title, content.text}) {
    while (!text.empty()) {
      const size_t end = std::min(text.find_first_of(" \n"), text.size());
      visit(text.substr(0, end), true);
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }
  for (const Link& link : content.links) {
    if (link.tag == LinkTag::a || link.tag == LinkTag::area) visit(link.url, false);
  }
  for (const Image& image : content.images) {
    if (!image.alt.value_or("").empty()) visit(image.url, false);
  }
  for (const Item& item : content.items) {
    for (const ItemField& field : item.fields) {
      for (const std::string_view value : field.values) visit(value, false);
    }
  }
}

}  // namespace

Baseline::Baseline(const Content& content)
    : least_new_bytes_(content.text.size() <= most_text_bytes_of_shell ? 1 : least_new_bytes_of_full_page) {
  for_each_part_of(content, [&](std::string_view part, bool) { parts_.insert(hash64(part)); });
}

uint64_t Baseline::gain_in(const Content& rendered) const {
  size_t new_bytes = 0;
  uint64_t gain = 0;
  for_each_part_of(rendered, [&](std::string_view part, bool is_word) {
    if (parts_.contains(hash64(part))) return;
    new_bytes += is_word ? part.size() : least_new_bytes_;
    gain = hash64(part, gain);
  });
  return new_bytes >= least_new_bytes_ ? gain | 1 : 0;
}

bool Policy::wants_signs(std::string_view host, size_t text_bytes) {
  if (text_bytes < least_text_bytes_of_long_page || tries_any_script_) return true;
  const std::lock_guard lock(mutex_);
  Host& known = hosts_[host];
  return known.all.has_added || known.pages_without_sign < long_pages_looked_at ||
         ++known.pages_without_sign % skips_between_samples == 0;
}

Policy::Tally* Policy::objection(Host& host, const ScriptSigns& signs) {
  const auto found = host.by_signs.find({signs.kind, signs.scripts});
  if (found != host.by_signs.end()) {
    Tally& tally = found->second;
    if (tally.has_added) return tally.barren >= trials_after_success ? &tally : nullptr;
    if (tally.barren >= (signs.kind == Kind::shell ? trials_of_shell : trials_of_page)) return &tally;
  }
  return host.all.barren >= (signs.kind == Kind::shell ? 2 : 1) * trials_of_host ? &host.all : nullptr;
}

Policy::Choice Policy::choose(std::string_view host, const ScriptSigns& signs) {
  const std::lock_guard lock(mutex_);
  Host& known = hosts_[host];
  known.pages_without_sign = signs.kind >= Kind::gap ? 0 : known.pages_without_sign + 1;
  if (signs.kind == Kind::no_scripts ||
      (signs.kind == Kind::scripts && !known.all.has_added && !tries_any_script_))
    return Choice::skip;
  Tally* const tally = objection(known, signs);
  if (tally == nullptr || !known.open_trials.expired()) return Choice::trial;
  return ++tally->skipped % skips_between_samples == 0 ? Choice::render : Choice::skip;
}

Policy::Trial Policy::begin_trial(std::string_view host, const ScriptSigns& signs) {
  const std::lock_guard lock(mutex_);
  Host& known = hosts_[host];
  std::shared_ptr<const void> token = known.open_trials.lock();
  if (objection(known, signs) != nullptr) return {.is_undecided = token != nullptr};
  if (!token) known.open_trials = token = std::make_shared<char>();
  return {token};
}

void Policy::learn(std::string_view host, const ScriptSigns& signs, uint64_t gain, bool lacked_data) {
  const std::lock_guard lock(mutex_);
  Host& known = hosts_[host];
  if (gain == 0 && lacked_data && signs.kind == Kind::shell &&
      ++known.pages_without_data % pages_without_data_per_trial != 0)
    return;
  if (known.by_signs.size() >= most_tallies_per_host)
    std::erase_if(known.by_signs, [](const auto& entry) { return entry.second.barren <= 1; });
  for (Tally* tally : {&known.all, &known.by_signs[{signs.kind, signs.scripts}]}) {
    // What is added to every page alike, such as a cookie banner, is worth nothing the second time.
    const bool has_added =
        gain != 0 && (signs.kind == Kind::shell || std::exchange(tally->last_gain, gain) != gain);
    tally->has_added |= has_added;
    tally->barren = has_added ? 0 : tally->barren + 1;
  }
  if (known.by_signs.size() > most_tallies_per_host) known.by_signs.erase(known.by_signs.begin());
}

}  // namespace weft::render
