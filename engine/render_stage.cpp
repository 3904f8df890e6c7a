#include "engine/render_stage.hpp"

#include <fmt/core.h>

#include "core/route.hpp"
#include "parser/media_type.hpp"

namespace weft {
namespace {

// The record of a page whose source was cut short goes on saying so.
void note_problems(const Rendering& rendering, Page& page) {
  if (rendering.outcome != Outcome::ok)
    cut_short(page, rendering.outcome,
              rendering.outcome == Outcome::too_large ? Truncation::length : Truncation::none,
              rendering.error);
  // Most pages ask other sites for much that they can do without.
  using Cause = Rendering::Lack::Cause;
  const auto& lack = rendering.lack;
  const bool is_empty = page.content.text.size() <= most_text_bytes_of_shell;
  if (!lack || !page.error.empty() || !(is_empty || (lack->is_own && lack->cause != Cause::absent))) return;
  const bool may_pass = lack->cause == Cause::failed || (lack->cause == Cause::stalled && is_empty);
  cut_short(page, may_pass ? Outcome::render_incomplete : Outcome::ok, Truncation::none, lack->description);
}

bool is_sent_to_browser_again(const FetchJob& job) {
  return has_route(job.url) || (job.provenance->previous && job.provenance->previous->rendered);
}

}  // namespace

bool RenderStage::hand_over(Fetched& fetched, const Page& page) {
  using Choice = render::Policy::Choice;
  if (renderer_ == nullptr || page.outcome != Outcome::ok) return false;
  const ParseReport& source = reader_.html_report();
  std::optional<ScriptSigns> trial;
  if (settings_.render.mode == RenderMode::automatic && !is_sent_to_browser_again(fetched.job)) {
    render::Policy& policy = renderer_->policy();
    const std::string_view host = UrlView(page.url).host();
    if (!policy.wants_signs(host, page.content.text.size())) return false;
    const ScriptSigns signs = signs_.read(source.page);
    const Choice choice = policy.choose(host, signs);
    if (choice == Choice::skip) return false;
    if (choice == Choice::trial) trial = signs;
  }
  std::string content_type = fmt::format(
      "{}; charset={}", is_xhtml(page.content_type) ? "application/xhtml+xml" : "text/html", source.encoding);
  renderer_->submit({std::move(fetched), std::move(content_type), trial});
  return true;
}

void RenderStage::apply(const Fetched& fetched, std::string_view body, const Url& url, Page& page) {
  const Rendering& rendering = *fetched.rendering;
  if (!rendering.dom) return note_problems(rendering, page);
  const bool is_learning = settings_.render.mode == RenderMode::automatic;
  const ScriptSigns signs = is_learning ? signs_.read(reader_.html_report().page) : ScriptSigns();
  const auto baseline = is_learning ? std::optional<render::Baseline>(page.content) : std::nullopt;
  reader_.read_dom(*rendering.dom, url, page);
  const uint64_t gain = !rendering.redirect_to.empty() ? hash64(rendering.redirect_to) | 1
                        : baseline                     ? baseline->gain_in(page.content)
                                                       : 1;
  page.rendered = gain != 0;
  if (page.rendered) {
    page.content_hash = hash128(*rendering.dom);
  } else {
    reader_.read(body, url, page);
  }
  note_problems(rendering, page);
  if (is_learning && (page.rendered || page.outcome != Outcome::render_incomplete))
    renderer_->policy().learn(UrlView(page.url).host(), signs, gain, rendering.lack.has_value());
}

bool RenderStage::is_empty_shell(const Fetched& fetched, const Page& page) {
  if (fetched.rendering && (fetched.rendering->dom || fetched.rendering->outcome != Outcome::ok))
    return false;
  // The text counts what a noscript element says, which the signs leave out.
  return page.content.text.size() <= 2 * most_text_bytes_of_shell &&
         signs_.read(reader_.html_report().page).kind == ScriptSigns::Kind::shell;
}

}  // namespace weft
