#include "web/site.hpp"

#include <boost/json/parse.hpp>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "search/results_json.hpp"
#include "store/json_values.hpp"
#include "web/assets.hpp"
#include "web/metrics.hpp"
#include "web/pages/api.hpp"
#include "web/responses.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;

constexpr size_t max_limit = 100;

// The policy lets only images load from other origins, and lets no script turn text into markup.
constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' http: "
    "https:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'";

HttpResponse asset(std::string_view path) {
  constexpr auto views =
      std::to_array<std::string_view>({"/", "/page", "/pages", "/reports", "/map", "/dashboard"});
  const bool is_view = std::ranges::count(views, path) > 0;
  const std::string_view name = is_view ? "index.html" : path.substr(std::min<size_t>(path.size(), 1));
  const std::optional<std::string_view> text = find_asset(name);
  if (!text) return failure(404, "there is no such page");
  const std::string type = name.ends_with(".js")    ? "text/javascript"
                           : name.ends_with(".css") ? "text/css"
                           : name.ends_with(".svg") ? "image/svg+xml"
                                                    : "text/html";
  return {200, type + "; charset=utf-8", std::string(*text)};
}

}  // namespace

Site::Site(SiteOptions options)
    : options_(std::move(options)),
      index_(options_.directories),
      crawl_(options_.directories.front()),
      map_(options_.directories, options_.group),
      pages_(options_.directories),
      details_(options_.directories, pages_),
      reports_(options_.directories),
      indexer_(options_.directories) {}

HttpResponse Site::respond(const HttpRequest& request) {
  HttpResponse response;
  try {
    response = route(request);
  } catch (const UsageError& error) {
    response = failure(400, error.what());
  } catch (const search::DamagedIndex&) {
    indexer_.ask_for_rebuild();
    response = failure(503, "the search index was damaged, and is being made again");
  } catch (const std::exception& error) {
    response = failure(500, error.what());
  }
  response.headers.insert(response.headers.end(), {{"Content-Security-Policy", content_security_policy},
                                                   {"Cross-Origin-Resource-Policy", "same-origin"},
                                                   {"Referrer-Policy", "no-referrer"},
                                                   {"X-Content-Type-Options", "nosniff"},
                                                   {"X-DNS-Prefetch-Control", "off"},
                                                   {"Cache-Control", "no-cache"},
                                                   {"Allow", "GET, HEAD"}});
  return response;
}

// Any site can point a name of its own at this machine, and its scripts could then read the crawl (DNS
// rebinding). It can't do so with an address, or with localhost.
bool Site::answers_to(const std::string& host_header) const {
  if (host_header.find_first_of("/\\@?#") != std::string::npos) return false;
  const std::optional<Url> url = Url::parse("http://" + host_header);
  if (!url) return false;
  const std::string_view host = url->view().host();
  return is_ip_literal(host) || host == "localhost" ||
         std::count(options_.host_names.begin(), options_.host_names.end(), host) > 0;
}

HttpResponse Site::route(const HttpRequest& request) {
  if (request.host.empty()) return failure(400, "a request needs one Host header");
  if (!answers_to(request.host))
    return failure(403, "this server doesn't answer to that host name; add it with `weft serve --host NAME`");
  if (request.method != "GET" && request.method != "HEAD") return failure(405, "this server is read-only");

  std::string_view query = request.target;
  const std::string_view path = ascii::take_field(query, '?');
  const Parameters parameters(query);
  if (path == "/api/search") return search(parameters);
  if (path == "/api/page") return details_.record(parameters);
  if (path == "/api/links") return details_.links(parameters);
  if (path == "/api/pages") return pages_json(pages_, parameters);
  if (path == "/api/pages.csv") return pages_csv(pages_, parameters);
  if (path == "/api/reports") return reports_.summary(parameters);
  if (path == "/api/report") return reports_.findings(parameters);
  if (path == "/api/report/places") return reports_.places(parameters);
  if (path == "/api/report.csv") return reports_.csv(parameters);
  if (path == "/api/domains") return domains(parameters);
  if (path == "/api/status") return status();
  if (path == "/metrics")
    return {200, "text/plain; version=0.0.4; charset=utf-8", to_metrics(crawl_status(), coverage())};
  return asset(path);
}

HttpResponse Site::search(const Parameters& parameters) {
  const std::string type = parameters.text("type");
  if (!type.empty() && type != "pages" && type != "images") throw UsageError("type is pages or images");
  const search::Request request{parameters.text("q"), type == "images", parameters.number("offset", 0),
                                parameters.number("limit", 10, max_limit), parameters.number("ranking", 0)};

  const std::lock_guard lock(index_mutex_);
  const Instant started = Clock::now();
  const search::Results results = index_.search(request);
  json::array hits;
  for (const search::Hit& hit : results.hits) hits.push_back(to_object(hit));
  return json_response(json::object{
      {"total", results.total},
      {"total_is_exact", results.total_is_exact},
      {"partial", results.partial},
      {"spelling", text_or_null(results.spelling)},
      {"pending_records", results.pending_records},
      {"elapsed_us", std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - started).count()},
      {"ranking", results.ranking},
      {"results", std::move(hits)}});
}

HttpResponse Site::domains(const Parameters& parameters) {
  if (const std::string domain = parameters.text("links"); !domain.empty()) {
    std::optional<std::string> links = map_.links_json(domain);
    return links ? json_text_response(std::move(*links)) : failure(404, "the map has no such domain");
  }
  std::optional<std::string> map = map_.json(parameters.number("known", 0));
  return map ? json_text_response(std::move(*map)) : json_response(nullptr, 202);
}

HttpResponse Site::status() {
  pages_.keep_up();  // An open page asks for the status each second, and its counts lead to the Pages view.
  const Indexer::Report report = indexer_.report();
  const search::Coverage now = coverage();
  json::object status = json::parse(to_json(crawl_status())).as_object();
  status["name"] = to_valid_utf8(std::filesystem::canonical(crawl_.directory()).filename().string());
  status["directories"] = options_.directories.size();
  status["index"] = json::object{{"pages", now.pages},
                                 {"pending_records", now.pending_records},
                                 {"step", text_or_null(report.progress.step)},
                                 {"done", report.progress.done},
                                 {"total", report.progress.total},
                                 {"error", text_or_null(to_valid_utf8(report.error))}};
  return json_response(status);
}

// The dashboard and the metrics must not fail with the index.
search::Coverage Site::coverage() {
  try {
    const std::lock_guard lock(index_mutex_);
    return index_.coverage();
  } catch (const Error&) {
    return {};  // The indexer meets the same fault, and cures or reports it.
  }
}

CrawlStatus Site::crawl_status() {
  const std::lock_guard lock(crawl_mutex_);
  crawl_.refresh();
  return crawl_.status();
}

}  // namespace weft::web
