#pragma once

#include "core/records.hpp"
#include "core/wire.hpp"

// The fields of a page record that core/link_details.hpp describes. Each takes no bytes if it is empty. The
// decoders borrow from `stored`, and throw wire::Malformed.
namespace weft {

Buffer encode_media(const std::vector<Media>& media);
void decode_media(std::string_view stored, std::vector<Media>& media);

Buffer encode_link_details(const LinkDetails& details);
// `links` is how many links the page has.
void decode_link_details(std::string_view stored, size_t links, LinkDetails& details);

}  // namespace weft
