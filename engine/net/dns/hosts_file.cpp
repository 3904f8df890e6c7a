#include "engine/net/dns/hosts_file.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/ascii.hpp"
#include "core/domain.hpp"

namespace weft::net {
namespace {

// Removes the first word from `rest`, and returns it. It is empty if there are no more.
std::string_view take_word(std::string_view& rest) {
  rest = ascii::trim(rest);
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, ascii::is_space));
  rest.remove_prefix(word.size());
  return word;
}

}  // namespace

std::vector<Address> HostsFile::find(std::string_view host) {
  host = without_trailing_dot(host);
  const std::lock_guard lock(mutex_);
  if (file_.take_change()) read();
  std::vector<Address> addresses;
  auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                    [host](const Entry& each) { return each.name < host; });
  for (; entry != entries_.end() && entry->name == host; ++entry) {
    if (std::ranges::count(addresses, entry->address) == 0) addresses.push_back(entry->address);
  }
  std::stable_partition(addresses.begin(), addresses.end(), [](const Address& each) { return each.is_v4(); });
  return addresses;
}

void HostsFile::read() {
  entries_.clear();
  std::ostringstream bytes;
  bytes << std::ifstream(file_.path()).rdbuf();
  text_ = ascii::lowered(bytes.view());
  for (std::string_view rest = text_; !rest.empty();) {
    std::string_view line = ascii::take_field(rest, '\n');
    line = line.substr(0, line.find('#'));
    const std::optional<Address> address = Address::parse(take_word(line));
    if (!address) continue;
    for (std::string_view name = take_word(line); !name.empty(); name = take_word(line)) {
      entries_.push_back({without_trailing_dot(name), *address});
    }
  }
  std::stable_sort(entries_.begin(), entries_.end(),
                   [](const Entry& a, const Entry& b) { return a.name < b.name; });
}

}  // namespace weft::net
