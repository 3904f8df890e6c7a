#pragma once

#include "engine/pipeline.hpp"
#include "engine/render_stage.hpp"

namespace weft {

// Turns a response into its record, and the links to offer to the crawl. Each thread of the parser pool owns
// one.
class PageMaker {
 public:
  // Once `is_cancelled`, a PDF that is being read gets no result, so its URL stays queued.
  PageMaker(const Pipeline& pipeline, std::function<bool()> is_cancelled);

  void add(Fetched fetched);

  bool empty() const { return results_.empty(); }
  bool full() const;
  // All that was added since the last call.
  Parsed take();

 private:
  void read_head(const FetchJob& job, const Response& response);
  void read_redirect(const FetchJob& job, const Response& response);
  void follow_redirect(const FetchJob& job, const Response& response, std::string target);
  std::string_view read_body(const FetchJob& job, const Response& response);
  void read_rendering(const Fetched& fetched, std::string_view body);
  bool read_sitemap(std::string_view body, const Url& url);
  FetchResult describe(const FetchJob& job, const Response& response);
  void archive(const Fetched& fetched);
  std::vector<LinkBatch> find_urls(const FetchJob& job, const Response& response);
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }

  const Settings& settings_;
  const CrawlRules& rules_;
  const ExtractionRules& extraction_;
  const uint32_t pass_;
  ContentDecoder decoder_;
  BodyReader reader_;
  RenderStage render_stage_;
  LinkFilter filter_;
  BlockBuilder block_;
  std::vector<FetchResult> results_;
  std::optional<warc::Recorder> recorder_;
  std::vector<warc::Capture> captures_;
  size_t captured_bytes_ = 0;  // In `captures_`, and in the records of refetches.

  // These hold the page that is being made.
  Page page_;
  RecordKind kind_ = RecordKind::page;
  BodyReader::Reading reading_ = BodyReader::Reading::nothing;
  std::vector<std::string> child_sitemaps_;
  std::deque<std::string> kept_;  // The text that `page_` borrows and that nothing else owns.
};

}  // namespace weft
