#pragma once

#include "content/choice.hpp"
#include "content/classifier/classifier.hpp"
#include "content/site_templates.hpp"

namespace weft::content {

// Cuts a page into blocks, and chooses those of its main content. It keeps its memory from page to page.
class Chooser {
 public:
  // `templates` may be null, and is borrowed until the next call.
  void read(const Page& page, const SiteTemplates* templates);

  const Layout& layout() const { return layout_; }
  // The choice is only made when it is first asked for.
  const Choice& chosen();
  // Whether the page has no template, or no outline, so that all of it is chosen.
  bool is_whole() const { return (layout_.node(0).flags & whole_flag) != 0; }

 private:
  void choose();
  void leave_out_template(const SiteTemplates& templates);

  Layout layout_;
  Classifier classifier_;
  const SiteTemplates* templates_ = nullptr;
  Choice chosen_;
  bool has_chosen_ = false;
};

}  // namespace weft::content
