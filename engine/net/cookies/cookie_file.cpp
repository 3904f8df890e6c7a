#include <fmt/core.h>

#include <fstream>
#include <limits>

#include "core/ascii.hpp"
#include "core/byte_order_mark.hpp"
#include "core/error.hpp"
#include "engine/net/cookies/cookie.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/http_date.hpp"

namespace weft::net {
namespace {

void remove_prefix(std::string_view& text, std::string_view prefix) {
  if (ascii::istarts_with(text, prefix)) text.remove_prefix(prefix.size());
}

// Fields end at tabs, or at spaces where an editor has replaced the tabs.
class Fields {
 public:
  explicit Fields(std::string_view line)
      : rest_(line), separator_(line.find('\t') == std::string_view::npos ? ' ' : '\t') {}

  std::string_view next() {
    if (separator_ == ' ') rest_ = ascii::trim(rest_);
    return ascii::trim(ascii::take_field(rest_, separator_));
  }
  std::string_view rest() const { return ascii::trim(rest_); }

 private:
  std::string_view rest_;
  char separator_;
};

std::optional<bool> parse_flag(std::string_view text) {
  if (ascii::iequals(text, "true")) return true;
  if (ascii::iequals(text, "false")) return false;
  return std::nullopt;
}

// A session cookie's expiry is 0, -1 or empty. Some exporters write fractions of a second.
std::optional<std::chrono::sys_seconds> parse_expiry(std::string_view text) {
  using std::chrono::sys_seconds;
  if (text.empty() || text == "0" || text == "-1") return sys_seconds::max();
  const auto count = parse_decimal(text.substr(0, text.find('.')), std::numeric_limits<int64_t>::max());
  if (!count) return std::nullopt;
  return sys_seconds(std::chrono::seconds(*count));
}

std::optional<Cookie> parse_line(std::string_view line) {
  if (std::any_of(line.begin(), line.end(), is_control)) return std::nullopt;
  Fields fields(line);
  std::string_view domain = fields.next();
  remove_prefix(domain, ".");
  const bool bare_ipv6 = std::count(domain.begin(), domain.end(), ':') > 1 && !domain.starts_with('[');
  const auto url =
      Url::parse(bare_ipv6 ? fmt::format("http://[{}]", domain) : fmt::format("http://{}", domain));
  const auto subdomains = parse_flag(fields.next());
  const std::string_view path = fields.next();
  const auto secure = parse_flag(fields.next());
  const auto expires = parse_expiry(fields.next());
  const std::string_view name = fields.next();
  if (!url || !subdomains || !secure || !expires || (name.empty() && fields.rest().empty()))
    return std::nullopt;
  return Cookie{.name = std::string(name),
                .value = std::string(fields.rest()),
                .domain = std::string(url->view().host()),
                .path = std::string(path.starts_with('/') ? path : "/"),
                .expires = *expires,
                .host_only = !*subdomains,
                .secure_only = *secure,
                .secret = true};
}

std::string_view diagnose(std::string_view line) {
  if (line.find('\0') != std::string_view::npos) return "the file seems to be UTF-16; save it as UTF-8";
  if (line.starts_with('[') || line.starts_with('{'))
    return "this is JSON; export the cookies in Netscape format";
  return "expected domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, separated by tabs";
}

}  // namespace

std::vector<Cookie> read_cookie_file(const std::filesystem::path& file) {
  std::ifstream input(file, std::ios::binary);
  if (!input || std::filesystem::is_directory(file)) {
    throw UsageError(fmt::format("fetch.cookie_file: cannot read {}", file.string()));
  }
  std::vector<Cookie> cookies;
  std::string text;
  for (size_t number = 1; std::getline(input, text); ++number) {
    std::string_view line = ascii::trim(without_utf8_mark(text));
    remove_prefix(line, "#HttpOnly_");
    if (line.empty() || line.starts_with('#') || ascii::iequals(line, "Netscape HTTP Cookie File")) continue;
    auto cookie = parse_line(line);
    if (!cookie) throw UsageError(fmt::format("{}:{}: {}", file.string(), number, diagnose(line)));
    cookies.push_back(std::move(*cookie));
  }
  return cookies;
}

}  // namespace weft::net
