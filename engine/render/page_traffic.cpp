#include "engine/render/page_traffic.hpp"

#include <fmt/core.h>

#include <boost/json/array.hpp>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/route.hpp"
#include "core/text.hpp"

namespace weft::render {
namespace {

constexpr size_t most_requests_per_page = 1000;
constexpr size_t most_data_requests_per_page = 100;  // And as many again for each scroll.
// A page that polls gets the last answer again after this many.
constexpr size_t most_identical_requests = 3;
constexpr size_t most_reloads = 1;

// If an image failed, a script might put another in its place. So each gets a transparent pixel.
const Answer& blank_image() {
  static const Answer answer{200,
                             {{"Content-Type", "image/svg+xml"},
                              {"Cache-Control", "max-age=3600"},
                              {"Access-Control-Allow-Origin", "*"}},
                             to_base64(R"(<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>)")};
  return answer;
}

bool is_only_archived(Use use) { return use == Use::image || use == Use::font_or_media; }

BrowserRequest read_request(const json::value& event) {
  BrowserRequest request{.method = std::string(text_at(event, "/request/method"))};
  if (const auto url = Url::parse(text_at(event, "/request/url"))) request.url = url->str();
  if (const json::object* headers = value_at(event, "/request/headers").if_object()) {
    for (const auto& header : *headers)
      request.headers.emplace_back(std::string_view(header.key()), text_at(header.value(), ""));
  }
  if (const json::array* parts = value_at(event, "/request/postDataEntries").if_array()) {
    for (const json::value& part : *parts) request.body += from_base64(text_at(part, "/bytes"));
  }
  request.use = use_of(text_at(event, "/resourceType"), request.headers);
  return request;
}

}  // namespace

PageTraffic::PageTraffic(const TabContext& context, Browser& browser, std::string url, Answer document)
    : context_(context), browser_(browser), url_(std::move(url)), document_(std::move(document)) {
  frame_urls_[browser.frame()] = url_;
}

PageTraffic::~PageTraffic() {
  for (const Waiting& request : waiting_) {
    if (request.load->request) request.load->abandon();
  }
}

void PageTraffic::handle(const Message& event) {
  if (event.method == "Fetch.requestPaused") intercept(event.body);
  if (event.method == "Page.frameRequestedNavigation") note_navigation(event.body);
}

// Only this event says why a frame navigates. It comes before the request.
void PageTraffic::note_navigation(const json::value& event) {
  const std::string_view reason = text_at(event, "/reason");
  const std::string frame(text_at(event, "/frameId"));
  if (reason.starts_with("formSubmission")) submitting_frames_.insert(frame);
  if (frame != browser_.frame() || is_closed_ || text_at(event, "/disposition") != "currentTab" ||
      !ascii::has_token("scriptInitiated anchorClick reload", reason))
    return;
  const auto target = parse_with_route(text_at(event, "/url"));
  if (!target) return;
  if (without_route(*target) == without_route(url_)) {
    may_reload_ = reloads_++ < most_reloads;  // A script may set a cookie, and then reload its page.
  } else if (reason != "reload") {
    redirect_to_ = *target;
  }
}

void PageTraffic::intercept(const json::value& event) {
  const std::string id(text_at(event, "/requestId"));
  const std::string frame(text_at(event, "/frameId"));
  BrowserRequest request = read_request(event);
  if (request.use == Use::frame && !admits_navigation(id, frame, request)) return;
  if (request.use == Use::image && !context_.settings.store.warc) return respond(id, blank_image());
  if (document_ || is_closed_ || !redirect_to_.empty() || request.use == Use::other ||
      (is_only_archived(request.use) && !context_.settings.store.warc))
    return respond(id, {});

  Waiting waiting{
      id, request.url, request.method + request.url.substr(0, request.url.find('?')), request.use,
      request.method == "GET" && !request.url.empty() && !is_cross_site(request.url, url_, context_.rules)};
  if (stalled_kinds_.contains(waiting.kind)) return respond(id, {});
  if (std::string reason = refusal(request, url_of(frame)); !reason.empty())
    return settle(waiting, {.problem = std::move(reason)});
  ++requests_;
  waiting.load = start_load(std::move(request), url_of(frame));
  waiting_.push_back(std::move(waiting));
}

// Returns false if it has answered the request.
bool PageTraffic::admits_navigation(const std::string& id, const std::string& frame,
                                    const BrowserRequest& request) {
  const bool is_main = frame == browser_.frame();
  if (is_main && document_) {
    respond(id, *std::exchange(document_, std::nullopt));
    return false;
  }
  if (submitting_frames_.erase(frame) > 0 || request.method != "GET" || request.url.empty() ||
      (is_main && (!std::exchange(may_reload_, false) || request.url != without_route(url_)))) {
    respond(id, {});
    return false;
  }
  if (!is_main) frame_urls_[frame] = request.url;
  return true;
}

// A frame that has loaded no document of its own may have been made by any other, so it counts as a stranger.
std::string_view PageTraffic::url_of(const std::string& frame) const {
  const auto found = frame_urls_.find(frame);
  return found != frame_urls_.end() ? found->second : std::string_view("http://stranger.invalid/");
}

std::string PageTraffic::refusal(const BrowserRequest& request, std::string_view asker) {
  const size_t rounds = 1 + context_.settings.render.scroll;
  if (requests_ >= most_requests_per_page * rounds ||
      (request.use == Use::data && ++data_requests_ > most_data_requests_per_page * rounds))
    return "the page has made too many requests";
  const std::string reason = refusal_of(request, url_, context_.rules);
  return reason.empty() && asker != url_ ? refusal_of(request, asker, context_.rules) : reason;
}

std::shared_ptr<Load> PageTraffic::start_load(BrowserRequest request, std::string_view asker) {
  Repeated& repeated = repeated_[hash64(request.body, hash64(request.url, hash64(request.method)))];
  if (++repeated.times > most_identical_requests) return repeated.last;
  const bool is_foreign =
      is_cross_site(request.url, asker, context_.rules) || is_cross_site(request.url, url_, context_.rules);
  auto load = context_.loader.load(std::move(request), url_, is_foreign, context_.alarm);
  if (repeated.times == most_identical_requests) repeated.last = load;
  return load;
}

bool PageTraffic::deliver() {
  return waiting_.remove_if([&](Waiting& request) {
    if (request.load->is_done) {
      settle(request, *request.load->answer);
    } else if (has_stalled(request)) {
      request.load->abandon();
      if (stalled_kinds_.insert(request.kind).second) context_.loader.note_stall(request.kind);
      settle(request, {.problem = "its answer took too long", .cause = Rendering::Lack::Cause::stalled});
    } else {
      return false;
    }
    return true;
  }) > 0;
}

// The page's timers stand still while it waits, so one request that hangs would hold up all of it.
bool PageTraffic::has_stalled(Waiting& request) {
  if (!request.load->request->is_in_flight) {
    request.stalls_at.reset();
  } else if (!request.stalls_at) {
    request.stalls_at = Clock::now() + context_.loader.patience_for(request.kind);
  }
  return request.stalls_at && Clock::now() > *request.stalls_at;
}

void PageTraffic::settle(const Waiting& request, const Answer& answer) {
  respond(request.id, answer);
  if (answer.problem.empty() || (request.use != Use::script && request.use != Use::data) ||
      request.url.empty())
    return;
  const auto weight = [](bool is_own, Rendering::Lack::Cause cause) {
    return std::tuple(is_own && cause != Rendering::Lack::Cause::absent, is_own, cause);
  };
  if (lack_ && weight(lack_->is_own, lack_->cause) >= weight(request.is_own, answer.cause)) return;
  constexpr size_t longest_url_shown = 200;
  lack_ = {to_valid_utf8(fmt::format("the page did not get {} ({})", request.url.substr(0, longest_url_shown),
                                     answer.problem)),
           answer.cause, request.is_own};
}

void PageTraffic::respond(const std::string& id, const Answer& answer) {
  if (answer.status == 0) {
    // For a navigation, this is the one error that leaves the page in place.
    browser_.send("Fetch.failRequest", {{"requestId", id}, {"errorReason", "Aborted"}});
    return;
  }
  // In this form the headers may be any bytes, and none of them can make the browser refuse the command.
  std::string lines;
  for (const auto& [name, value] : answer.headers)
    lines.append(name).append(": ").append(value).push_back('\0');
  browser_.send("Fetch.fulfillRequest", {{"requestId", id},
                                         {"responseCode", answer.status},
                                         {"responsePhrase", "OK"},
                                         {"binaryResponseHeaders", to_base64(lines)},
                                         {"body", answer.body_base64}});
}

bool PageTraffic::stops_clock() const { return !waiting_.empty() && url_in_flight().empty(); }

std::string_view PageTraffic::url_in_flight() const {
  for (const Waiting& request : waiting_) {
    if (request.stalls_at && !is_only_archived(request.use)) return request.url;
  }
  return {};
}

}  // namespace weft::render
