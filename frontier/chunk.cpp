#include "frontier/chunk.hpp"

#include "store/io/wire.hpp"

namespace weft {
namespace {

using wire::put_number;

enum Flag : uint8_t { scheme_guessed = 1, repeat = 2, fresh_cookies = 4, has_earlier = 8 };

void put_route(Buffer& out, const Route& route) {
  wire::put_text(out, route.parent);
  put_number(out, route.depth);
  put_number(out, (route.scheme_guessed ? scheme_guessed : 0) | (route.repeat ? repeat : 0) |
                      (route.fresh_cookies ? fresh_cookies : 0) | (route.earlier ? has_earlier : 0));
  put_number(out, route.echo.body);
  put_number(out, route.echo.menu);
  put_number(out, route.echo.words);
  put_number(out, route.echo.weight);
  put_number(out, route.redirects.size());
  for (const uint32_t hop : route.redirects) put_number(out, hop);
  if (!route.earlier) return;
  wire::put_text(out, route.earlier->etag);
  wire::put_text(out, route.earlier->last_modified);
  wire::put_text(out, route.earlier->archive_digest);
  wire::put_time(out, route.earlier->archived_at);
  put_number(out, route.earlier->digest);
  for (const bool fact :
       {route.earlier->good, route.earlier->hashed, route.earlier->noindex, route.earlier->requisites_sought})
    put_number(out, fact ? 1 : 0);
  put_number(out, static_cast<uint64_t>(route.earlier->if_still_failing));
}

Route take_route(wire::Reader& in) {
  Route route{std::string(in.text()), static_cast<uint16_t>(in.number())};
  const uint64_t flags = in.number();
  route.scheme_guessed = (flags & scheme_guessed) != 0;
  route.repeat = (flags & repeat) != 0;
  route.fresh_cookies = (flags & fresh_cookies) != 0;
  route.echo = {static_cast<uint32_t>(in.number()), static_cast<uint32_t>(in.number()),
                static_cast<uint32_t>(in.number()), static_cast<uint8_t>(in.number())};
  route.redirects.resize(in.count());
  for (uint32_t& hop : route.redirects) hop = static_cast<uint32_t>(in.number());
  if ((flags & has_earlier) != 0) {
    route.earlier = {std::string(in.text()),
                     std::string(in.text()),
                     std::string(in.text()),
                     in.time(),
                     in.number(),
                     in.number() != 0,
                     in.number() != 0,
                     in.number() != 0,
                     in.number() != 0,
                     in.below<Change>(change_names.size())};
  }
  return route;
}

}  // namespace

void Chunk::encode(std::optional<LogPosition> previous, const Route& route,
                   std::span<const QueueEntry> entries, Buffer& out) {
  put_number(out, previous ? *previous + 1 : 0);
  put_route(out, route);
  std::string_view last = route.parent;
  for (const QueueEntry& entry : entries) {
    wire::put_difference(out, entry.url, std::exchange(last, entry.url));
    put_number(out, entry.ticket << 3 | static_cast<unsigned>(entry.purpose));
  }
}

Chunk Chunk::decode(std::string_view bytes) {
  wire::Reader in(bytes);
  Chunk chunk;
  if (const uint64_t previous = in.number(); previous != 0) chunk.previous = previous - 1;
  chunk.route = take_route(in);
  while (!in.done()) {
    std::string url = in.difference(chunk.entries.empty() ? chunk.route.parent : chunk.entries.back().url);
    const uint64_t bits = in.number();
    chunk.entries.push_back(
        {std::move(url), static_cast<Purpose>(bits & 7), static_cast<uint8_t>(bits >> 3)});
  }
  return chunk;
}

}  // namespace weft
