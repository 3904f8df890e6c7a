#include "engine/render/page_load.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "core/route.hpp"
#include "core/utf8.hpp"

namespace weft::render {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_virtual_time = 5s;
constexpr Duration later_virtual_time = 1s;
constexpr int most_rounds = 10;
constexpr int most_rounds_of_animation = 3;
// Virtual time also moves on after this many tasks, or a page that is never idle would hold it still.
constexpr int most_tasks_at_one_time = 1000;

constexpr Duration longest_step = 50ms;
// The page hears from other threads only while its own time runs, so the two take turns.
constexpr int slices_of_real_time = 5;
constexpr Duration selector_poll = 100ms;
constexpr Duration rescue_time = 3s;

constexpr std::string_view page_probe =
#include "page_probe.inc"
    ;

std::string literal(std::string_view text) { return json::serialize(json::string_view(text)); }

// Routers add parameters of their own, which don't make another page.
std::string path_of_route(std::string_view url) {
  const std::string route = route_in(url);
  return route_in(route.substr(0, route.find('?')));
}

}  // namespace

PageLoad::PageLoad(const TabContext& context, Browser& browser, const std::string& url, Answer document,
                   ShouldYield should_yield)
    : settings_(context.settings.render),
      most_bytes_(context.settings.fetch.max_body_bytes),
      browser_(browser),
      url_(url),
      traffic_(context, browser, url, std::move(document)),
      should_yield_(std::move(should_yield)),
      time_left_(settings_.timeout) {}

std::optional<Rendering> PageLoad::run() {
  try {
    try {
      load();
      finish();
      is_sound_ = true;
    } catch (const TimedOut&) {
      rescue();
    }
  } catch (const BrowserLost&) {
    result_.outcome = Outcome::render_crash;
    result_.error = "the browser crashed, or the page used too much memory";
  } catch (const Yielded&) {
    return std::nullopt;
  }
  if (!traffic_.redirect_to().empty()) result_.redirect_to = traffic_.redirect_to();
  result_.lack = traffic_.lack();
  return std::move(result_);
}

void PageLoad::load() {
  call("Page.navigate", {{"url", url_}});
  settle(first_virtual_time, false);
  wait_for_selector();
  for (uint32_t scrolls = 0; scrolls < settings_.scroll && settle({}, true);) ++scrolls;
}

// Lets the page run until it stops growing. Returns whether it grew after its first frame.
bool PageLoad::settle(Duration virtual_time, bool scrolls) {
  if (virtual_time > Duration()) run_timers(virtual_time);
  bool has_grown = false;
  for (int round = 0; round < most_rounds && traffic_.redirect_to().empty(); ++round) {
    const json::value before = evaluate(fmt::format("probe.draw({})", scrolls && round == 0));
    run_timers(later_virtual_time);
    if (has_workers_ || flag_at(before, "/needsRealTime")) wait_for_other_threads();
    const bool has_reloaded = world_ == 0;
    const json::value after = evaluate("probe.state()");
    const bool is_larger = number_at(after, "/size") > number_at(before, "/size");
    has_grown |= is_larger;
    const bool may_grow =
        has_reloaded || is_larger || (flag_at(after, "/wantsFrame") && round < most_rounds_of_animation);
    if (!may_grow) break;
  }
  return has_grown && traffic_.redirect_to().empty();
}

void PageLoad::run_timers(Duration virtual_time) {
  timers_are_done_ = false;
  browser_.send("Emulation.setVirtualTimePolicy",
                {{"policy", "pauseIfNetworkFetchesPending"},
                 {"budget", virtual_time / 1ms},
                 {"maxVirtualTimeTaskStarvationCount", most_tasks_at_one_time}});
  while (!timers_are_done_ || !traffic_.is_idle()) step();
}

// Virtual time does not wait for workers, databases or compilers.
void PageLoad::wait_for_other_threads() {
  for (size_t seen = SIZE_MAX; std::exchange(seen, traffic_.requests()) != traffic_.requests();) {
    for (int slice = 0; slice < slices_of_real_time; ++slice) {
      idle_for(longest_step);
      run_timers(later_virtual_time / slices_of_real_time);
    }
  }
}

void PageLoad::wait_for_selector() {
  if (settings_.wait_for.empty()) return;
  const std::string test =
      fmt::format("probe.flatCopy().querySelector({}) !== null", literal(settings_.wait_for));
  while (traffic_.redirect_to().empty() && !flag_at(evaluate(test), "")) {
    awaits_selector_ = true;
    idle_for(selector_poll);
    settle(later_virtual_time, false);
  }
  awaits_selector_ = false;
}

