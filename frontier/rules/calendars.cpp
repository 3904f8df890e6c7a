#include "frontier/rules/calendars.hpp"

#include <fmt/core.h>

#include <charconv>
#include <functional>

#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

constexpr int years_ahead = 10;
constexpr int first_year = 1900;
// Years further out than this are ids, or belong to another era, as 2569 does in Thailand.
constexpr int longest_leap = 100;
constexpr int64_t seconds_per_year = 31'556'952;

constexpr std::string_view calendar_words = "cal calendar agenda event events date month";
constexpr std::string_view date_words =
    "cal calendar agenda year yr ym month week day date jahr jaar annee anno ano";
constexpr std::string_view month_names =
    "jan january feb february mar march apr april may jun june jul july aug august sep september oct october "
    "nov november dec december";

struct Date {
  int year = 0;
  int month = 0;     // 0 if it is not known.
  bool sure = true;  // /2037/01 can as well be an id and a page number.
};

int64_t number_of(std::string_view digits) {
  int64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

bool is_month(int64_t number) { return number >= 1 && number <= 12; }

bool has_word(std::string_view target, std::string_view words) {
  bool found = false;
  for_each_part(target, std::not_fn(ascii::is_alpha),
                [&](std::string_view word) { found |= ascii::has_token(words, word); });
  return found;
}

// Takes any separators, and the run of bytes before them that `belongs` accepts, off the end of `text`.
std::string_view take_last(std::string_view& text, bool (*belongs)(char)) {
  while (!text.empty() && !ascii::is_alnum(text.back())) text.remove_suffix(1);
  size_t start = text.size();
  while (start > 0 && belongs(text[start - 1])) --start;
  const std::string_view run = text.substr(start);
  text.remove_suffix(run.size());
  return run;
}

// In "/06" and "-6-30", but not in "/01-preface"; 0 if there is none.
int month_at_start(std::string_view rest) {
  if (!rest.starts_with('-') && !rest.starts_with('/')) return 0;
  const size_t end = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
  const int64_t month = end > 3 ? 0 : number_of(rest.substr(1, end - 1));
  rest.remove_prefix(end + (rest.substr(end).starts_with('-') ? 1 : 0));
  return is_month(month) && (rest.empty() || !ascii::is_alpha(rest[0])) ? static_cast<int>(month) : 0;
}

bool ends_with_day_and_month(std::string_view before) {
  const std::string_view second = take_last(before, ascii::is_digit);
  const std::string_view first = take_last(before, ascii::is_digit);
  return !first.empty() && first.size() <= 2 && !second.empty() && second.size() <= 2;
}

// Whether the words around a number say that it is a year. "?page=2037" is none.
bool is_called_a_year(std::string_view before, std::string_view target) {
  const bool day_first = ends_with_day_and_month(before);
  const std::string_view word = take_last(before, ascii::is_alpha);
  return ascii::has_token(date_words, word) || (day_first && has_word(target, calendar_words)) ||
         (has_word(target, month_names) && has_word(target, calendar_words)) ||
         (ascii::iequals(word, "y") && has_word(target, "m mo mon month"));
}

// `digits` is a part of `target`.
std::optional<Date> date_at(std::string_view digits, std::string_view target) {
  std::string_view before = target.substr(0, digits.data() - target.data());
  const std::string_view after = target.substr(before.size() + digits.size());
  if (digits.size() == 10) {
    const int64_t seconds = number_of(digits) * (before.ends_with("=-") ? -1 : 1);
    if (seconds < 0) before.remove_suffix(1);
    if (!ascii::has_token("time ts timestamp start date day", take_last(before, ascii::is_alpha)) ||
        !has_word(target, "cal calendar agenda"))
      return std::nullopt;
    return Date{static_cast<int>(1970 + seconds / seconds_per_year)};
  }
  const bool packed = (digits.size() == 6 || digits.size() == 8) && is_month(number_of(digits.substr(4, 2)));
  if (digits.size() != 4 && !packed) return std::nullopt;
  const auto year = static_cast<int>(number_of(digits.substr(0, 4)));
  if (year < first_year - longest_leap || year >= 2300) return std::nullopt;
  if (is_called_a_year(before, target)) return Date{year};
  const int month = packed ? 0 : month_at_start(after);
  if (month != 0) {
    const bool padded = after.size() > 2 && ascii::is_digit(after[2]);  // Unlike /thread-2037-1.html.
    return Date{year, month,
                padded ? after.starts_with('-') || has_word(target, calendar_words)
                       : has_word(target, "cal calendar agenda events")};
  }
  const std::string_view previous = packed ? "" : take_last(before, ascii::is_digit);
  if (previous.size() > 2 || !is_month(number_of(previous))) return std::nullopt;
  return Date{year, static_cast<int>(number_of(previous)), false};
}

std::optional<Date> first_date(std::string_view target) {
  std::optional<Date> found;
  for_each_part(target, std::not_fn(ascii::is_digit), [&](std::string_view digits) {
    if (!found) found = date_at(digits, target);
  });
  return found;
}

bool is_new_year(Date previous, Date later) {
  return later.year == previous.year + 1 && previous.month == 12 && later.month == 1;
}

}  // namespace

std::optional<std::string> find_endless_calendar(std::string_view target, std::string_view parent_target,
                                                 int this_year) {
  const int last_year = this_year + years_ahead;
  const auto to = first_date(target);
  if (!to || (to->year >= first_year && to->year <= last_year) || to->year > last_year + longest_leap)
    return std::nullopt;
  const auto from = first_date(parent_target);
  if (!from || from->year < first_year) return std::nullopt;
  const bool leaves = to->year < first_year || to->year > from->year;
  if (!leaves || !(to->sure || is_new_year(*from, *to) || is_new_year(*to, *from))) return std::nullopt;
  return fmt::format("a calendar that runs outside the years {} to {}", first_year, last_year);
}

}  // namespace weft
