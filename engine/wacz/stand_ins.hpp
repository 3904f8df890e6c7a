#pragma once

#include "engine/wacz/capture_table.hpp"
#include "engine/wacz/package.hpp"
#include "parser/content_coding.hpp"
#include "store/warc/recorder.hpp"

namespace weft::wacz {

// WARC files go into a package unchanged, but replay tools get two kinds of record wrong: a response in a
// content coding that they lack, and a revisit with an HTTP head, as format version 1 wrote it. Each of those
// gets a stand-in in one more WARC file, and the index leads to that. So do the revisits of such a response.
class StandIns {
 public:
  explicit StandIns(Package& package);

  // Returns nothing if the response or revisit can be replayed as it is.
  std::optional<PlacedCapture> replace(const warc::Member& member);
  void finish() { file_.close(); }

 private:
  std::optional<PlacedCapture> replace_response(const warc::Member& member);
  std::optional<PlacedCapture> replace_revisit(const warc::Member& member);
  PlacedCapture add(const warc::Member& member, std::string_view block, std::string_view payload_digest);

  Package::Part file_;
  warc::Recorder recorder_;
  ContentDecoder decoder_;
  // The digest of each decoded payload, by that of the coded one. pywb finds a revisit's original by its
  // digest.
  BulkDatabase digests_;
  std::optional<Statement> put_digest_;
  std::optional<Statement> get_digest_;
};

}  // namespace weft::wacz