// Stops the page's scripts, and takes what they have made so far.
void PageLoad::rescue() {
  const std::string_view slow = traffic_.url_in_flight();
  result_.outcome = Outcome::render_timeout;
  result_.error = awaits_selector_ ? "nothing matched render.wait_for within render.timeout"
                  : slow.empty()
                      ? "its scripts did not end within render.timeout"
                      : fmt::format("{} did not arrive within render.timeout", utf8_prefix(slow, 200));
  traffic_.close();
  time_left_ = rescue_time;
  try {
    browser_.send("Emulation.setScriptExecutionDisabled", {{"value", true}});
    browser_.send("Runtime.terminateExecution");
    // If no script was running, the next one is terminated in its place.
    call("Runtime.evaluate", {{"expression", "0"}});
    finish();
  } catch (const TimedOut&) {
    result_.dom.reset();
  }
}

void PageLoad::finish() {
  traffic_.close();
  const json::value page = evaluate(fmt::format("probe.finish({}, {})", literal(url_), most_bytes_ + 1));
  if (!flag_at(page, "/isClosed")) browser_.spoil_tab();
  // A script can leave for about:blank or a blob, with no request that could have been refused.
  const auto shown = parse_with_route(text_at(page, "/url"));
  if (!shown) return browser_.spoil_tab();
  const std::string_view html = text_at(page, "/html");
  result_.dom = utf8_prefix(html, most_bytes_);
  if (html.size() > most_bytes_ && result_.outcome == Outcome::ok) {
    result_.outcome = Outcome::too_large;
    result_.error = fmt::format("the rendered page is over {} bytes", most_bytes_);
  }
  // A path that history.pushState() has set need not exist on the server, so only a route counts as a
  // redirect.
  if (without_route(*shown) != without_route(url_)) return;
  const std::string target =
      flag_at(page, "/isSection") ? std::string(without_route(url_)) + path_of_route(*shown) : *shown;
  const bool is_other_page =
      path_of_route(target) != path_of_route(url_) || (target != *shown && target != url_);
  if (is_other_page) result_.redirect_to = target;
}

// Returns null if the expression throws, or if the document is replaced meanwhile.
json::value PageLoad::evaluate(const std::string& expression) {
  const bool is_first = world_ == 0;
  if (is_first)
    world_ =
        number_at(call("Page.createIsolatedWorld", {{"frameId", browser_.frame()}, {"worldName", "weft"}}),
                  "/executionContextId");
  const json::value reply =
      call("Runtime.evaluate", {{"expression", is_first ? std::string(page_probe) + expression : expression},
                                {"contextId", world_},
                                {"awaitPromise", true},
                                {"returnByValue", true}});
  return value_at(reply, "/result/value");
}

json::value PageLoad::call(std::string_view method, json::object parameters) {
  for (const int64_t id = browser_.send(method, std::move(parameters));;) {
    if (auto reply = step(); reply && reply->id == id) return std::move(reply->body);
  }
}

void PageLoad::idle_for(Duration time) {
  for (const Instant until = Clock::now() + time; Clock::now() < until;) step();
}

// Waits a moment for the browser or a response, and keeps the page's clock. Returns any reply to a command.
std::optional<Message> PageLoad::step() {
  if (traffic_.deliver()) waited_ = {};
  const bool is_polite_wait = result_.outcome == Outcome::ok && traffic_.stops_clock();
  std::optional<Message> message = browser_.receive(longest_step);
  if (message && message->id == 0) handle(*std::exchange(message, std::nullopt));
  const Instant now = Clock::now();
  const Duration passed = now - std::exchange(last_step_, now);
  waited_ = is_polite_wait ? waited_ + passed : Duration();
  if (should_yield_(waited_)) throw Yielded();
  if (!is_polite_wait && (time_left_ -= passed) < Duration()) throw TimedOut();
  return message;
}

void PageLoad::handle(const Message& event) {
  if (event.method == "Emulation.virtualTimeBudgetExpired") {
    timers_are_done_ = true;
  } else if (event.method == "Page.javascriptDialogOpening") {
    // Weft agrees to nothing, but that the page be left.
    browser_.send("Page.handleJavaScriptDialog",
                  {{"accept", text_at(event.body, "/type") == "beforeunload"}});
  } else if (event.method == "Page.frameNavigated") {
    if (text_at(event.body, "/frame/id") == browser_.frame()) world_ = 0;
  } else if (event.method == "Target.attachedToTarget") {
    has_workers_ |= text_at(event.body, "/targetInfo/type") == "worker";
  } else {
    traffic_.handle(event);
  }
}

}  // namespace weft::render
