#include "frontier/rules/traps.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <span>

#include "core/base64.hpp"
#include "core/percent.hpp"
#include "frontier/rules/calendars.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

constexpr size_t longest_url = 4096;
constexpr size_t most_segments = 40;
constexpr size_t most_parameters = 100;
constexpr size_t most_rounds = 3;
constexpr size_t most_rounds_of_numbers = 8;  // Paths such as /0/0/0/0/17 spread files over directories.
constexpr size_t most_repeats = 8;
constexpr size_t least_nested_bytes = 120;
constexpr size_t sample_triples = 8;
constexpr uint16_t least_calendar_depth = 5;

using Parts = std::span<const std::string_view>;

// Whether `parts` end in a short sequence that comes too many times in a row, as in /a/b/a/b/a/b/a/b.
bool ends_in_cycle(Parts parts) {
  for (size_t length = 1; length * (most_rounds + 1) <= parts.size(); ++length) {
    const size_t allowed =
        std::ranges::all_of(parts.last(length), is_number) ? most_rounds_of_numbers : most_rounds;
    const size_t span = length * allowed;
    if (span + length <= parts.size() &&
        std::ranges::equal(parts.last(span), parts.last(span + length).first(span)))
      return true;
  }
  return false;
}

struct Repetition {
  size_t parts = 0;
  size_t repeats = 0;
  bool excessive = false;
};

template <size_t Most>
Repetition repetition_in(std::string_view text, bool (*separates)(char)) {
  std::array<std::string_view, Most> parts;
  Repetition found;
  size_t repeated_words = 0;
  for_each_part(text, separates, [&](std::string_view part) {
    if (++found.parts > Most) return;
    const auto last = parts.begin() + found.parts - 1;
    *last = part;
    if (std::find(parts.begin(), last, part) == last) return;
    ++found.repeats;
    found.excessive |=
        ends_in_cycle({parts.data(), found.parts}) || (!is_number(part) && ++repeated_words > most_repeats);
  });
  return found;
}

// Repetition alone is no trap, since /jobs/all/all/all/all can be a real page. It is one when the parent's
// URL repeated itself already and this one repeats more.
template <size_t Most>
std::optional<std::string> find_repetition(std::string_view text, std::string_view parents,
                                           bool (*separates)(char), std::string_view what) {
  const Repetition found = repetition_in<Most>(text, separates);
  if (found.parts > Most) return fmt::format("more than {} {}", Most, what);
  if (!found.excessive) return std::nullopt;
  const Repetition before = repetition_in<Most>(parents, separates);
  if (before.repeats >= 2 && found.repeats > before.repeats && found.parts > before.parts)
    return fmt::format("repeating {}", what);
  return std::nullopt;
}

std::string_view longest_word(std::string_view target) {
  std::string_view longest;
  for_each_part(
      target, [](char c) { return c == '/' || c == '?' || c == '&'; },
      [&](std::string_view word) { longest = word.size() > longest.size() ? word : longest; });
  return longest;
}

// Whether `target` wraps its parent's target, which was itself long enough to be wrapping another. Login
// pages do this with their return address, by escaping it again or by putting it in base 64.
bool is_nested(std::string_view target, std::string_view parent_target) {
  if (target.find("%25252525") != npos) return true;
  if (parent_target.size() < least_nested_bytes || target.size() <= parent_target.size()) return false;
  const std::string_view word = longest_word(parent_target);
  if (word.size() < least_nested_bytes || word.substr(word.size() / 2, 3 * sample_triples).find('%') != npos)
    return false;
  // Base 64 takes three bytes at a time, so one of three samples is in step with it.
  return std::ranges::any_of(std::array{0, 1, 2}, [&](size_t shift) {
    return target.find(to_base64(word.substr(word.size() / 2 + shift, 3 * sample_triples))) != npos;
  });
}

// How many times the query has its commonest parameter, or the commonest item of a list such as tags=a,b,a.
size_t commonest_count(std::string_view query) {
  std::map<std::pair<std::string_view, std::string_view>, size_t> counts;
  size_t most = 0;

  const auto ends_item = [](char c) { return c == ',' || c == '|' || c == '+'; };
  for_each_part(query, ends_parameter, [&](std::string_view parameter) {
    const std::string_view name = parameter.substr(0, parameter.find('='));
    for_each_part(parameter, ends_item, [&](std::string_view item) {
      if (!is_number(item)) most = std::max(most, ++counts[{name, item}]);
    });
  });
  return most;
}

std::optional<std::string> find_trap_in_query(UrlView url, std::string_view parent) {
  const std::string_view query = url.query();

  if (auto trap = find_repetition<most_parameters>(query, UrlView(parent).query(), ends_parameter,
                                                   "query parameters"))
    return trap;
  if (!grows_query(url, parent)) return std::nullopt;
  const size_t before = commonest_count(UrlView(parent).query());
  if (before >= 2 && commonest_count(query) > before) return "a growing query that repeats itself";
  return std::nullopt;
}

}  // namespace

bool grows_query(UrlView url, std::string_view parent) {
  const std::string_view query = url.query();
  if (query.empty() || url.str().size() <= parent.size()) return false;
  const size_t mark = url.str().find('?');
  return parent.starts_with(url.str().substr(0, mark + 1));
}

std::optional<std::string> find_trap(UrlView url, std::string_view parent, uint16_t depth, int this_year) {
  if (url.str().size() > longest_url) return fmt::format("longer than {} bytes", longest_url);

  const UrlView from(parent);
  if (auto trap = find_repetition<most_segments>(url.path(), from.path(), ends_segment, "path segments"))
    return trap;
  if (is_nested(url.target(), from.target())) return "a URL nested in itself";
  if (!url.query().empty()) {
    if (auto trap = find_trap_in_query(url, parent)) return trap;
  }
  if (depth < least_calendar_depth) return std::nullopt;
  if (url.target().find('%') == npos) return find_endless_calendar(url.target(), from.target(), this_year);
  return find_endless_calendar(percent_decoded(url.target()), percent_decoded(from.target()), this_year);
}

}  // namespace weft
