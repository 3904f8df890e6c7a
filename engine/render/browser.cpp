#include "engine/render/browser.hpp"

#include <fmt/core.h>

namespace weft::render {
namespace {

constexpr Duration longest_call = std::chrono::seconds(60);
// A tab's memory grows, and its clock runs ahead by the virtual time of each page.
constexpr size_t most_pages_in_tab = 200;

constexpr std::string_view page_setup =
#include "page_setup.inc"
    ;

}  // namespace

Browser::Browser(const std::string& program, const std::string& user_agent, const Alarm& alarm,
                 const std::atomic<bool>& is_stopping)
    : process_(program, user_agent), alarm_(alarm), is_stopping_(is_stopping) {
  try {
    call("Browser.getVersion");
  } catch (const BrowserLost&) {
    const std::string words = process_.last_words();
    throw Error(fmt::format("the browser {} does not start{}", program, words.empty() ? "" : ": " + words));
  }
}

void Browser::prepare_tab(std::string_view origin) {
  is_used_ = !context_.empty();
  if (origin == origin_ && ++pages_in_tab_ < most_pages_in_tab) {
    // A page must not depend on which pages the tab has had. These calls also show that the browser is still
    // alive.
    call("Storage.clearCookies", {{"browserContextId", context_}});
    call("Storage.clearDataForOrigin",
         {{"origin", origin}, {"storageTypes", "local_storage,indexeddb,cache_storage"}}, session_);
    return;
  }
  if (is_used_) call("Target.disposeBrowserContext", {{"browserContextId", context_}});
  context_ = text_at(call("Target.createBrowserContext"), "/browserContextId");
  call("Browser.setDownloadBehavior", {{"behavior", "deny"}, {"browserContextId", context_}});
  target_ = text_at(call("Target.createTarget", {{"url", "about:blank"}, {"browserContextId", context_}}),
                    "/targetId");
  session_ = text_at(call("Target.attachToTarget", {{"targetId", target_}, {"flatten", true}}), "/sessionId");
  send("Page.enable");
  send("Page.addScriptToEvaluateOnNewDocument", {{"source", page_setup}});
  send("Inspector.enable");
  send("Target.setAutoAttach", {{"autoAttach", true}, {"waitForDebuggerOnStart", false}, {"flatten", true}});
  call("Fetch.enable", {}, session_);
  start_virtual_time();
  origin_ = origin;
  pages_in_tab_ = 0;
}

// Chromium times its frames by the real clock and waits for them by the virtual one, so it stops drawing if
// that falls behind, as it would in a polite wait. The tab therefore starts a day ago, and runs up to the
// present.
void Browser::start_virtual_time() {
  constexpr std::chrono::milliseconds lead = std::chrono::hours(24);
  send("Emulation.setVirtualTimePolicy",
       {{"policy", "advance"},
        {"budget", lead.count()},
        {"initialVirtualTime", to_seconds((wall_now() - lead).time_since_epoch())}});
  await([](const Message& message) { return message.method == "Emulation.virtualTimeBudgetExpired"; });
}

int64_t Browser::send(std::string_view method, json::object parameters) {
  return devtools_.send(method, std::move(parameters), session_);
}

std::optional<Message> Browser::receive(Duration most) {
  std::optional<Message> message = devtools_.receive(most, alarm_.descriptor());
  if (!message) alarm_.reset();
  if (is_stopping_) throw Stopping();
  if (message && message->method == "Inspector.targetCrashed") throw BrowserLost();
  return message;
}

json::value Browser::call(std::string_view method, json::object parameters, std::string_view session) {
  const int64_t id = devtools_.send(method, std::move(parameters), session);
  json::value result = await([id](const Message& message) { return message.id == id; });
  if (result.is_null()) throw BrowserLost();
  return result;
}

// No page is being rendered, so other messages are passed over. A request among them is never answered.
json::value Browser::await(const std::function<bool(const Message&)>& is_awaited) {
  for (const Instant deadline = Clock::now() + longest_call; Clock::now() < deadline;) {
    std::optional<Message> message = receive(deadline - Clock::now());
    if (message && is_awaited(*message)) return std::move(message->body);
  }
  throw BrowserLost();
}

}  // namespace weft::render
