#pragma once

#include "core/response.hpp"
#include "frontier/health/reference.hpp"
#include "parser/content_coding.hpp"
#include "parser/page_parser.hpp"

namespace weft {

// What is wrong with a response that may be the fault of its whole origin, and not of its URL.
enum class Symptom : uint8_t {
  none,
  refusal,     // A 403, or another 4xx that is not tried again and does not mean "not found".
  error,       // A 5xx, 408 or 429, or a connection that broke.
  hang,        // A timeout after the connection was made.
  logged_out,  // Where the crawl holds a login: what a visitor without one would get.
};

// What one response suggests about its origin.
struct Finding {
  Symptom symptom = Symptom::none;
  Proof proof = Proof::nothing;
  bool not_found = false;     // The site has said that a page is missing, so the site itself works.
  bool turned_away = false;   // A login was sent, and the answer is 401, 403 or a redirect to a login page.
  bool offers_login = false;  // A login was sent, and the page has a link or a form for logging in.
  std::string description;    // The symptom as the end of a sentence, such as "answers 403".
};

// Reads responses for signs of trouble. It parses a body only where the crawl holds a login, to look for the
// links that log in and out. Each scheduler has one.
class Examiner {
 public:
  struct Subject {
    std::string_view url;
    bool is_page = false;  // The URL was asked for as a page, and not as a requisite or a link check.
    bool has_login = false;
    Proof expected = Proof::nothing;  // What the origin's reference has shown.
  };

  explicit Examiner(const Settings& settings) : settings_(settings) {}

  Finding examine(const Subject& subject, const Response& response);

 private:
  void examine_login(const Subject& subject, const Response& response, Finding& finding);
  bool read_links(const Subject& subject, const Response& response);

  const Settings& settings_;
  ContentDecoder decoder_;
  std::optional<PageParser> parser_;
  Content content_;
  bool asks_for_password_ = false;
};

}  // namespace weft
