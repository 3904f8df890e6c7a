#include "engine/render/resource_loader.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/domain.hpp"
#include "core/http_status.hpp"
#include "parser/content_coding.hpp"

namespace weft::render {
namespace {

using namespace std::chrono_literals;
using Cause = Rendering::Lack::Cause;

constexpr Duration least_patience = 10s;
constexpr Duration patience_after_stalls = 1s;
constexpr size_t stalls_that_prove = 2;
constexpr Duration time_stalls_count = 5min;

constexpr size_t most_cached_bytes = 128 << 20;
constexpr size_t bytes_per_cache_entry = 2 << 10;

bool is_page_part(Use use) { return use != Use::data && use != Use::frame; }

// All that the answer may depend on. Data and frames are never shared between sites.
std::string cache_key(const BrowserRequest& request, std::string_view page, bool is_cross_site) {
  std::string key = fmt::format("{} {} {} {}", request.method, request.url, is_cross_site,
                                is_page_part(request.use) ? "" : registrable_domain(UrlView(page).host()));
  for (const auto& [name, value] : request.headers) {
    if (!ascii::has_token(is_page_part(request.use) ? "referer cookie" : "referer", name))
      key += fmt::format("\n{}: {}", name, value);
  }
  return key;
}

Answer answer_of(const ResourceResult& result, ContentDecoder& decoder, size_t most_bytes) {
  const Response& response = result.response;
  if (response.status == 0 || response.failure != Failure::none)
    return {.problem = response.error, .cause = result.is_forbidden ? Cause::forbidden : Cause::failed};
  if (response.body_declined) return {.problem = "it is not a page"};
  const DecodedBody body = decoder.decode(response.body.view(), response.content_encoding, most_bytes);
  if (response.body_capped || body.state == DecodedBody::State::too_large)
    return {.problem = "it is over fetch.max_body"};
  if (body.state == DecodedBody::State::undecodable) return {.problem = "its content coding can't be undone"};
  Answer answer{response.status, headers_for_browser(response.headers), to_base64(body.bytes)};
  answer.cause = is_server_trouble(response.status) ? Cause::failed : Cause::absent;
  if (response.status >= 400) answer.problem = fmt::format("it answered {}", response.status);
  return answer;
}

// The browser then keeps the file in its own memory too, with its compiled code.
void mark_as_fresh(HeaderList& headers) {
  std::erase_if(headers, [](const auto& header) {
    return ascii::has_token("cache-control pragma expires age date", header.first);
  });
  headers.emplace_back("Cache-Control", "max-age=3600");
}

}  // namespace

ResourceLoader::ResourceLoader(const Settings& settings, const Outlets& outlets)
    : settings_(settings), outlets_(outlets), thread_([this] { work(); }) {}

ResourceLoader::~ResourceLoader() {
  results_.close();
  thread_.join();
}

std::shared_ptr<Load> ResourceLoader::load(BrowserRequest request, std::string_view page, bool is_cross_site,
                                           const Alarm& alarm) {
  request.headers = headers_for_server(std::move(request.headers), is_cross_site);
  std::string key = cache_key(request, page, is_cross_site);
  auto load = std::make_shared<Load>();
  const std::lock_guard lock(mutex_);
  if (const Cached* cached = cache_.find(key); cached != nullptr && Clock::now() < cached->until) {
    load->answer = cached->answer;
    load->is_done = true;
    return load;
  }
  if (const auto found = shared_.find(key); found != shared_.end()) {
    Pending& pending = pending_.at(found->second);
    pending.alarms.push_back(&alarm);
    return pending.load;
  }
  load->request.reset(new ResourceRequest{request.url, request.method, std::move(request.headers),
                                          std::move(request.body), is_cross_site, request.use == Use::frame});
  load->is_shared = is_page_part(request.use);
  if (load->is_shared) shared_[key] = load->request.get();
  pending_[load->request.get()] = {load, std::move(request), std::move(key), {&alarm}};
  outlets_.request({load->request});
  return load;
}

Duration ResourceLoader::patience_for(std::string_view kind) {
  const std::lock_guard lock(mutex_);
  const Stalls* stalls = stalls_.find(kind);
  if (stalls != nullptr && stalls->count >= stalls_that_prove &&
      Clock::now() < stalls->since + time_stalls_count)
    return patience_after_stalls;
  return std::max(least_patience, settings_.render.timeout / 3);
}

void ResourceLoader::note_stall(std::string_view kind) {
  const std::lock_guard lock(mutex_);
  Stalls& stalls = stalls_[kind];
  if (stalls.count == 0 || Clock::now() >= stalls.since + time_stalls_count) stalls = {0, Clock::now()};
  ++stalls.count;
}

// A capture reaches the writer before any page that used it, so no commit has the page without it.
void ResourceLoader::work() {
  try {
    ContentDecoder decoder;
    std::optional<warc::Recorder> recorder;
    if (settings_.store.warc) recorder.emplace();
    while (const auto result = results_.take()) {
      const ResourceRequest& request = *result->request;
      if (recorder && result->response.status != 0 && (request.method == "GET" || request.method == "POST"))
        outlets_.archive(recorder->capture(request.url, result->response, {}));
      publish(*result, answer_of(*result, decoder, settings_.fetch.max_body_bytes));
    }
  } catch (...) {
    outlets_.fail(std::current_exception());
  }
}

void ResourceLoader::publish(const ResourceResult& result, Answer answer) {
  const std::lock_guard lock(mutex_);
  const Pending pending = std::move(pending_.extract(result.request.get()).mapped());
  if (pending.load->is_shared) shared_.erase(pending.key);
  if (const Duration time = cache_time(pending.asked, result.response); time > Duration()) {
    if (pending.load->is_shared) mark_as_fresh(answer.headers);
    cache(pending.key, answer, time);
  }
  pending.load->answer = std::make_shared<const Answer>(std::move(answer));
  pending.load->is_done = true;
  for (const Alarm* alarm : pending.alarms) alarm->ring();
}

void ResourceLoader::cache(const std::string& key, Answer answer, Duration time) {
  std::erase_if(answer.headers,
                [](const auto& header) { return ascii::iequals(header.first, "Set-Cookie"); });
  size_t bytes = bytes_per_cache_entry + key.size() + answer.body_base64.size();
  for (const auto& [name, value] : answer.headers) bytes += name.size() + value.size();
  Cached& entry = cache_[key];
  cached_bytes_ += bytes - entry.bytes;
  entry = {std::make_shared<const Answer>(std::move(answer)), Clock::now() + time, bytes};
  while (cached_bytes_ > most_cached_bytes) cached_bytes_ -= cache_.pop_oldest().bytes;
}

}  // namespace weft::render
