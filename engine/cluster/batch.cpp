#include "engine/cluster/batch.hpp"

#include <zstd.h>

#include <bit>
#include <cmath>

#include "core/wire.hpp"
#include "frontier/queue/url_lifecycle.hpp"

namespace weft::cluster {
namespace {

using wire::put_number;
using wire::put_text;

constexpr int compression_level = 1;
constexpr size_t most_batch_bytes = 1 << 30;

void require_canonical(const std::string& url) {
  if (parse_with_route(url) != url) throw wire::Malformed();
}

std::string take_url(wire::Reader& in) {
  std::string url(in.text());
  require_canonical(url);
  return url;
}

void put(Buffer& out, const message::Links& links) {
  Buffer chunk;
  QueueChunk::encode(std::nullopt, links.provenance, visit_of(links.offer), links.tier, links.entries, chunk);
  put_text(out, chunk.view());
  put_number(out, static_cast<uint64_t>(links.offer));
}

void take(wire::Reader& in, message::Links& links) {
  QueueChunk chunk = QueueChunk::decode(in.text());
  links = {std::move(chunk.provenance), in.below<Offer>(static_cast<uint64_t>(Offer::refetch) + 1),
           chunk.tier, std::move(chunk.entries)};
  if (!links.provenance.parent.empty()) require_canonical(links.provenance.parent);
  for (const QueueEntry& entry : links.entries) require_canonical(entry.url);
}

void put(Buffer& out, const Seed& seed) {
  put_text(out, seed.url);
  put_number(out, seed.scheme_guessed ? 1 : 0);
}

void take(wire::Reader& in, Seed& seed) { seed = {take_url(in), in.number() != 0}; }

void put(Buffer& out, const message::Root& root) { put_text(out, root.url); }
void take(wire::Reader& in, message::Root& root) { root.url = take_url(in); }

// `trusted` is not sent, because the receiver decides that from its own seeds.
void put(Buffer& out, const RobotsHop& hop) {
  put_text(out, hop.url);
  put_text(out, hop.for_origin + '/');
  put_number(out, hop.hops);
}

void take(wire::Reader& in, RobotsHop& hop) {
  hop = {take_url(in), take_url(in), in.below<uint8_t>(UINT8_MAX)};
  hop.for_origin.resize(UrlView(hop.for_origin).origin().size());
}

void put(Buffer& out, const RobotsHopResult& result) {
  put(out, result.hop);
  put_number(out, static_cast<uint64_t>(result.reply.kind));
  put_text(out, result.reply.text);
  put_number(out, static_cast<uint64_t>(result.reply.failure));
}

void take(wire::Reader& in, RobotsHopResult& result) {
  using Kind = RobotsReply::Kind;
  take(in, result.hop);
  result.reply = {in.below<Kind>(static_cast<uint64_t>(Kind::failure) + 1), std::string(in.text()),
                  in.below<Failure>(UINT8_MAX)};
  if (result.reply.kind == Kind::redirect) require_canonical(result.reply.text);
}

void put(Buffer&, message::NewWork) {}
void take(wire::Reader&, message::NewWork&) {}

void put(Buffer& out, message::BudgetRequest request) { put_number(out, request.pages_left); }
void take(wire::Reader& in, message::BudgetRequest& request) { request.pages_left = in.number(); }

void put(Buffer& out, message::BudgetGrant grant) { put_number(out, grant.pages); }
void take(wire::Reader& in, message::BudgetGrant& grant) { grant.pages = in.number(); }

// The second number is zero for a host that is its own registrable domain, which compresses well.
void put(Buffer& out, const Credit& credit) {
  out.append(wire::bytes_of(std::bit_cast<uint32_t>(credit.amount)));
  put_number(out, credit.hosts.size());
  for (const auto& [host, domain] : credit.hosts) wire::put_fixed64(out, host, host ^ domain);
}

void take(wire::Reader& in, Credit& credit) {
  credit.amount = in.fixed<float>();
  if (!std::isfinite(credit.amount) || credit.amount < 0) throw wire::Malformed();
  credit.hosts.resize(in.count());
  for (auto& [host, domain] : credit.hosts) {
    host = in.fixed<HostId>();
    domain = host ^ in.fixed<HostId>();
  }
}

template <size_t Kind = 0>
Message take_message(wire::Reader& in, uint64_t kind) {
  if constexpr (Kind == std::variant_size_v<Message>) {
    throw wire::Malformed();
  } else {
    if (kind != Kind) return take_message<Kind + 1>(in, kind);
    std::variant_alternative_t<Kind, Message> message;
    take(in, message);
    return message;
  }
}

}  // namespace

void encode(const Message& message, Buffer& out) {
  put_number(out, message.index());
  std::visit([&](const auto& body) { put(out, body); }, message);
}

std::string pack_batch(std::string_view encoded) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(encoded.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), encoded.data(), encoded.size());
  if (ZSTD_isError(size) != 0) throw Error(std::string("can't compress links: ") + ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

std::vector<Message> unpack_batch(std::string_view packed) {
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());  // Errors are huge values.
  Buffer encoded;
  if (size > most_batch_bytes ||
      ZSTD_decompress(encoded.prepare(size), size, packed.data(), packed.size()) != size)
    throw wire::Malformed();
  encoded.commit(size);
  std::vector<Message> messages;
  for (wire::Reader in(encoded.view()); !in.done();) messages.push_back(take_message(in, in.number()));
  return messages;
}

}  // namespace weft::cluster
