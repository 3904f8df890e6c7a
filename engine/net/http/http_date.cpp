#include "engine/net/http/http_date.hpp"

#include <array>
#include <charconv>

#include "core/ascii.hpp"

namespace weft::net {
namespace {

using namespace std::chrono;

bool is_delimiter(char c) { return c == '\t' || (c >= ' ' && c <= '~' && c != ':' && !ascii::is_alnum(c)); }

std::optional<unsigned> leading_number(std::string_view token, size_t min_digits, size_t max_digits) {
  const std::string_view digits = token.substr(0, token.find_first_not_of("0123456789"));
  if (digits.size() < min_digits || digits.size() > max_digits) return std::nullopt;
  return parse_decimal(digits, 9999);
}

std::optional<seconds> time_of_day(std::string_view token) {
  const auto hour = leading_number(ascii::take_field(token, ':'), 1, 2);
  const auto minute = leading_number(ascii::take_field(token, ':'), 1, 2);
  const auto second = leading_number(token, 1, 2);
  if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 59) return std::nullopt;
  return hours(*hour) + minutes(*minute) + seconds(*second);
}

std::optional<unsigned> month_number(std::string_view token) {
  constexpr std::array names = {"jan", "feb", "mar", "apr", "may", "jun",
                                "jul", "aug", "sep", "oct", "nov", "dec"};
  for (unsigned i = 0; i < names.size(); ++i) {
    if (ascii::istarts_with(token, names[i])) return i + 1;
  }
  return std::nullopt;
}

template <typename T>
bool fill(std::optional<T>& part, std::optional<T> candidate) {
  if (part || !candidate) return false;
  part = candidate;
  return true;
}

}  // namespace

std::optional<sys_seconds> parse_http_date(std::string_view text) {
  std::optional<seconds> time;
  std::optional<unsigned> day_part;
  std::optional<unsigned> month_part;
  std::optional<unsigned> year_part;
  while (!text.empty()) {
    const std::string_view token =
        text.substr(0, std::find_if(text.begin(), text.end(), is_delimiter) - text.begin());
    text.remove_prefix(std::min(text.size(), token.size() + 1));
    if (fill(time, time_of_day(token)) || fill(day_part, leading_number(token, 1, 2))) continue;
    if (!fill(month_part, month_number(token))) fill(year_part, leading_number(token, 2, 4));
  }
  if (!time || !day_part || !month_part || !year_part) return std::nullopt;
  if (*year_part < 100) *year_part += *year_part < 70 ? 2000 : 1900;
  const year_month_day date = year(static_cast<int>(*year_part)) / month(*month_part) / day(*day_part);
  if (!date.ok() || *year_part < 1601) return std::nullopt;
  return sys_days(date) + *time;
}

std::optional<uint64_t> parse_decimal(std::string_view digits, uint64_t limit) {
  uint64_t value = limit;  // from_chars leaves it alone on overflow.
  const char* end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), end, value).ptr != end) return std::nullopt;
  return std::min(value, limit);
}

}  // namespace weft::net
