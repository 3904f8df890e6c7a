#pragma once

#include "frontier/rules/extraction_rules.hpp"
#include "parser/body_reader.hpp"
#include "parser/content_coding.hpp"
#include "store/record.hpp"

namespace weft::reparse {

// One page on its way through a reparse.
struct PageTask {
  enum class Result : uint8_t { not_read, body_differs, same, changed };

  RecordId id = 0;
  std::string record;    // The page's current record, encoded.
  std::string response;  // The block of the WARC record that holds its body.

  // A Rereader fills in the rest.
  Result result = Result::not_read;
  Buffer new_record;  // Only if the result is `changed`.
  Extraction extraction;
};

// Makes a page's record again from its archived body. Only the content changes, with any problem that reading
// it gave; what the record says of the fetch stays. Each thread owns one.
class Rereader {
 public:
  Rereader(const Settings& settings, const ExtractionRules& rules, std::function<bool()> is_cancelled)
      : rules_(rules), reader_(settings, std::move(is_cancelled)) {}

  void reread(PageTask& task);

 private:
  bool reread_response(PageTask& task, Page& page);

  const ExtractionRules& rules_;
  Response response_;
  ContentDecoder decoder_;
  BodyReader reader_;
};

}  // namespace weft::reparse
