#include "store/warc/http_message.hpp"

#include <charconv>

#include "core/ascii.hpp"

namespace weft::warc {
namespace {

std::string_view take_head_line(std::string_view& rest) {
  const std::string_view line = ascii::take_field(rest, '\n');
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

std::string_view name_in(std::string_view line) {
  return line.empty() || ascii::is_space(line.front()) ? "" : ascii::trim(line.substr(0, line.find(':')));
}

}  // namespace

HttpMessage::HttpMessage(std::string_view block) : body(block) {
  while (!take_head_line(body).empty()) continue;
  head = block.substr(0, block.size() - body.size());
}

std::string_view HttpMessage::first_word() const { return head.substr(0, head.find_first_of(" \t")); }

uint16_t HttpMessage::status() const {
  const std::string_view digits = ascii::trim(head.substr(first_word().size()));
  uint16_t status = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), status);
  return status;
}

std::string_view HttpMessage::field(std::string_view name) const {
  std::string_view value;
  for (std::string_view rest = head; !rest.empty();) {
    std::string_view line = take_head_line(rest);
    if (!ascii::iequals(name_in(line), name)) continue;
    ascii::take_field(line, ':');
    if (!ascii::trim(line).empty()) value = ascii::trim(line);
  }
  return value;
}

std::string with_fields_set_aside(std::string_view head, std::string_view names) {
  std::string result;
  while (!head.empty()) {
    const std::string_view line = take_head_line(head);
    if (!name_in(line).empty() && ascii::has_token(names, name_in(line))) result += "X-Archive-Orig-";
    result.append(line).append("\r\n");
  }
  return result;
}

std::string head_of_unframed_body(std::string_view head) {
  std::string_view codings = HttpMessage(head).field("transfer-encoding");
  if (codings.empty()) return with_fields_set_aside(head, "");
  std::string result = with_fields_set_aside(head, "transfer-encoding content-length");
  // The body is still in any other transfer coding, which readers only know as a content coding.
  while (!codings.empty()) {
    const std::string coding(ascii::trim(ascii::take_field(codings, ',')));
    if (ascii::has_token("gzip x-gzip deflate", coding))
      result.insert(result.size() - 2, "Content-Encoding: " + coding + "\r\n");
  }
  return result;
}

}  // namespace weft::warc
