#include "engine/render/renderer.hpp"

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "engine/render/page_load.hpp"
#include "parser/content_coding.hpp"

namespace weft::render {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_idle_browser = 1min;
constexpr size_t most_pages_in_turn = 16;
constexpr Duration time_for_lessons = 5ms;
constexpr int most_starts = 3;
// After so long without a response, a page gives its tab to another host's. The time doubles each time that
// it has done so, and the scripts that it has got stay in the cache, so every page gets to its end.
constexpr Duration first_patience = 15s;

}  // namespace

// The work of one tab's thread.
class Renderer::Tab {
 public:
  Tab(Renderer& renderer, TabThread& thread)
      : renderer_(renderer),
        thread_(thread),
        context_{renderer.settings_, renderer.rules_, renderer.loader_, thread.alarm} {}

  void work() {
    PageQueue& queue = renderer_.queue_;
    while (!renderer_.is_stopping_ && (browser_ || queue.wait_for_spare_page())) {
      const bool turn_goes_on = browser_ && ++pages_in_turn_ % most_pages_in_turn != 0;
      auto page = queue.take(turn_goes_on ? std::optional(host_) : std::nullopt,
                             browser_ ? Clock::now() + longest_idle_browser : Clock::now());
      if (page) {
        serve(std::move(*page));
      } else {
        browser_.reset();
      }
    }
  }

 private:
  void serve(WaitingPage page) {
    const std::string_view host = UrlView(page.fetched.job.url).host();
    const Policy::Trial trial =
        page.trial ? renderer_.policy_.begin_trial(host, *page.trial) : Policy::Trial();
    if (trial.is_undecided) {
      renderer_.queue_.push(std::move(page));
      return std::this_thread::sleep_for(time_for_lessons);
    }
    host_ = host_id(host);
    std::optional<Rendering> rendering = !page.trial || trial.token ? render(page) : Rendering();
    thread_.is_working = false;
    if (!rendering) {
      ++page.postponements;
      return renderer_.queue_.push(std::move(page));
    }
    rendering->trial = trial.token;
    page.fetched.rendering = std::make_unique<Rendering>(std::move(*rendering));
    renderer_.outlets_.finish(std::move(page.fetched));
  }

  std::optional<Rendering> render(const WaitingPage& page) {
    const std::string& url = page.fetched.job.url;
    thread_.is_working = true;
    prepare_browser(UrlView(url).origin());
    const Duration patience = first_patience * (1 << std::min<int>(page.postponements, 10));
    const bool was_used = browser_->is_used();
    std::optional<Rendering> rendering;
    bool is_sound = false;
    {
      PageLoad load(context_, *browser_, url, document_of(page), [&](Duration waited) {
        thread_.is_working = waited < 100ms;
        return waited > patience && renderer_.queue_.has_host_other_than(host_);
      });
      rendering = load.run();
      is_sound = load.leaves_browser_sound();
    }
    if (!is_sound) browser_.reset();
    // An earlier page may have left the memory full, so only a crash in a new browser is this page's own.
    return was_used && rendering && rendering->outcome == Outcome::render_crash ? render(page)
                                                                                : std::move(rendering);
  }

  // A browser that fails before it has seen the page is no fault of the page.
  void prepare_browser(std::string_view origin) {
    for (int starts = 1;; ++starts) {
      try {
        if (!browser_)
          browser_.emplace(renderer_.program_, renderer_.user_agent_, thread_.alarm, renderer_.is_stopping_);
        return browser_->prepare_tab(origin);
      } catch (const BrowserLost&) {
        if (starts == most_starts) throw Error("the browser " + renderer_.program_ + " can't open a tab");
      } catch (const Error&) {
        if (starts == most_starts) throw;
      }
      browser_.reset();
    }
  }

  Answer document_of(const WaitingPage& page) {
    const Response& response = page.fetched.response;
    const DecodedBody body = decoder_.decode(response.body.view(), response.content_encoding,
                                             context_.settings.fetch.max_body_bytes);
    Answer answer{200, headers_for_browser(response.headers), to_base64(body.bytes)};
    std::erase_if(answer.headers,
                  [](const auto& header) { return ascii::iequals(header.first, "Content-Type"); });
    answer.headers.emplace_back("Content-Type", page.content_type);
    return answer;
  }

  Renderer& renderer_;
  TabThread& thread_;
  const TabContext context_;
  ContentDecoder decoder_;
  std::optional<Browser> browser_;
  HostId host_ = 0;
  size_t pages_in_turn_ = 0;
};

Renderer::Renderer(const Settings& settings, const CrawlRules& rules, std::string user_agent, size_t tabs,
                   Outlets outlets)
    : settings_(settings),
      rules_(rules),
      program_(find_browser(settings.render)),
      user_agent_(std::move(user_agent)),
      outlets_(std::move(outlets)),
      policy_(settings.render),
      queue_(settings.render.mode == RenderMode::always),
      tabs_(tabs),
      loader_(settings, outlets_) {
  for (TabThread& tab : tabs_) {
    tab.thread = std::thread([this, &tab] {
      try {
        Tab(*this, tab).work();
      } catch (const Stopping&) {
        return;
      } catch (...) {
        outlets_.fail(std::current_exception());
      }
    });
  }
}

Report Renderer::report() const {
  const auto working =
      std::ranges::count_if(tabs_, [](const TabThread& tab) { return tab.is_working.load(); });
  return {tabs_.size(), static_cast<size_t>(working), queue_.size()};
}

void Renderer::stop() {
  if (is_stopping_.exchange(true)) return;
  queue_.close();
  for (TabThread& tab : tabs_) tab.alarm.ring();
  for (TabThread& tab : tabs_) tab.thread.join();
}

}  // namespace weft::render
