#include "store/warc/cdxj.hpp"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <vector>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "store/warc/post_query.hpp"
#include "store/warc/surt.hpp"

namespace weft::warc::cdxj {
namespace {

std::string json_string(std::string_view text) {
  return boost::json::serialize(boost::json::string_view(text));
}

std::string line_after_key(const Summary& capture, Precision precision) {
  std::string stamp = capture.date;
  std::erase_if(stamp, [](char c) { return !ascii::is_digit(c); });
  stamp.resize(precision == Precision::seconds ? 14 : 17, '0');
  std::string text =
      fmt::format(R"( {} {{"url": {}, "mime": {}, "status": "{}", "digest": "{}")", stamp,
                  json_string(capture.url), json_string(capture.mime), capture.status, capture.digest);
  if (capture.post_query)
    text += fmt::format(R"(, "method": "POST", "requestBody": {})", json_string(*capture.post_query));
  return text;
}

}  // namespace

// A revisit without an HTTP head stands for its original, which answered 200.
Summary Summary::of(const Member& member) {
  const HttpMessage response(member.block);
  std::string_view type = response.field("content-type");
  std::string mime = printable(ascii::trim(ascii::take_field(type, ';')));
  if (mime.empty()) mime = "unk";
  return {std::string(member.url()), std::string(member.field("WARC-Date")),
          member.type() == "revisit" ? std::string(revisit_mime) : mime,
          member.block.empty() ? uint16_t{200} : response.status(),
          std::string(member.field("WARC-Payload-Digest"))};
}

void Summary::add_request(std::string_view block) {
  if (const HttpMessage request(block); request.first_word() == "POST")
    post_query = warc::post_query(request);
}

std::string Summary::lookup_url() const {
  if (!post_query) return url;
  std::string query = *post_query;
  // pywb reads a form's plus signs as spaces, but leaves those of base 64 alone.
  if (!query.starts_with("__wb_post_data=")) std::ranges::replace(query, '+', ' ');
  return fmt::format("{}{}__wb_method=POST{}{}", url, url.find('?') == npos ? '?' : '&',
                     query.empty() ? "" : "&", query);
}

std::string begin_line(const Summary& capture, Precision precision) {
  return surt_key(capture.lookup_url()) + line_after_key(capture, precision);
}

std::string end_line(uint64_t offset, uint64_t length, std::string_view file_name) {
  return fmt::format(R"(, "length": "{}", "offset": "{}", "filename": "{}"}})"
                     "\n",
                     length, offset, file_name);
}

std::string sorted(std::string_view lines) {
  std::vector<std::string_view> order;
  while (!lines.empty()) order.push_back(ascii::take_field(lines, '\n'));
  std::sort(order.begin(), order.end());
  return fmt::format("{}\n", fmt::join(order, "\n"));
}

std::optional<Entry> parse(std::string_view line) {
  std::string_view json = line;
  ascii::take_field(json, ' ');
  ascii::take_field(json, ' ');
  boost::json::error_code error;
  const boost::json::value fields = boost::json::parse(json, error);
  if (error || !fields.is_object()) return std::nullopt;
  const auto text = [&](const char* name) {
    const boost::json::value* value = fields.get_object().if_contains(name);
    return value != nullptr && value->is_string() ? std::string(value->get_string()) : std::string();
  };
  const auto number = [&](const char* name) {
    const std::string digits = text(name);
    uint64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  };
  Entry entry{{text("url"), "", text("mime"), number("status"), text("digest")},
              line,
              number("offset"),
              number("length")};
  if (text("method") == "POST") entry.post_query = text("requestBody");
  return entry.offset == 0 || entry.length == 0 ? std::nullopt : std::optional(std::move(entry));
}

bool describes(const Entry& entry, const Member& member, std::string_view file_name) {
  Summary capture = Summary::of(member);
  // A server can send several media types, and format version 1 chose among them in another way.
  if (member.type() == "response" &&
      (entry.mime == "unk" || printable(HttpMessage(member.block).head).find(entry.mime) != npos))
    capture.mime = entry.mime;
  capture.post_query = entry.post_query;
  const std::string_view key = entry.line.substr(0, entry.line.find(' '));
  return (key == surt_key(capture.lookup_url()) || key == version_1_key(capture.url)) &&
         std::string(entry.line.substr(key.size())) + '\n' ==
             line_after_key(capture, Precision::seconds) + end_line(member.offset, member.length, file_name);
}

}  // namespace weft::warc::cdxj
