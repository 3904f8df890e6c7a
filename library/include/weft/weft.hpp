#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#define WEFT_API __attribute__((visibility("default")))

// Weft as a library: the engine, settings and crawl directory of the `weft` command. See docs/library.md.
namespace weft {

// Something on this machine stops the job, such as a full disk. What goes wrong on the web is never an
// exception; it is a page's outcome.
class WEFT_API CrawlerError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A wrong setting, seed or directory.
class WEFT_API CrawlerUsageError : public CrawlerError {
 public:
  using CrawlerError::CrawlerError;
};

// One URL that was tried, with the fields of `weft export`. Its text is UTF-8, empty where there is none,
// and borrowed until the callback returns.
struct CrawledPage {
  struct Link {
    std::string_view url, tag, text, rel;
  };
  struct Meta {
    std::string_view name, content;
  };
  struct Image {
    std::string_view url, alt, title;
    std::optional<uint32_t> width, height;
  };
  struct Heading {
    int level = 1;
    std::string_view text;
  };
  // What an [[items]] rule took from the page.
  struct Item {
    struct Field {
      std::string_view name;
      bool is_list = false;
      std::vector<std::string_view>
          values;  // Unless it is a list, it has one value, or none if nothing matched.
    };
    std::string_view rule;
    std::vector<Field> fields;
  };

  std::string_view url;
  std::string_view outcome;  // "ok", "redirect", "http_error", "timeout" and so on.
  std::string_view error;    // What went wrong, in words.
  int status = 0;            // 0 if no response came.
  std::chrono::system_clock::time_point fetched_at;
  int depth = 0;
  std::string_view parent;
  std::string_view content_type;
  std::optional<uint64_t> bytes;
  bool truncated = false;
  std::string_view redirect_to;
  std::string_view title, description, keywords, lang, canonical, text;
  bool noindex = false;
  std::vector<Link> links;
  std::vector<Meta> meta;
  std::vector<Image> images;
  uint32_t elapsed_ms = 0;
  std::string_view content_hash;  // 32 hexadecimal digits.
  std::string_view truncation;    // Why it is truncated: "length", "time", "disconnect" or "unspecified".
  std::string_view change;        // After a recrawl: "new", "changed", "unchanged", "gone" or "unreachable".
  std::vector<Heading> headings;
  std::vector<std::string_view> json_ld;
  std::vector<Item> items;
  bool rendered = false;  // The content is what a browser made of the page.

  // These are worked out when they are first asked for, so call them only during the callback, and on its
  // thread.
  WEFT_API std::string_view author() const;
  WEFT_API std::string_view published() const;  // RFC 3339, or a date alone.
  WEFT_API std::string_view main_text() const;
  WEFT_API std::string_view markdown() const;

  // The library's own means of working them out. They are empty in a page that has none.
  class Source;
  Source* source = nullptr;
};

struct DiscoveredDomain {
  std::string name;
  std::string parent;  // The domain that linked to it; empty for a seed's.
  int depth = 0;
};

struct CrawlResult {
  enum class Ending {
    finished,
    page_limit,
    time_limit,
    stopped,
    outage,           // The network stayed away for longer than fetch.max_outage.
    nothing_fetched,  // No seed could be fetched.
    incomplete,       // It finished or met a limit, but most of what was asked for could not be fetched.
    login_lost        // A login stopped working. The URLs that need it are still queued.
  };

  Ending ending = Ending::finished;
  std::string explanation;  // The ending in a sentence, which may hold crawled text.
  uint64_t pages = 0;       // Over all runs of the crawl.
  uint64_t queued = 0;
};

struct CrawlerOptions {
  std::vector<std::string> seeds{};     // URLs or domains. If there are any, they replace the file's.
  std::filesystem::path directory{};    // Where the crawl is kept; if empty, the setting `output`.
  std::filesystem::path config_file{};  // TOML; empty for none.
  std::vector<std::string> settings{};  // KEY=VALUE, as for --set.
  // Hears of input that is passed over, such as a bad line in a seed list. If empty, standard error does.
  std::function<void(const std::string&)> on_warning{};
};

// A crawl directory, locked for writing while this lives. Apart from stop(), use it from one thread at a
// time.
class WEFT_API Crawler {
 public:
  using PageCallback = std::function<void(const CrawledPage&)>;
  using DomainCallback = std::function<void(const DiscoveredDomain&)>;

  // Makes a new crawl, and never overwrites one.
  explicit Crawler(const CrawlerOptions& options);
  // Opens a crawl that was stopped, killed or limited. Each KEY=VALUE changes its stored settings.
  static Crawler resume(const std::filesystem::path& directory,
                        const std::vector<std::string>& settings = {});

  Crawler(Crawler&&) noexcept;
  Crawler& operator=(Crawler&&) noexcept;
  ~Crawler();

  // Set these before run(). They are called on its thread, and the crawl waits. A page is on disk before its
  // callback. If one throws, the crawl stops with everything saved, and run() throws the same.
  void on_page(PageCallback callback);
  void on_domain(DomainCallback callback);

  // Crawls until there is an ending, with everything saved. Another call goes on from there.
  CrawlResult run();
  // What else a user should know of the last run, a sentence or two each, which may hold crawled text.
  const std::vector<std::string>& notes() const;
  // Has the next run ask again for the URLs that failed or were set aside, which mends an incomplete crawl.
  void retry_failed();

  // Ends the current run, or else the next. Safe from a callback, any thread and a signal handler.
  void stop() noexcept;

  // Visits each page that a directory holds, also while it is being crawled. If the crawl is damaged, it
  // visits all that can be read, and then throws CrawlerError.
  static void read(const std::filesystem::path& directory, const PageCallback& visit);

 private:
  struct State;
  explicit Crawler(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// Crawled text without the control characters by which a page could command a terminal.
WEFT_API std::string for_terminal(std::string_view text);

}  // namespace weft
