#include "engine/page_maker.hpp"

#include <fmt/core.h>

#include "core/route.hpp"
#include "core/special_urls.hpp"
#include "core/text.hpp"
#include "engine/requests.hpp"
#include "frontier/health/blame.hpp"
#include "frontier/rules/decoy.hpp"
#include "frontier/rules/redirect.hpp"
#include "frontier/rules/revisit.hpp"
#include "parser/sitemap.hpp"
#include "parser/sitemap_dates.hpp"
#include "store/log/record_codec.hpp"

namespace weft {
namespace {

using Reading = BodyReader::Reading;

constexpr size_t most_results = 256;
constexpr size_t most_captured_bytes = 1 << 20;

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return static_cast<uint8_t>(c) < 0x80; });
}

// Empties `content`, but keeps the memory of its longest list.
void reset(Content& content) {
  std::vector<Link> links = std::move(content.links);
  links.clear();
  content = {.links = std::move(links)};
}

}  // namespace

PageMaker::PageMaker(const Pipeline& pipeline, std::function<bool()> is_cancelled)
    : settings_(pipeline.settings),
      rules_(pipeline.rules),
      extraction_(pipeline.extraction),
      pass_(pipeline.pass),
      reader_(settings_, std::move(is_cancelled)),
      render_stage_(settings_, pipeline.renderer, reader_),
      filter_(pipeline.rules, &pipeline.known) {
  if (settings_.store.warc) recorder_.emplace();
}

// A PDF can take seconds, so results don't wait for a block to fill with them.
bool PageMaker::full() const {
  return block_.full() || results_.size() >= most_results || captured_bytes_ >= most_captured_bytes ||
         (reading_ == Reading::pdf && !empty());
}

Parsed PageMaker::take() {
  captured_bytes_ = 0;
  return {block_.finish(), std::exchange(results_, {}), std::exchange(captures_, {})};
}

void PageMaker::add(Fetched fetched) {
  const FetchJob& job = fetched.job;
  const Response& response = fetched.response;
  read_head(job, response);
  const std::string_view body = response.status / 100 == 2 ? read_body(job, response) : std::string_view();
  if (reading_ == Reading::cancelled) return;
  const bool may_render = reading_ == Reading::html && extraction_.is_subject(page_);
  if (may_render && !fetched.rendering && render_stage_.hand_over(fetched, page_)) return;
  if (fetched.rendering) read_rendering(fetched, body);
  if (response.status / 100 == 3) read_redirect(job, response);
  reader_.read_headers(response, page_);
  FetchResult result = describe(job, response);
  result.is_empty_shell = may_render && render_stage_.is_empty_shell(fetched, page_);
  reader_.drop_unstored_text(page_);
  if (recorder_ && response.status != 0 && !result.withdrawn) archive(fetched);

  const auto& previous = job.provenance->previous;
  page_.change = change_of(page_, result.extraction, previous);
  result.tally = Tally::of(page_, kind_);
  if (result.withdrawn) {
    if (page_.outcome == Outcome::redirect) result.links = find_urls(job, response);
  } else if (page_.change == Change::unreachable || (previous && previous->good && page_.status == 304)) {
    result.carried = {
        page_.fetched_at, page_.content.noindex, page_.outcome, page_.status,
        page_.error.empty() ? fmt::format("status {}", page_.status) : std::string(page_.error)};
  } else {
    if (job.visit == Visit::refetch) {
      encode_record(page_, kind_, result.refetched);
      captured_bytes_ += result.refetched.size();
    } else {
      block_.add(page_, kind_);
    }
    result.links = find_urls(job, response);
  }
  result.job = std::move(fetched.job);
  results_.push_back(std::move(result));
}

// What the frontier learns from the page in hand, apart from its record and its links.
FetchResult PageMaker::describe(const FetchJob& job, const Response& response) {
  FetchResult result{.bytes = page_.bytes.value_or(0), .asked_at = response.started_at};
  const bool is_redirect = page_.outcome == Outcome::redirect;
  const bool found_nothing = job.purpose == Purpose::sitemap
                                 ? page_.content.links.empty() && child_sitemaps_.empty()
                                 : !is_answer_to_decoy(page_) || !is_good(page_.outcome);
  result.withdrawn = job.provenance->url_guessed && found_nothing;
  if (settings_.scope.cut_traps && kind_ == RecordKind::page && !is_folder_url(job.url))
    result.value = value_of(page_, reading_ == Reading::html);
  result.extraction = extraction_.extraction_of(page_);
  result.extracted = tally_extraction(page_);
  if (is_redirect) result.redirect_to = page_.redirect_to;
  if (response.cookies_offered &&
      (is_redirect || std::ranges::count(page_.content.links, LinkTag::meta, &Link::tag) > 0))
    result.passed_gate_at =
        response.started_at + std::chrono::ceil<std::chrono::milliseconds>(response.elapsed);
  return result;
}

void PageMaker::read_head(const FetchJob& job, const Response& response) {
  kept_.clear();
  child_sitemaps_.clear();
  reading_ = Reading::nothing;
  kind_ = job.purpose == Purpose::sitemap ? RecordKind::sitemap : RecordKind::page;
  const auto as_text = [&](std::string_view bytes) {
    return is_ascii(bytes) ? bytes : keep(to_valid_utf8(bytes));
  };
  reset(page_.content);
  page_ = {.url = job.url,
           .purpose = job.purpose,
           .outcome = response.status >= 300 ? Outcome::http_error : outcome_of(response.failure),
           .error = as_text(response.error),
           .status = response.status,
           .fetched_at = response.started_at,
           .elapsed_ms =
               static_cast<uint32_t>(std::chrono::round<std::chrono::milliseconds>(response.elapsed).count()),
           .depth = job.provenance->depth,
           .parent = job.provenance->parent,
           .content_type = as_text(response.content_type),
           .etag = response.etag,
           .last_modified = response.last_modified,
           .pass = pass_,
           .requisites_sought = settings_.scope.requisites,
           .content = std::move(page_.content)};
  if (const Embedding& embedding = job.provenance->embedding; embedding.nesting > 0)
    page_.embedding = keep(embedding.encode());
}

