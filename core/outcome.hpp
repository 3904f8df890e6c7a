#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The numbers behind these enumerations are stored in crawl directories: add values at the end only.
namespace weft {

// How the last attempt at a URL ended.
enum class Outcome : uint8_t {
  ok,
  redirect,
  http_error,
  dns_error,
  connect_error,
  tls_error,
  timeout,
  protocol_error,  // The answer was not HTTP, or its head was over the limit.
  incomplete,      // The connection ended before the response did.
  too_large,       // The body passed its size limit; the part before the limit is kept.
  too_complex,     // The markup passed a parser limit; what came before the limit is kept.
  decode_error,    // Nothing could be recovered from the content coding.
  redirect_loop,   // A cycle, or more hops than the limit.
  proxy_error,
  // The page arrived, and the browser did not get to its end. The record keeps what there was.
  render_timeout,
  render_crash,       // The browser crashed, or the page used too much memory.
  render_incomplete,  // A script or data that the page needs could not be fetched, for a reason that may
                      // pass.
};
inline constexpr auto outcome_names = std::to_array<std::string_view>(
    {"ok", "redirect", "http_error", "dns_error", "connect_error", "tls_error", "timeout", "protocol_error",
     "incomplete", "too_large", "too_complex", "decode_error", "redirect_loop", "proxy_error",
     "render_timeout", "render_crash", "render_incomplete"});

constexpr bool is_render_failure(Outcome outcome) {
  return outcome == Outcome::render_timeout || outcome == Outcome::render_crash ||
         outcome == Outcome::render_incomplete;
}

// Why a URL was not fetched.
enum class SkipReason : uint8_t {
  robots,
  depth,
  excluded,
  trap,
  private_address,
  robots_unavailable,  // robots.txt kept answering 5xx or 429.
  set_aside,           // The host asked for a longer wait than a crawl can give.
  host_budget,
  domain_budget,
  blocked,
  https_unavailable,  // A seed typed without a scheme went on over http.
  action,             // Following the link would change the site, or end a login.
  nofollow,           // The page that links to it asks robots not to follow its links.
};
inline constexpr auto skip_reason_names = std::to_array<std::string_view>(
    {"robots", "depth", "excluded", "trap", "private_address", "robots_unavailable", "set_aside",
     "host_budget", "domain_budget", "blocked", "https_unavailable", "action", "nofollow"});

// Why a body is not whole, in the words of WARC-Truncated.
enum class Truncation : uint8_t { none, length, time, disconnect, unspecified };
inline constexpr auto truncation_names =
    std::to_array<std::string_view>({"", "length", "time", "disconnect", "unspecified"});

// What a recrawl found. `unreachable` keeps the earlier content, since the failure may pass.
enum class Change : uint8_t { none, added, changed, unchanged, gone, unreachable };
inline constexpr auto change_names =
    std::to_array<std::string_view>({"", "new", "changed", "unchanged", "gone", "unreachable"});

constexpr std::string_view name(Outcome value) { return outcome_names[static_cast<size_t>(value)]; }
constexpr std::string_view name(SkipReason value) { return skip_reason_names[static_cast<size_t>(value)]; }
constexpr std::string_view name(Truncation value) { return truncation_names[static_cast<size_t>(value)]; }
constexpr std::string_view name(Change value) { return change_names[static_cast<size_t>(value)]; }

}  // namespace weft
