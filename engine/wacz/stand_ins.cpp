#include "engine/wacz/stand_ins.hpp"

#include "engine/reparse/archived_response.hpp"
#include "store/warc/digest.hpp"
#include "store/warc/http_message.hpp"

namespace weft::wacz {
namespace {

constexpr std::string_view stand_ins_name = "stand-ins.warc.gz";
// The body may be a compression bomb.
constexpr size_t most_stand_in_bytes = 64 << 20;

}  // namespace

StandIns::StandIns(Package& package) : file_(package, "archive/" + std::string(stand_ins_name)) {
  digests_.execute("CREATE TABLE digests (coded TEXT PRIMARY KEY, decoded TEXT) WITHOUT ROWID");
  put_digest_ = digests_.prepare("REPLACE INTO digests VALUES (?, ?)");
  get_digest_ = digests_.prepare("SELECT decoded FROM digests WHERE coded = ?");
}

std::optional<PlacedCapture> StandIns::replace(const warc::Member& member) {
  return member.type() == "response" ? replace_response(member) : replace_revisit(member);
}

std::optional<PlacedCapture> StandIns::replace_revisit(const warc::Member& member) {
  const std::string_view digest = member.field("WARC-Payload-Digest");
  if (get_digest_->with(digest).next()) return add(member, "", get_digest_->bytes(0));
  return member.block.empty() ? std::nullopt : std::optional(add(member, "", digest));
}

std::optional<PlacedCapture> StandIns::replace_response(const warc::Member& member) {
  const std::string_view head = warc::HttpMessage(member.block).head;
  const std::string coding = reparse::read_response(head).content_encoding;
  if (coding.empty() || coding == "identity" || coding == "gzip" || coding == "br") return std::nullopt;
  const Response response = reparse::read_response(member.block);
  const DecodedBody body = decoder_.decode(response.body.view(), coding, most_stand_in_bytes);
  if (body.state == DecodedBody::State::undecodable || body.state == DecodedBody::State::too_large)
    return std::nullopt;
  const std::string plain_head =
      warc::with_fields_set_aside(head, "content-encoding content-length transfer-encoding");
  const std::string digest = warc::digest_of(body.bytes);
  put_digest_->run(member.field("WARC-Payload-Digest"), digest);
  return add(member, plain_head + std::string(body.bytes), digest);
}

PlacedCapture StandIns::add(const warc::Member& member, std::string_view block,
                            std::string_view payload_digest) {
  if (file_.size() == 0) {
    file_.write(
        recorder_.warcinfo(stand_ins_name, "description: Records of the other files, restated for replay\r\n")
            .view());
  }
  const Buffer record = recorder_.restate(member, block, payload_digest);
  PlacedCapture capture =
      PlacedCapture::of({file_.size(), record.size(), member.head, block}, std::string(stand_ins_name));
  capture.summary.digest = payload_digest;
  file_.write(record.view());
  return capture;
}

}  // namespace weft::wacz
