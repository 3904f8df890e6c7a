#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// The parts of a URL that is already canonical: one from Url::str() or from a record. Borrows its text.
class UrlView {
 public:
  explicit UrlView(std::string_view canonical);

  std::string_view str() const { return text_; }
  bool secure() const { return text_[4] == 's'; }
  // "https://a.test:8443"
  std::string_view origin() const { return text_.substr(0, path_at_); }
  // "a.test:8443", as in a Host header.
  std::string_view authority() const { return origin().substr(host_at()); }
  // "a.test", "127.0.0.1" or "[::1]"
  std::string_view host() const { return text_.substr(host_at(), host_end_ - host_at()); }
  // The scheme's default if none is written.
  uint16_t port() const;
  // Path and query, as in a request line.
  std::string_view target() const { return text_.substr(path_at_); }
  std::string_view path() const { return target().substr(0, target().find('?')); }
  // Without the "?".
  std::string_view query() const { return target().substr(std::min(path().size() + 1, target().size())); }

 private:
  size_t host_at() const { return secure() ? 8 : 7; }

  std::string_view text_;
  uint32_t host_end_ = 0;
  uint32_t path_at_ = 0;
};

// Turns a query's UTF-8 into the bytes of a page's legacy encoding. A character that the encoding lacks
// comes out as "%26%23" + its decimal code point + "%3B" (URL Standard, "percent-encode after encoding").
using QueryEncoder = std::function<std::string(std::string_view utf8)>;

// An absolute http or https URL, serialised as the WHATWG URL Standard does, without credentials or fragment.
class Url {
 public:
  // Returns nothing if `input` is invalid, relative, or of another scheme.
  static std::optional<Url> parse(std::string_view input);
  std::optional<Url> resolve(std::string_view reference, const QueryEncoder& encoder = {}) const;

  const std::string& str() const { return text_; }
  UrlView view() const { return UrlView(text_); }
  bool operator==(const Url&) const = default;

 private:
  explicit Url(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

}  // namespace weft
