#include "engine/net/http/head_repair.hpp"

#include <limits>
#include <optional>

#include "core/ascii.hpp"
#include "engine/net/http/http_date.hpp"

namespace weft::net {
namespace {

// Takes the next line, together with any folded lines that continue it (RFC 9112 5.2).
std::string_view take_folded_line(std::string_view& rest) {
  size_t end = rest.find('\n');
  while (end != npos && end + 1 < rest.size() && (rest[end + 1] == ' ' || rest[end + 1] == '\t')) {
    end = rest.find('\n', end + 1);
  }
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  return line;
}

class Repair {
 public:
  explicit Repair(size_t size) { result_.text.reserve(size + 32); }

  void status_line(std::string_view line) {
    const std::string_view version = line.substr(0, line.find_first_of(" \t"));
    const std::string_view rest = ascii::trim(line.substr(version.size()));
    std::string_view code = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (code.empty()) code = "200";  // As in Chromium and Firefox.
    if (code.size() != 3 || code[0] == '0') result_.error = "the status code is not valid";
    old_version_ = version.substr(5) < "1.1";
    result_.text.append("HTTP/1.1 ").append(code).append(" \r\n");
  }

  void field_line(std::string_view line) {
    const size_t colon = line.find(':');
    const std::string_view name = ascii::trim(line.substr(0, colon));
    if (colon == npos || !is_token(name)) return;
    const std::string_view value = ascii::trim(line.substr(colon + 1));
    if (ascii::iequals(name, "content-length")) {
      content_length(value);
    } else if (ascii::iequals(name, "transfer-encoding")) {
      transfer_encoding(value);
    } else if (ascii::iequals(name, "connection")) {
      close_ |= ascii::has_token(value, "close");
      keep_alive_ |= ascii::has_token(value, "keep-alive");
    } else if (!ascii::iequals(name, "proxy-connection")) {
      append(name, value);
    }
  }

  RepairedHead finish() {
    if (result_.chunked) {  // RFC 9112 6.3
      append("Transfer-Encoding", "chunked");
      close_ |= length_ || old_version_;
    } else if (lengths_differ_) {
      result_.error = "the Content-Length headers disagree";
    } else if (length_ && result_.transfer_codings.empty()) {
      append("Content-Length", std::to_string(*length_));
    }
    if (close_ || (old_version_ && !keep_alive_)) append("Connection", "close");
    result_.text += "\r\n";
    return std::move(result_);
  }

 private:
  void append(std::string_view name, std::string_view value) {
    std::string& text = result_.text;
    text.append(name).append(": ");
    if (std::none_of(value.begin(), value.end(), is_control)) {
      text += value;
    } else {
      while (!value.empty()) {
        for (const char c : ascii::trim(ascii::take_field(value, '\n'))) text += is_control(c) ? ' ' : c;
        text += ' ';
      }
    }
    text += "\r\n";
  }

  // A length that is no number is ignored, as browsers do.
  void content_length(std::string_view list) {
    while (!list.empty()) {
      std::string_view item = ascii::trim(ascii::take_field(list, ','));
      if (item.starts_with('+')) item.remove_prefix(1);
      const auto length = parse_decimal(item, std::numeric_limits<int64_t>::max());
      close_ |= !length;
      lengths_differ_ |= length && length_ && length != length_;
      if (length) length_ = length;
    }
  }

  void transfer_encoding(std::string_view list) {
    while (!list.empty()) {
      const std::string_view coding = ascii::trim(ascii::take_field(list, ','));
      if (ascii::iequals(coding, "chunked")) {
        result_.chunked = true;
      } else if (ascii::has_token("gzip x-gzip deflate", coding)) {
        if (!result_.transfer_codings.empty()) result_.transfer_codings += ',';
        result_.transfer_codings += coding;
      }
    }
  }

  RepairedHead result_;
  std::optional<uint64_t> length_;
  bool lengths_differ_ = false;
  bool old_version_ = false;
  bool close_ = false;
  bool keep_alive_ = false;
};

}  // namespace

bool is_token(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return ascii::is_alnum(c) || c == '-' || std::string_view("!#$%&'*+.^_`|~").find(c) != npos;
  });
}

size_t find_status_line(std::string_view bytes) {
  constexpr std::string_view start = "HTTP/";
  constexpr size_t max_blanks = 64;
  size_t stray_bytes_left = 4;
  for (size_t at = 0; at < bytes.size(); ++at) {
    const std::string_view candidate = bytes.substr(at, start.size());
    if (ascii::istarts_with(start, candidate)) return candidate.size() == start.size() ? at : bytes.size();
    if (at > max_blanks || (!ascii::is_space(bytes[at]) && stray_bytes_left-- == 0)) return npos;
  }
  return bytes.size();
}

size_t find_head_end(std::string_view bytes, size_t searched) {
  for (size_t at = bytes.find('\n', searched < 2 ? 0 : searched - 2); at != npos;
       at = bytes.find('\n', at + 1)) {
    const std::string_view next = bytes.substr(at + 1);
    if (next.starts_with('\n')) return at + 2;
    if (next.starts_with("\r\n")) return at + 3;
  }
  return npos;
}

RepairedHead repair_head(std::string_view head) {
  Repair repair(head.size());
  repair.status_line(ascii::trim(ascii::take_field(head, '\n')));
  while (!head.empty()) repair.field_line(take_folded_line(head));
  return repair.finish();
}

}  // namespace weft::net
