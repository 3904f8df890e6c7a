#include "store/warc/recorder.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <openssl/rand.h>

#include "core/error.hpp"
#include "core/outcome.hpp"
#include "core/route.hpp"
#include "store/warc/cdxj.hpp"
#include "store/warc/digest.hpp"

namespace weft::warc {
namespace {

constexpr int compression_level = 4;

// A version 4 UUID (RFC 9562 5.4).
std::string new_record_id() {
  std::array<uint8_t, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("can't get random bytes for a WARC record");
  bytes[6] = (bytes[6] & 0x0F) | 0x40;
  bytes[8] = (bytes[8] & 0x3F) | 0x80;
  std::string hex = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const size_t dash : {20, 16, 12, 8}) hex.insert(dash, 1, '-');
  return "<urn:uuid:" + hex + ">";
}

// WARC-Truncated describes the bytes on the wire. A body that arrived whole is not truncated, even if it
// passed its limit once decoded.
Truncation truncation_of(const Response& response) {
  if (response.body_capped) return Truncation::length;
  if (response.failure == Failure::timeout) return Truncation::time;
  if (response.failure == Failure::disconnected || response.unclean_close) return Truncation::disconnect;
  return response.failure != Failure::none || response.body_declined ? Truncation::unspecified
                                                                     : Truncation::none;
}

}  // namespace

Recorder::Recorder()
    : compressor_(libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor) {}

void Recorder::add_record(std::string_view type, std::string_view id, WallTime date, std::string_view fields,
                          std::string_view block, Buffer& out) {
  plain_.clear();
  plain_.append(fmt::format(
      "WARC/1.1\r\nWARC-Type: {}\r\nWARC-Record-ID: {}\r\nWARC-Date: {}\r\n{}WARC-Block-Digest: {}\r\n"
      "Content-Length: {}\r\n\r\n",
      type, id, to_rfc3339(date), fields, digest_of(block), block.size()));
  plain_.append(block);
  plain_.append("\r\n\r\n");
  const size_t room = libdeflate_gzip_compress_bound(compressor_.get(), plain_.size());
  char* const packed = packed_.prepare(room);
  out.append(
      {packed, libdeflate_gzip_compress(compressor_.get(), plain_.data(), plain_.size(), packed, room)});
}

Capture Recorder::capture(std::string_view page_url, const Response& response, Original original,
                          std::string_view dom) {
  const std::string_view url = without_route(page_url);
  const Truncation truncation = truncation_of(response);
  const bool not_modified = response.status == 304 && !original.payload_digest.empty();
  // WARC 1.1 5.9 and 6.3.2: the payload is the body without its chunk framing, in its content coding.
  Capture capture{.payload_digest =
                      not_modified ? std::string(original.payload_digest) : digest_of(response.body.view())};
  capture.revisit = not_modified || (response.status == 200 && truncation == Truncation::none &&
                                     capture.payload_digest == original.payload_digest);

  std::string shared = fmt::format("WARC-Target-URI: {}\r\n", url);
  if (response.address) shared += fmt::format("WARC-IP-Address: {}\r\n", response.address->str());
  std::string fields = shared + "Content-Type: application/http;msgtype=response\r\n";
  fields += fmt::format("WARC-Payload-Digest: {}\r\n", capture.payload_digest);
  std::string_view block = response.wire_response.view();
  if (capture.revisit) {
    block = block.substr(0, response.wire_head_bytes);
    fields += fmt::format(
        "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/{}\r\nWARC-Refers-To-Target-URI: {}\r\n"
        "WARC-Refers-To-Date: {}\r\n",
        not_modified ? "server-not-modified" : "identical-payload-digest", url, to_rfc3339(original.at));
  } else if (truncation != Truncation::none) {
    fields += fmt::format("WARC-Truncated: {}\r\n", name(truncation));
  }

  const std::string id = new_record_id();
  add_record(capture.revisit ? "revisit" : "response", id, response.started_at, fields, block,
             capture.members);
  capture.response_bytes = capture.members.size();
  if (!dom.empty()) {
    add_record(
        "conversion", new_record_id(), response.started_at,
        fmt::format("WARC-Target-URI: {}\r\nWARC-Refers-To: {}\r\nContent-Type: text/html;charset=utf-8\r\n",
                    page_url, id),
        dom, capture.members);
  }
  add_record("request", new_record_id(), response.started_at,
             fmt::format("{}WARC-Concurrent-To: {}\r\nContent-Type: application/http;msgtype=request\r\n",
                         shared, id),
             response.wire_request, capture.members);
  capture.index_entry =
      cdxj::begin_line(url, response.started_at, capture.revisit ? "warc/revisit" : response.content_type,
                       response.status, capture.payload_digest);
  return capture;
}

Buffer Recorder::warcinfo(std::string_view file_name, std::string_view fields) {
  Buffer member;
  add_record("warcinfo", new_record_id(), wall_now(),
             fmt::format("WARC-Filename: {}\r\nContent-Type: application/warc-fields\r\n", file_name), fields,
             member);
  return member;
}

}  // namespace weft::warc
