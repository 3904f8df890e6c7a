#pragma once

#include "core/response.hpp"
#include "store/warc/gzip.hpp"
#include "store/warc/member.hpp"

namespace weft::warc {

// One exchange, ready to be appended to any WARC file.
struct Capture {
  Buffer members;  // The response or revisit record, any rendered DOM, then the request: a gzip member each.
  size_t response_bytes = 0;  // The length of the first member.
  std::string index_entry;    // Its CDXJ line, up to the fields that say where it lies.
  std::string payload_digest;
  bool revisit = false;
};

// The last capture of a URL that holds a payload.
struct Original {
  std::string_view payload_digest;  // Empty if there is none.
  WallTime at;
};

// Makes WARC 1.1 records. Each thread owns one, so that digests and compression are spread over the cores.
class Recorder {
 public:
  // The response must have kept its wire head. One that repeats `original` becomes a revisit record. A
  // page's rendered `dom` becomes a conversion record, which alone names any route of the URL.
  Capture capture(std::string_view page_url, const Response& response, Original original,
                  std::string_view dom = {});
  Buffer warcinfo(std::string_view file_name, std::string_view fields);
  // A new record that says what a response or revisit says, but has another block.
  Buffer restate(const Member& member, std::string_view block, std::string_view payload_digest);

 private:
  // `fields` are header lines; those that every record has are added.
  void add_record(std::string_view type, std::string_view id, std::string_view date, std::string_view fields,
                  std::string_view block, Buffer& out);

  Gzip gzip_;
  Buffer block_;
  Buffer plain_;
};

}  // namespace weft::warc
