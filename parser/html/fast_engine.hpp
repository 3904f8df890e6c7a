#pragma once

#include "parser/html/content_builder.hpp"
#include "parser/html/outline_tag_cache.hpp"
#include "parser/html/tokenizer.hpp"

namespace weft::html {

// Feeds a builder from a page's tokens in one pass, without a tree.
class FastEngine {
 public:
  explicit FastEngine(TokenizerMemory& memory) : memory_(memory) {}

  // `page` is valid UTF-8. In `xhtml`, "<script/>" and its like are whole elements.
  // Returns why the page needs Gumbo's tree, or an empty view. The builder is fed in either case.
  std::string_view read(std::string_view page, bool xhtml, ContentBuilder& builder);

 private:
  TokenizerMemory& memory_;
  OutlineTagCache outline_tags_;
  Buffer scratch_;
};

}  // namespace weft::html
