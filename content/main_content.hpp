#pragma once

#include <memory>
#include <span>

#include "content/byline.hpp"

namespace weft {

class SiteTemplates;

// One block of a page's main content: a paragraph, a heading, a list item, a table cell or a code block.
struct Passage {
  std::string_view text;
  uint32_t link_bytes = 0;    // How much of the text belongs to links.
  uint8_t heading_level = 0;  // 0 unless it is a heading.
};

// Finds the main content of a stored page: see docs/content.md. It keeps its buffers from page to page, so
// each thread owns one. A page that was stored without an outline is one passage.
//
// The views that it returns borrow from it and from the page, until the next read().
class MainContent {
 public:
  MainContent();
  ~MainContent();

  // With `templates`, the blocks that the page shares with much of its site are left out. They are borrowed
  // too.
  void read(const Page& page, const SiteTemplates* templates = nullptr);

  std::span<const Passage> passages();
  // Plain text, with a line for each block.
  std::string_view text();
  // CommonMark with pipe tables. No crawled text becomes markup in it.
  std::string_view markdown();
  // The page's other text, such as its menus and its hidden parts, with a line for each block.
  std::string_view other_text();
  Byline byline() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
