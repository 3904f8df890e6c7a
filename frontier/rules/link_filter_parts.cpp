// The part of LinkFilter that offers what a page embeds: its requisites, media and frames.

#include "core/tracking.hpp"
#include "frontier/rules/link_filter.hpp"

namespace weft {

// Gives a batch for each destination, since the URLs of a batch are all asked for in one way.
std::vector<LinkBatch> LinkFilter::offer_parts(const Page& page, const Provenance& of_links) {
  const Content& content = page.content;
  const Embedding outer = Embedding::decode(page.embedding);
  const bool is_in_outside_frame = outer.is_in_outside_frame || (outer.destination == Destination::frame &&
                                                                 !rules_.scope().covers(UrlView(page.url)));
  std::vector<LinkBatch> batches(destinations, {of_links});
  for (size_t number = 0; number < destinations; ++number) {
    batches[number].provenance.embedding = {
        .nesting = static_cast<uint8_t>(std::min(outer.nesting + 1, UINT8_MAX)),
        .destination = static_cast<Destination>(number),
        .is_in_outside_frame = is_in_outside_frame};
  }
  const auto batch_for = [&](Destination use) -> LinkBatch& { return batches[static_cast<size_t>(use)]; };
  batch_for(Destination::script).provenance.embedding.import_map =
      outer.destination == Destination::script ? outer.import_map : content.import_map;

  const auto offer_frame = [&](std::string_view url) {
    if (outer.nesting >= Embedding::usual_nesting) return;
    // A frame that the crawl would have fetched anyway is a page, with a page's record.
    const bool is_page = !rules_.walking() && !(content.nofollow && rules_.obeys_nofollow()) &&
                         rules_.wants_as_page(UrlView(url), of_links) && !without_tracking(url);
    offer({url}, is_page ? Purpose::page : Purpose::requisite, batch_for(Destination::frame));
  };
  for (const Requisite& requisite : content.requisites) {
    if (requisite.destination == Destination::frame) {
      offer_frame(requisite.url);
    } else {
      offer({requisite.url}, Purpose::requisite, batch_for(requisite.destination));
    }
  }
  for (const Media& media : content.media)
    offer({media.url}, Purpose::requisite, batch_for(Destination::other));
  for (const Link& link : content.links) {
    const bool is_frame = link.tag == LinkTag::iframe || link.tag == LinkTag::frame ||
                          (link.tag == LinkTag::meta && outer.destination == Destination::frame);
    if (is_frame && rules_.wants_whole_pages() && !rules_.walking()) offer_frame(link.url);
  }
  std::erase_if(batches, [](const LinkBatch& batch) { return batch.candidates.empty(); });
  return batches;
}

}  // namespace weft
