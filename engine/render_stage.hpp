#pragma once

#include "engine/render/renderer.hpp"
#include "parser/body_reader.hpp"

namespace weft {

// A parser thread's part in rendering: it picks the pages for the browser, and reads what comes back. Each
// PageMaker owns one, and calls it for an HTML page that `reader` has just read into `page`.
class RenderStage {
 public:
  // `renderer` is null if the crawl does not render.
  RenderStage(const Settings& settings, render::Renderer* renderer, BodyReader& reader)
      : settings_(settings), renderer_(renderer), reader_(reader) {}

  // If the page is to be rendered, this takes `fetched` and returns true. The page then comes again later.
  bool hand_over(Fetched& fetched, const Page& page);
  // Puts the browser's result into `page`, which then borrows from `fetched`. If `auto` finds that it adds
  // nothing, the page is read from `body` again.
  void apply(const Fetched& fetched, std::string_view body, const Url& url, Page& page);
  // Whether the page looks like an empty shell, and no browser has seen it.
  bool is_empty_shell(const Fetched& fetched, const Page& page);

 private:
  const Settings& settings_;
  render::Renderer* const renderer_;
  BodyReader& reader_;
  ScriptSignReader signs_;
};

}  // namespace weft
