#pragma once

#include "core/records.hpp"
#include "core/response.hpp"
#include "store/crawl_reader.hpp"
#include "store/warc/archive_scan.hpp"

namespace weft::reparse {

// The crawl's WARC files, as of the reader's commit.
std::vector<warc::ArchiveFile> list_archive(const CrawlReader& crawl);
// The same, but it throws UsageError, which says why, if there are none.
std::vector<warc::ArchiveFile> require_archive(const CrawlReader& crawl);

// Whether the member is the response whose payload the record describes. After revisits, that is the capture
// which they refer to.
bool holds_body_of(const warc::Member& member, const Page& page);

// Whether the member is what the record's content was read from: that response, or else a rendered DOM.
bool holds_source_of(const warc::Member& member, const Page& page);

// Reads the block of a response record as the fetcher read it from the wire. The body is then without chunk
// framing, and still in its content coding.
Response read_response(std::string_view block);

}  // namespace weft::reparse
