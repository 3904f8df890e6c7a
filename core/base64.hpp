#pragma once

#include <string>
#include <string_view>

namespace weft {

std::string to_base64(std::string_view bytes);
// It is empty unless `text` is padded Base64.
std::string from_base64(std::string_view text);

}  // namespace weft
