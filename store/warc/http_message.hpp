#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The HTTP messages inside WARC records, whose heads are as sloppy as servers make them.
namespace weft::warc {

struct HttpMessage {
  explicit HttpMessage(std::string_view block);

  // A request's method.
  std::string_view first_word() const;
  uint16_t status() const;
  // The last value of a header, or empty.
  std::string_view field(std::string_view name) const;

  std::string_view head;  // With the empty line that ends it.
  std::string_view body;
};

// The head with CRLF line ends, and with "X-Archive-Orig-" before the names of the headers that `names`
// lists. That is how archives keep a header that is no longer true of the stored body.
std::string with_fields_set_aside(std::string_view head, std::string_view names);

// The head to store before a body that has no chunk framing. Readers disagree on whether a payload's digest
// covers that framing, and replay tools mix up payloads that differ only in it, so it is never stored.
std::string head_of_unframed_body(std::string_view head);

}  // namespace weft::warc
