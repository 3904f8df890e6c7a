#pragma once

#include <memory>

#include "parser/html/content_builder.hpp"

namespace weft::html {

class GumboTree;
struct TokenizerMemory;

// Feeds a builder from the tree that Gumbo makes of a page.
class GumboEngine {
 public:
  explicit GumboEngine(TokenizerMemory& memory);
  ~GumboEngine();

  // Builds the tree of a page in valid UTF-8. Returns why it could not, or nothing.
  std::string_view parse(std::string_view page);
  // Call this after a parse() that worked. The builder then borrows from the tree, until the next parse() or
  // clear().
  void feed(ContentBuilder& builder) const;
  void clear();

 private:
  std::unique_ptr<GumboTree> tree_;
  TokenizerMemory& memory_;
};

}  // namespace weft::html
