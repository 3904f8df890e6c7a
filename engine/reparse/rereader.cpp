#include "engine/reparse/rereader.hpp"

#include "engine/reparse/archived_response.hpp"
#include "store/log/record_codec.hpp"

namespace weft::reparse {
namespace {

// The page as it was before its body was read. A problem of the fetch or of the content coding always comes
// with another outcome, or with a truncation.
Page without_content(Page page) {
  page.content = {};
  page.dropped_text_hash = 0;
  const bool came_whole = page.outcome == Outcome::ok && page.truncation == Truncation::none;
  if (came_whole || page.outcome == Outcome::too_complex) {
    page.outcome = Outcome::ok;
    page.truncation = Truncation::none;
    if (!page.rendered || !came_whole) page.error = {};  // It may name a script that the page did not get.
  }
  return page;
}

}  // namespace

// Returns false if the page can't be read again, or if that was cancelled.
bool Rereader::reread_response(PageTask& task, Page& page) {
  response_ = read_response(task.response);
  // The crawl may have stopped decoding at its limit, so this takes only as many bytes as it did.
  const size_t size = page.bytes.value_or(0);
  const std::string_view body =
      decoder_.decode(response_.body.view(), response_.content_encoding, size + 1).bytes.substr(0, size);
  if (hash128(body) != page.content_hash) {
    task.result = PageTask::Result::body_differs;
    return false;
  }
  if (reader_.read(body, Url::parse(page.url).value(), page, rules_.is_subject(page)) ==
      BodyReader::Reading::cancelled)
    return false;
  reader_.read_headers(response_, page);
  return true;
}

void Rereader::reread(PageTask& task) {
  Record record;
  Buffer urls;
  decode_record(task.record, record, urls);
  const Page& old = record.page;
  Page page = without_content(old);
  if (old.rendered) {
    reader_.read_dom(task.response, Url::parse(page.url).value(), page);
  } else if (!reread_response(task, page)) {
    return;
  }
  reader_.drop_unstored_text(page);
  // The headers of a later visit may have said these. And the requisites are those that the crawl has queued.
  page.content.noindex |= old.content.noindex;
  page.content.nofollow |= old.content.nofollow;
  page.content.requisites = old.content.requisites;
  page.content.import_map = old.content.import_map;

  task.extraction = rules_.extraction_of(page);
  task.result = page == old ? PageTask::Result::same : PageTask::Result::changed;
  if (task.result == PageTask::Result::changed) encode_record(page, record.kind, task.new_record);
}

}  // namespace weft::reparse
