#include "engine/net/http/response_head.hpp"

#include <boost/beast/http/basic_parser.hpp>
#include <limits>

#include "core/ascii.hpp"
#include "core/failure_words.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/http_date.hpp"

namespace weft::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using BeastText = boost::beast::string_view;

void join(std::string& list, char separator, std::string_view item) {
  if (!list.empty() && !item.empty()) list += separator;
  list += item;
}

void keep_first(std::string& field, std::string_view value) {
  if (field.empty()) field = value;
}

// Retry-After holds either seconds or a date. A date is measured from the response's Date header, since the
// server's clock may differ from ours.
std::optional<Duration> retry_delay(std::string_view retry_after, std::string_view date) {
  using std::chrono::seconds;
  constexpr seconds year = std::chrono::days(365);
  const std::string_view whole = retry_after.substr(0, retry_after.find('.'));
  if (const auto count = parse_decimal(whole, year.count())) {
    const bool has_fraction = retry_after.find_first_of("123456789", whole.size()) != std::string_view::npos;
    return std::min(seconds(*count + (has_fraction ? 1 : 0)), year);
  }
  const auto until = parse_http_date(retry_after);
  if (!until) return std::nullopt;
  return std::clamp(*until - parse_http_date(date).value_or(floor<seconds>(wall_now())), seconds(0), year);
}

// Squid and tinyproxy have their own marks, and RFC 9209 2.1.1 gives the standard one.
bool marks_proxy_error(std::string_view name, std::string_view value) {
  if (ascii::iequals(name, "server")) return value.starts_with("tinyproxy");
  if (!ascii::iequals(name, "proxy-status")) return ascii::iequals(name, "x-squid-error");
  while (!value.empty()) {
    if (ascii::trim(ascii::take_field(value, ';')).starts_with("error=")) return true;
  }
  return false;
}

// Cloudflare, Vercel and AWS WAF each mark the page that they send in place of the one asked for.
bool marks_challenge(std::string_view name) {
  return ascii::iequals(name, "cf-mitigated") || ascii::iequals(name, "x-vercel-mitigated") ||
         ascii::iequals(name, "x-amzn-waf-action");
}

// Receives each field as Beast parses it. Beast's own container, http::fields, would copy every field, and
// throws on one over 64 KB.
class HeadParser final : public http::basic_parser<false> {
 public:
  HeadParser(ResponseHead& head, Response& response, bool keep_headers)
      : head_(head), response_(response), keep_headers_(keep_headers) {
    header_limit(std::numeric_limits<uint32_t>::max());
    body_limit(std::numeric_limits<uint64_t>::max());
  }

 private:
  void on_response_impl(int status, BeastText, int, error_code&) override {
    head_.status = static_cast<uint16_t>(status);
  }

  void on_field_impl(http::field field, BeastText name, BeastText text, error_code&) override {
    if (head_.interim()) return;
    const std::string_view value(text.data(), text.size());
    if (keep_headers_ && field != http::field::set_cookie)
      response_.headers.emplace_back(std::string(name.data(), name.size()), value);
    switch (field) {
      case http::field::content_type:
        // The last one wins, except that "text/html" does not replace "text/html; charset=utf-8".
        if (!ascii::istarts_with(response_.content_type, value)) response_.content_type = value;
        break;
      case http::field::content_encoding: join(response_.content_encoding, ',', value); break;
      case http::field::location: keep_first(response_.location, value); break;
      case http::field::etag: keep_first(response_.etag, value); break;
      case http::field::last_modified: keep_first(response_.last_modified, value); break;
      case http::field::set_cookie: head_.set_cookies.emplace_back(value); break;
      case http::field::retry_after: keep_first(retry_after_, value); break;
      case http::field::date: date_ = value; break;
      default: on_other_field({name.data(), name.size()}, value);
    }
  }

  void on_other_field(std::string_view name, std::string_view value) {
    if (ascii::iequals(name, "x-robots-tag")) join(response_.robots_tag, '\n', value);
    if (ascii::iequals(name, "refresh")) keep_first(response_.refresh, value);
    if (head_.status > 200 && marks_challenge(name)) response_.error = failure_words::challenge;
    head_.made_by_proxy |= marks_proxy_error(name, value);
  }

  void on_header_impl(error_code&) override {
    if (!retry_after_.empty()) response_.retry_after = retry_delay(retry_after_, date_);
  }

  // Bodies never pass through Beast.
  void on_request_impl(http::verb, BeastText, BeastText, int, error_code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, error_code&) override {}
  size_t on_body_impl(BeastText, error_code&) override { return 0; }
  void on_chunk_header_impl(uint64_t, BeastText, error_code&) override {}
  size_t on_chunk_body_impl(uint64_t, BeastText, error_code&) override { return 0; }
  void on_finish_impl(error_code&) override {}

  ResponseHead& head_;
  Response& response_;
  const bool keep_headers_;
  std::string retry_after_;
  std::string_view date_;  // Borrows from the repaired head, which has no folded lines.
};

}  // namespace

ResponseHead parse_response_head(std::string_view head, Response& response, bool keep_headers) {
  const RepairedHead repaired = repair_head(head);
  if (!repaired.error.empty()) return {std::string(repaired.error)};
  ResponseHead result;
  HeadParser parser(result, response, keep_headers);
  error_code error;
  parser.put(boost::asio::const_buffer(repaired.text.data(), repaired.text.size()), error);
  if (error) return {"the head is malformed: " + error.message()};
  if (result.interim()) return result;

  response.status = result.status;
  join(response.content_encoding, ',', repaired.transfer_codings);
  result.keep_alive = parser.keep_alive();
  if (result.status == 204 || result.status == 304) {
    result.body_bytes = 0;
    // A 204 has no body. A server that announces one may send it anyway, so the connection is not reused.
    if (result.status == 204 && (parser.chunked() || parser.content_length().value_or(0) > 0))
      result.keep_alive = false;
  } else if (const auto length = parser.content_length()) {
    result.body_bytes = *length;
  } else {
    result.chunked = parser.chunked();
  }
  return result;
}

}  // namespace weft::net
