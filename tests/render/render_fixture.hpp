#pragma once

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {

// Crawls of a scripted server, with the real browser.
class RenderFixture : public CrawlFixture {
 protected:
  // Crawls from `seeds` with one tab, in the mode `always` unless `settings` says otherwise.
  Finished render(Strings seeds, const Strings& settings = {}) const {
    return crawl(std::move(seeds), with_rendering(settings));
  }

  static Strings with_rendering(const Strings& settings) {
    Strings all = {"render.mode=always", "render.tabs=1", "render.timeout=100s", "politeness.ip_delay=0"};
    all.insert(all.end(), settings.begin(), settings.end());
    return all;
  }

  std::string text_of(const std::string& url) const { return field(page(url), "text"); }
  std::string outcome_of(const std::string& url) const { return field(page(url), "outcome"); }
};

// A page that runs `script`, which can add a line to it by calling show().
inline Reply scripted(const std::string& script, const std::string& markup = "") {
  return html("<!DOCTYPE html><body>" + markup +
              "<script>function show(text) { "
              "document.body.appendChild(document.createElement('p')).append(text); }\n" +
              script + "</script>");
}

inline Reply javascript(std::string source) {
  return {.body = std::move(source), .content_type = "text/javascript"};
}

// Enough text for a page not to look empty.
inline std::string long_text() { return "<p>" + repeated("The tide came in over the flats. ", 60) + "</p>"; }

}  // namespace weft::test
