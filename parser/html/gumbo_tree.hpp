#pragma once

#include <gumbo.h>

#include <chrono>
#include <csetjmp>

#include "parser/html/arena.hpp"
#include "parser/html/limits.hpp"

namespace weft::html {

// Runs Gumbo within budgets of memory and processor time. Gumbo allocates for nearly every token, so its
// allocator is where a parse is abandoned. The tree lives in an arena and is never freed node by node, which
// Gumbo would do recursively.
class GumboTree {
 public:
  // Returns null if the parse was abandoned; limit() then says why. The tree lasts until the next parse() or
  // clear().
  const GumboNode* parse(std::string_view page);
  const GumboNode* root() const { return root_; }
  std::string_view limit() const { return limit_; }
  void clear();

  // Leaves Gumbo from within one of its calls; parse() then returns null.
  [[noreturn]] void abandon(std::string_view why);

 private:
  void* allocate(size_t bytes);

  Arena arena_;
  const GumboNode* root_ = nullptr;
  size_t allocated_bytes_ = 0;
  size_t allocations_ = 0;
  std::chrono::nanoseconds deadline_{};
  std::string_view limit_;
  std::jmp_buf abandoned_{};
};

}  // namespace weft::html
