#include "engine/reparse/archived_response.hpp"

#include <fmt/core.h>

#include "core/route.hpp"
#include "core/text.hpp"
#include "engine/net/http/response_reader.hpp"
#include "store/db/checkpoint.hpp"
#include "store/directory.hpp"

namespace weft::reparse {

std::vector<warc::ArchiveFile> list_archive(const CrawlReader& crawl) {
  std::optional<warc::ArchiveState> state;
  if (const auto checkpoint = crawl.checkpoint())
    state = {checkpoint->crawl_id, warc::Progress::decode(crawl.meta_value(meta_key::archive))};
  return warc::list_archives(CrawlDirectory(crawl.directory()).warc(), state);
}

std::vector<warc::ArchiveFile> require_archive(const CrawlReader& crawl) {
  std::vector<warc::ArchiveFile> files = list_archive(crawl);
  if (!files.empty()) return files;
  const CrawlDirectory directory(crawl.directory());
  const std::string name = directory.root().string();
  if (warc::Progress::decode(crawl.meta_value(meta_key::archive)).file > 0) {
    throw UsageError(
        fmt::format("{} has no archive now, since its WARC files have been moved away. Put them back in {}",
                    name, directory.warc().string()));
  }
  throw UsageError(
      fmt::format("{} has no archive, since only a crawl with --warc (store.warc) keeps bodies. To make one: "
                  "weft recrawl {} --warc",
                  name, shell_quoted(name)));
}

bool holds_body_of(const warc::Member& member, const Page& page) {
  return member.type() == "response" && member.url() == without_route(page.url) &&
         member.field("WARC-Payload-Digest") == page.archive_digest &&
         member.field("WARC-Date") == to_rfc3339(page.archived_at);
}

bool holds_source_of(const warc::Member& member, const Page& page) {
  return page.rendered ? member.type() == "conversion" && hash128(member.block) == page.content_hash
                       : holds_body_of(member, page);
}

Response read_response(std::string_view block) {
  const Request request{.max_body_bytes = block.size()};
  Response response;
  net::ResponseReader reader(request, response);
  reader.feed(block);
  reader.finish(true);
  return response;
}

}  // namespace weft::reparse