void PageMaker::read_redirect(const FetchJob& job, const Response& response) {
  const auto target = redirect_target(response, job.url);
  if (!target) {
    if (!response.location.empty()) page_.error = "it redirects to no valid http or https URL";
    return;
  }
  // A redirect that names no fragment keeps the one that was asked for (RFC 9110 10.2.2).
  const std::string route = route_in(has_route(response.location) ? response.location : job.url);
  follow_redirect(job, response, settings_.render.is_on() ? target->str() + route : target->str());
}

void PageMaker::follow_redirect(const FetchJob& job, const Response& response, std::string target) {
  page_.redirect_to = keep(std::move(target));
  page_.error = redirect_loop(job.url, page_.redirect_to, *job.provenance,
                              brings_cookies(response, job.url, *job.provenance));
  page_.outcome = page_.error.empty() ? Outcome::redirect : Outcome::redirect_loop;
}

// Returns the decoded body, which lasts until the next one.
std::string_view PageMaker::read_body(const FetchJob& job, const Response& response) {
  if (response.body_declined) return {};
  if (response.failure != Failure::none) {
    page_.truncation = response.failure == Failure::timeout ? Truncation::time : Truncation::disconnect;
  }
  const size_t limit = body_limit(job, settings_);
  const DecodedBody body = decoder_.decode(response.body.view(), response.content_encoding, limit);
  if (response.body_capped || body.state == DecodedBody::State::too_large) {
    cut_short(page_, Outcome::too_large, Truncation::length,
              keep(fmt::format("the body is over {} bytes", limit)));
  } else if (body.state == DecodedBody::State::undecodable) {
    cut_short(page_, Outcome::decode_error, Truncation::none, "the content coding can't be undone");
    return {};
  } else if (body.state == DecodedBody::State::damaged) {
    cut_short(page_, Outcome::ok, Truncation::unspecified, "the content coding is damaged");
  } else if (response.unclean_close) {
    cut_short(page_, Outcome::ok, Truncation::disconnect, "the connection ended without close_notify");
  }
  page_.bytes = body.bytes.size();
  page_.content_hash = hash128(body.bytes);
  if (job.purpose == Purpose::link_check) return body.bytes;

  const Url url = Url::parse(job.url).value();
  if (may_be_sitemap(job) && read_sitemap(body.bytes, url)) return body.bytes;
  if (job.purpose == Purpose::sitemap) {
    cut_short(page_, Outcome::decode_error, Truncation::none, "it is not a sitemap");
  } else {
    reading_ = reader_.read(body.bytes, url, page_, extraction_.is_subject(page_));
  }
  return body.bytes;
}

void PageMaker::read_rendering(const Fetched& fetched, std::string_view body) {
  render_stage_.apply(fetched, body, Url::parse(fetched.job.url).value(), page_);
  if (const std::string& target = fetched.rendering->redirect_to; !target.empty())
    follow_redirect(fetched.job, fetched.response, target);
}

bool PageMaker::read_sitemap(std::string_view body, const Url& url) {
  auto sitemap = parse_sitemap(body, url, page_.content_type, settings_.render.is_on());
  if (!sitemap) return false;
  kind_ = RecordKind::sitemap;
  for (std::string& listed : sitemap->pages) page_.content.links.push_back({.url = keep(std::move(listed))});
  page_.lastmods = keep(encode_lastmods(sitemap->lastmods));
  child_sitemaps_ = std::move(sitemap->sitemaps);
  if (!sitemap->problem.empty())
    cut_short(page_, Outcome::ok, Truncation::unspecified, keep(to_valid_utf8(sitemap->problem)));
  return true;
}

void PageMaker::archive(const Fetched& fetched) {
  const FetchJob& job = fetched.job;
  const Response& response = fetched.response;
  const auto& previous = job.provenance->previous;
  const auto original =
      previous ? warc::Original{previous->archive_digest, previous->archived_at} : warc::Original();
  const warc::Capture& capture = captures_.emplace_back(recorder_->capture(
      job.url, response, original, page_.rendered ? *fetched.rendering->dom : std::string_view()));
  captured_bytes_ += capture.members.size();
  page_.archive_digest = keep(capture.payload_digest);
  page_.archived_at = capture.revisit ? original.at : response.started_at;
}

std::vector<LinkBatch> PageMaker::find_urls(const FetchJob& job, const Response& response) {
  std::vector<LinkBatch> all;
  if (kind_ == RecordKind::sitemap && page_.outcome != Outcome::redirect) {
    all.push_back(filter_.listed_pages(page_));
    all.push_back(filter_.listed_sitemaps(child_sitemaps_, page_.url, page_.depth + 1));
  } else {
    all = filter_.links_of_page(page_, *job.provenance, brings_cookies(response, job.url, *job.provenance));
    if (settings_.scope.check_links) all.push_back(decoy_beside(page_, rules_));
    // A page may show its content for a while before a script moves on.
    if (page_.rendered && page_.outcome == Outcome::redirect)
      std::ranges::move(filter_.ordinary_links(page_, *job.provenance), std::back_inserter(all));
  }
  std::erase_if(all, [](const LinkBatch& batch) { return batch.candidates.empty(); });
  return all;
}

}  // namespace weft
