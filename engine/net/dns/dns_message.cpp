#include "engine/net/dns/dns_message.hpp"

#include <arpa/nameser.h>

#include <algorithm>

namespace weft::net {
namespace {

// Reads a message from front to back. A read past the end returns zeros and sets overran().
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(size_t count) {
    overran_ |= count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  uint32_t number(size_t bytes) {
    uint32_t value = 0;
    for (const char byte : take(bytes)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }

  void skip_name() {
    while (const uint32_t length = number(1)) {
      const bool is_pointer = (length & NS_CMPRSFLGS) != 0;
      take(is_pointer ? 1 : length);
      if (is_pointer) return;
    }
  }

  bool overran() const { return overran_; }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

}  // namespace

Address address_from_bytes(std::string_view bytes) {
  Address address;
  address.bytes[10] = address.bytes[11] = 0xFF;
  std::copy_backward(bytes.begin(), bytes.end(), address.bytes.end());
  return address;
}

std::optional<AddressRecords> read_address_records(std::string_view message) {
  Cursor cursor(message);
  cursor.take(4);  // Identifier and flags.
  const uint32_t questions = cursor.number(2);
  const uint32_t answers = cursor.number(2);
  cursor.take(4);  // The counts of the other sections.
  for (uint32_t i = 0; i < questions && !cursor.overran(); ++i) {
    cursor.skip_name();
    cursor.take(NS_QFIXEDSZ);
  }
  AddressRecords records;
  for (uint32_t i = 0; i < answers && !cursor.overran(); ++i) {
    cursor.skip_name();
    const uint32_t type = cursor.number(2);
    cursor.take(2);  // Class.
    records.ttl = std::min(records.ttl, std::chrono::seconds(cursor.number(4)));
    const std::string_view data = cursor.take(cursor.number(2));
    if ((type == ns_t_a && data.size() == NS_INADDRSZ) ||
        (type == ns_t_aaaa && data.size() == NS_IN6ADDRSZ)) {
      records.addresses.push_back(address_from_bytes(data));
    }
  }
  if (cursor.overran()) return std::nullopt;
  return records;
}

}  // namespace weft::net
