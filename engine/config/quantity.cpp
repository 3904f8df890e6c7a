#include "engine/config/quantity.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "core/ascii.hpp"
#include "engine/config/config.hpp"

namespace weft::config {
namespace {

struct Unit {
  std::string_view names;  // All are accepted, and the first is used for writing.
  uint64_t size;
};

constexpr uint64_t second = 1'000'000'000;
constexpr Unit time_units[] = {{"w week weeks", 604'800 * second},
                               {"d day days", 86'400 * second},
                               {"h hr hrs hour hours", 3600 * second},
                               {"m min mins minute minutes", 60 * second},
                               {"s sec secs second seconds", second},
                               {"ms msec millisecond milliseconds", 1'000'000},
                               {"us", 1000},
                               {"ns", 1}};
constexpr Unit size_units[] = {
    {"TiB T", 1ULL << 40}, {"TB", 1'000'000'000'000}, {"GiB G", 1 << 30}, {"GB", 1'000'000'000},
    {"MiB M", 1 << 20},    {"MB", 1'000'000},         {"KiB K", 1 << 10}, {"kB", 1000},
    {"B byte bytes", 1}};

// Removes a number that is not negative from `rest`.
std::optional<long double> take_number(std::string_view& rest) {
  if (rest.starts_with('+')) rest.remove_prefix(1);
  if (rest.empty() || !(ascii::is_digit(rest[0]) || rest[0] == '.')) return std::nullopt;
  long double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) return std::nullopt;
  rest = ascii::trim(rest.substr(end - rest.data()));
  return number;
}

std::optional<uint64_t> take_unit(std::string_view& rest, std::span<const Unit> units) {
  const std::string_view name(rest.begin(), std::find_if_not(rest.begin(), rest.end(), ascii::is_alpha));
  rest = ascii::trim(rest.substr(name.size()));
  for (const Unit& unit : units) {
    if (ascii::has_token(unit.names, name)) return unit.size;
  }
  return std::nullopt;
}

// Reads a sum of terms such as "1h 30m", or a bare number of `bare_unit`s. The result fits a TOML integer.
std::optional<long double> parse_quantity(std::string_view text, std::span<const Unit> units,
                                          uint64_t bare_unit) {
  std::string plain(ascii::trim(text));
  std::erase(plain, '_');
  std::string_view rest = plain;
  long double total = 0;
  for (bool first = true; first || !rest.empty(); first = false) {
    const auto number = take_number(rest);
    const auto unit = first && rest.empty() ? bare_unit : take_unit(rest, units);
    if (!number || !unit) return std::nullopt;
    total += *number * *unit;
  }
  if (total > std::numeric_limits<int64_t>::max()) return std::nullopt;
  return total;
}

std::string write_quantity(uint64_t amount, std::span<const Unit> units) {
  const auto unit =
      std::find_if(units.begin(), units.end(), [&](const Unit& u) { return amount % u.size == 0; });
  return fmt::format("{}{}", amount / unit->size, unit->names.substr(0, unit->names.find(' ')));
}

}  // namespace

std::optional<uint64_t> parse_count(std::string_view text) {
  const auto count = parse_quantity(text, {}, 1);
  if (!count || *count != std::floor(*count)) return std::nullopt;
  return static_cast<uint64_t>(*count);
}

std::optional<uint64_t> parse_size(std::string_view text) {
  const auto bytes = parse_quantity(text, size_units, 1);
  if (!bytes) return std::nullopt;
  return std::llround(*bytes);
}

std::string write_size(uint64_t bytes) { return bytes == 0 ? "0B" : write_quantity(bytes, size_units); }

std::string write_duration(Duration duration) {
  const auto nanoseconds = std::chrono::nanoseconds(duration).count();
  return nanoseconds == 0 ? "0s" : write_quantity(nanoseconds, time_units);
}

}  // namespace weft::config

std::optional<weft::Duration> weft::parse_duration(std::string_view text) {
  const auto nanoseconds = config::parse_quantity(text, config::time_units, config::second);
  if (!nanoseconds) return std::nullopt;
  return std::chrono::nanoseconds(std::llround(*nanoseconds));
}
