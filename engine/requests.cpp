#include "engine/requests.hpp"

#include "core/ascii.hpp"
#include "core/route.hpp"
#include "core/special_urls.hpp"
#include "parser/media_type.hpp"
#include "parser/robots.hpp"
#include "parser/sitemap.hpp"

namespace weft {
namespace {

enum class WantedBodies {
  nothing,
  markup,
  markup_and_styles,
  markup_styles_and_scripts,
  markup_and_lists,
  markup_and_packed_lists,
  everything
};

bool named_like_sitemap(std::string_view url) {
  const std::string path = ascii::lowered(UrlView(url).path());
  return path.find("sitemap") != std::string::npos || path.ends_with(".xml") || path.ends_with(".txt") ||
         (path.ends_with(".gz") && !path.ends_with(".tar.gz"));
}

// Whether the URL's extension leaves its type open, as /map and /feed.php do, and /backup.tgz does not.
bool name_tells_nothing(std::string_view url) {
  const std::string_view path = UrlView(url).path();
  const size_t last = path.find_last_of("./");
  return path[last] == '/' || ascii::has_token("asp ashx aspx cgi jsp php", path.substr(last + 1));
}

bool may_be_gzip(std::string_view content_type) {
  return ascii::has_token("application/gzip application/x-gzip application/octet-stream",
                          ascii::trim(ascii::take_field(content_type, ';')));
}

bool likely_sitemap(const FetchJob& job) {
  return job.purpose == Purpose::sitemap || (may_be_sitemap(job) && named_like_sitemap(job.url));
}

WantedBodies wanted_bodies(const FetchJob& job, const Settings& settings) {
  if (settings.store.warc || likely_sitemap(job)) return WantedBodies::everything;
  if (job.purpose == Purpose::link_check) return WantedBodies::nothing;
  if (may_be_sitemap(job))
    return name_tells_nothing(job.url) ? WantedBodies::markup_and_packed_lists
                                       : WantedBodies::markup_and_lists;
  if (settings.wants_whole_pages()) {
    return job.provenance->embedding.destination == Destination::manifest
               ? WantedBodies::everything
               : WantedBodies::markup_styles_and_scripts;
  }
  return settings.scope.requisites ? WantedBodies::markup_and_styles : WantedBodies::markup;
}

// A 304 is of no use if the body was never archived, was never searched for requisites or ids, lost its text,
// or was read under other rules. Nor does it say anything of the data that a rendered page loads.
bool needs_body(const FetchJob& job, const PreviousFetch& previous, const Settings& settings,
                const ExtractionRules& extraction) {
  return (settings.store.warc && previous.archive_digest.empty()) ||
         (settings.scope.requisites && !previous.requisites_sought) ||
         (settings.scope.check_links && previous.lacks_link_details) ||
         (settings.store.text && previous.text_dropped) || previous.rendered ||
         extraction.digest_for(job.url, job.purpose, previous.body_kind) != previous.extraction.rules;
}

// Whether the body is a text file or a PDF whose text the crawl keeps.
bool is_wanted_file(const Response& head, const FetchJob& job, const ExtractionRules& extraction) {
  const BodyKind kind = body_kind(head.content_type, job.url);
  return head.status / 100 == 2 && kind != BodyKind::markup &&
         extraction.digest_for(job.url, job.purpose, kind) != 0;
}

// An error page is read like any other, since declining a body costs the connection.
bool is_wanted(const Response& head, WantedBodies wanted) {
  if (wanted == WantedBodies::nothing) return false;
  switch (media_kind(head.content_type)) {
    case MediaKind::unknown:
    case MediaKind::html: return true;
    case MediaKind::css:
      return wanted == WantedBodies::markup_and_styles || wanted == WantedBodies::markup_styles_and_scripts;
    case MediaKind::xml: return wanted >= WantedBodies::markup_and_lists || is_plain_xml(head.content_type);
    case MediaKind::plain_text: return wanted >= WantedBodies::markup_and_lists;
    case MediaKind::other: break;
  }
  if (wanted == WantedBodies::markup_styles_and_scripts) return is_javascript(head.content_type);
  return wanted == WantedBodies::markup_and_packed_lists && may_be_gzip(head.content_type);
}

// Image hosts often answer with a viewer page, or a refusal, unless they are asked as a browser asks.
void fill_for_part_of_page(const FetchJob& job, Request& request) {
  const Provenance& provenance = *job.provenance;
  const Embedding& embedding = provenance.embedding;
  if (embedding.nesting == 0 && (job.purpose != Purpose::requisite || is_decoy(job.url))) return;
  request.accept = accept_header(embedding.destination);
  const std::string referrer = embedding.referrer_or(provenance.parent);
  if (!referrer.empty()) request.referer = referer_header(UrlView(referrer), UrlView(request.url));
}

void fill_for_resource(const ResourceRequest& resource, const Settings& settings, Request& request) {
  request.max_body_bytes = settings.fetch.max_body_bytes;
  request.method = resource.method;
  request.headers = &resource.headers;
  request.body = resource.body;
  request.keep_headers = true;
  request.keep_wire = settings.store.warc;
  if (resource.is_cross_site) request.credentials = Credentials::cross_site;
  // Any other frame is a picture, a PDF or a download.
  if (resource.is_frame && !settings.store.warc)
    request.wants_body = [](const Response& head) {
      return head.status / 100 == 3 || is_wanted(head, WantedBodies::markup);
    };
}

}  // namespace

bool may_be_sitemap(const FetchJob& job) {
  if (job.purpose != Purpose::page) return job.purpose == Purpose::sitemap;
  // Sites put a sitemap among the pages of another by mistake. A text file there is an ordinary one.
  return job.provenance->depth == 0 ||
         (job.provenance->listed_in_sitemap && named_like_sitemap(job.url) && !job.url.ends_with(".txt"));
}

size_t body_limit(const FetchJob& job, const Settings& settings) {
  return likely_sitemap(job) ? max_sitemap_bytes : settings.fetch.max_body_bytes;
}

Request request_for(const Permit& permit, const Settings& settings, const ExtractionRules& extraction) {
  Request request{.url = std::string(without_route(permit.url)), .trusted = permit.trusted};
  if (const auto* resource = std::get_if<ResourceJob>(&permit.reason)) {
    fill_for_resource(*resource->request, settings, request);
    return request;
  }
  if (!permit.is_for<FetchJob>()) {
    request.max_body_bytes = max_robots_bytes + 1;
    request.keep_wire = settings.store.warc && permit.is_for_robots_file();
    return request;
  }
  const FetchJob& job = std::get<FetchJob>(permit.reason);
  request.max_body_bytes = body_limit(job, settings);
  request.keep_headers = settings.render.is_on();
  request.keep_wire = settings.store.warc;
  fill_for_part_of_page(job, request);
  if (const auto& previous = job.provenance->previous;
      previous && !needs_body(job, *previous, settings, extraction)) {
    request.if_none_match = previous->etag;
    request.if_modified_since = previous->last_modified;
  }
  if (const WantedBodies wanted = wanted_bodies(job, settings); wanted != WantedBodies::everything) {
    request.wants_body = [wanted, &job, &extraction](const Response& head) {
      return is_wanted(head, wanted) || is_wanted_file(head, job, extraction);
    };
  }
  return request;
}

}  // namespace weft
