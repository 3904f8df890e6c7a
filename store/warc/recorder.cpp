#include "store/warc/recorder.hpp"

#include <fmt/format.h>
#include <openssl/rand.h>

#include "core/error.hpp"
#include "core/outcome.hpp"
#include "core/route.hpp"
#include "store/warc/cdxj.hpp"
#include "store/warc/digest.hpp"
#include "store/warc/http_message.hpp"

namespace weft::warc {
namespace {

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

// A revisit has an empty block (WARC 1.1 6.7), so replay tools take the original's head with its payload.
// They would replay the head of a 304 as a 304.
std::string revisit_fields(std::string_view url, WallTime original_at, bool not_modified) {
  return fmt::format(
      "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/{}\r\nWARC-Refers-To-Target-URI: {}\r\n"
      "WARC-Refers-To-Date: {}\r\n{}",
      not_modified ? "server-not-modified" : "identical-payload-digest", url, to_rfc3339(original_at),
      not_modified ? "" : "WARC-Truncated: length\r\n");
}

}  // namespace

void Recorder::add_record(std::string_view type, std::string_view id, std::string_view date,
                          std::string_view fields, std::string_view block, Buffer& out) {
  plain_.clear();
  plain_.append(fmt::format(
      "WARC/1.1\r\nWARC-Type: {}\r\nWARC-Record-ID: {}\r\nWARC-Date: {}\r\n{}WARC-Block-Digest: {}\r\n"
      "Content-Length: {}\r\n\r\n",
      type, id, date, fields, digest_of(block), block.size()));
  plain_.append(block);
  plain_.append("\r\n\r\n");
  out.append(gzip_.compress(plain_.view()));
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
  std::string fields = fmt::format("{}WARC-Payload-Digest: {}\r\n", shared, capture.payload_digest);
  block_.clear();
  if (capture.revisit) {
    fields += revisit_fields(url, original.at, not_modified);
  } else {
    fields += "Content-Type: application/http;msgtype=response\r\n";
    if (truncation != Truncation::none) fields += fmt::format("WARC-Truncated: {}\r\n", name(truncation));
    block_.append(head_of_unframed_body(response.wire_head));
    block_.append(response.body.view());
  }

  const std::string id = new_record_id();
  const std::string date = to_rfc3339(response.started_at);
  add_record(capture.revisit ? "revisit" : "response", id, date, fields, block_.view(), capture.members);
  capture.response_bytes = capture.members.size();
  const std::string_view head = plain_.view().substr(0, plain_.view().find("\r\n\r\n"));
  cdxj::Summary summary = cdxj::Summary::of({.head = head, .block = block_.view()});
  summary.add_request(response.wire_request);
  capture.index_entry = cdxj::begin_line(summary);
  if (!dom.empty()) {
    add_record(
        "conversion", new_record_id(), date,
        fmt::format("WARC-Target-URI: {}\r\nWARC-Refers-To: {}\r\nContent-Type: text/html;charset=utf-8\r\n",
                    page_url, id),
        dom, capture.members);
  }
  add_record("request", new_record_id(), date,
             fmt::format("{}WARC-Concurrent-To: {}\r\nContent-Type: application/http;msgtype=request\r\n",
                         shared, id),
             response.wire_request, capture.members);
  return capture;
}

Buffer Recorder::restate(const Member& member, std::string_view block, std::string_view payload_digest) {
  std::string fields = fmt::format("WARC-Payload-Digest: {}\r\n", payload_digest);
  for (const char* name : {"WARC-Target-URI", "WARC-IP-Address", "WARC-Profile", "WARC-Refers-To-Target-URI",
                           "WARC-Refers-To-Date", "WARC-Truncated"}) {
    if (!member.field(name).empty()) fields += fmt::format("{}: {}\r\n", name, member.field(name));
  }
  if (!block.empty()) fields += "Content-Type: application/http;msgtype=response\r\n";
  Buffer record;
  add_record(member.type(), new_record_id(), member.field("WARC-Date"), fields, block, record);
  return record;
}

Buffer Recorder::warcinfo(std::string_view file_name, std::string_view fields) {
  Buffer member;
  add_record("warcinfo", new_record_id(), to_rfc3339(wall_now()),
             fmt::format("WARC-Filename: {}\r\nContent-Type: application/warc-fields\r\n", file_name), fields,
             member);
  return member;
}

}  // namespace weft::warc
