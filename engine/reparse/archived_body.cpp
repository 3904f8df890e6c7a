#include "engine/reparse/archived_body.hpp"

#include <fmt/core.h>

#include "core/route.hpp"
#include "core/text.hpp"
#include "core/tracking.hpp"
#include "engine/reparse/archived_response.hpp"
#include "frontier/rules/redirect.hpp"
#include "parser/content_coding.hpp"
#include "store/warc/capture_search.hpp"
#include "store/warc/member_reader.hpp"

namespace weft::reparse {
namespace {

// A body that the crawl did not decode whole may be a compression bomb.
constexpr size_t most_decoded_bytes = 256 << 20;

// A response from the archive, with what its WARC record and the crawl's record add.
struct FoundResponse {
  std::string url;
  Response response;
  std::string truncation;  // WARC-Truncated.
  uint64_t decoded_bytes = 0;
};

class ResponseFinder {
 public:
  explicit ResponseFinder(const std::filesystem::path& directory)
      : crawl_(directory), files_(require_archive(crawl_)) {}

  // Tries each URL that the crawl may have fetched for this one.
  FoundResponse find(const Seed& typed) {
    std::vector<std::string> urls = {typed.url};
    if (const auto clean = without_tracking(typed.url)) urls.push_back(*clean);
    for (size_t i = 0, secure = urls.size(); typed.scheme_guessed && i < secure; ++i)
      urls.push_back(with_plain_scheme(urls[i]));
    why_not_ = fmt::format("the crawl has not fetched it. See `weft why {} {}`",
                           shell_quoted(crawl_.directory().string()), shell_quoted(typed.url));
    for (const std::string& url : urls) {
      if (auto found = find_exactly(url)) return std::move(*found);
    }
    throw Error(fmt::format("{} is not in the archive: {}", typed.url, why_not_));
  }

 private:
  // Sitemaps, and the front pages of a walk, have records that can't be found by their URLs.
  std::optional<FoundResponse> find_exactly(const std::string& url) {
    std::optional<FoundResponse> found;
    const bool has_record = crawl_.find(url, [&](const Record& record) { found = find_for(record); });
    return has_record ? std::move(found) : read_last(url, nullptr);
  }

  std::optional<FoundResponse> find_for(const Record& record) {
    const Page& page = record.page;
    if (record.kind == RecordKind::skipped) {
      why_not_ =
          fmt::format("it was skipped as `{}` ({})", name(record.skipped.reason), record.skipped.detail);
    } else if (page.status == 0) {
      why_not_ = fmt::format("it gave no answer ({})", page.error);
    } else if (page.archive_digest.empty()) {
      why_not_ = "it was fetched without store.warc";
    } else {
      why_not_ = "its WARC file has been moved away, or is damaged. `weft verify` names any damage";
      return read_last(page.url, &page);
    }
    return std::nullopt;
  }

  // With a record, only its own capture will do.
  std::optional<FoundResponse> read_last(std::string_view url, const Page* page) const {
    const std::vector<warc::CapturePlace> places = warc::find_responses(files_, without_route(url));
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
      warc::MemberReader reader(place->warc, UINT64_MAX);
      const auto member = reader.read(place->offset);
      if (!member || (page != nullptr && !holds_body_of(*member, *page))) continue;
      return FoundResponse{std::string(url), read_response(member->block),
                           std::string(member->field("WARC-Truncated")),
                           page != nullptr ? page->bytes.value_or(0) : 0};
    }
    return std::nullopt;
  }

  CrawlReader crawl_;
  std::vector<warc::ArchiveFile> files_;
  std::string why_not_;
};

ArchivedBody decode_found(const FoundResponse& found) {
  const Response& response = found.response;
  ContentDecoder decoder;
  const DecodedBody decoded = decoder.decode(response.body.view(), response.content_encoding,
                                             std::max<size_t>(found.decoded_bytes, most_decoded_bytes));
  if (decoded.state == DecodedBody::State::undecodable) {
    throw Error(fmt::format("the body of {} can't be decoded from its content coding, {}", found.url,
                            response.content_encoding));
  }
  ArchivedBody body{found.url, response.content_type, std::string(decoded.bytes)};
  if (response.status / 100 != 2) body.notes.push_back(fmt::format("it answered {}", response.status));
  if (!found.truncation.empty()) {
    body.notes.push_back(fmt::format("the body was cut short when it was fetched ({})", found.truncation));
  } else if (decoded.state != DecodedBody::State::whole) {
    body.notes.emplace_back(decoded.state == DecodedBody::State::damaged
                                ? "the content coding is damaged, so this is only the body's start"
                                : "the body is too large to decode, so this is only its start");
  }
  return body;
}

}  // namespace

ArchivedBody read_archived_body(const std::filesystem::path& directory, const Seed& typed) {
  ResponseFinder finder(directory);
  FoundResponse found = finder.find(typed);
  const std::string first = found.url;
  for (size_t hops = 0; found.response.status / 100 == 3; ++hops) {
    const auto target = redirect_target(found.response, found.url);
    if (!target) break;
    if (hops == most_redirects) throw Error(fmt::format("{} redirects in a loop", first));
    try {
      found = finder.find({target->str()});
    } catch (const Error& error) {
      throw Error(fmt::format("{} redirects, and {}", first, error.what()));
    }
  }
  ArchivedBody body = decode_found(found);
  if (found.url != first) body.notes.insert(body.notes.begin(), "it redirects to " + found.url);
  return body;
}

}  // namespace weft::reparse
