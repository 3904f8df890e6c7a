#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace weft {

namespace html {
struct TokenizerMemory;
}

// A page with more text than this is no empty shell.
inline constexpr size_t most_text_bytes_of_shell = 300;

// What a page's markup shows of whether scripts will add to it.
struct ScriptSigns {
  enum class Kind : uint8_t {
    no_scripts,
    scripts,  // It has some, and looks complete without them.
    gap,    // It has little text, an empty container, routes of its own, or a script that writes to the page.
    shell,  // It has scripts and next to nothing else.
  };

  Kind kind = Kind::no_scripts;
  uint64_t scripts = 0;  // A hash that is the same for pages that run the same scripts.
};

// Keeps its buffers from page to page, so each thread owns one.
class ScriptSignReader {
 public:
  ScriptSignReader();
  ~ScriptSignReader();

  // `page` is HTML in UTF-8.
  ScriptSigns read(std::string_view page);

 private:
  std::unique_ptr<html::TokenizerMemory> memory_;
};

}  // namespace weft
