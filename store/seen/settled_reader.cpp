#include "store/seen/settled_reader.hpp"

#include "core/error.hpp"

namespace weft {

SettledEntries SettledReader::read(std::span<const Fingerprint> keys) const {
  // This first test keeps a stream of readers from starving close().
  if (!is_open_) return {};
  const std::shared_lock lock(reading_);
  if (!is_open_) return {};

  SettledEntries found{seen_.saves()};
  std::optional<Transaction> txn;
  try {
    for (const Fingerprint& key : keys) {
      if (!is_open_) break;
      if (!seen_.may_have_settled(key)) continue;
      if (!txn) txn.emplace(database_, Transaction::Mode::read);
      if (const auto value = seen_.find_settled(*txn, key)) found.entries.push_back({key, *value});
    }
  } catch (const Error&) {
    // Other processes may have taken all the slots for readers. If it is damage, the writer will meet it too.
    return {};
  }
  return found;
}

void SettledReader::close() {
  is_open_ = false;
  const std::lock_guard lock(reading_);
}

}  // namespace weft
